"use strict";
const PAGE_SIZE = 50;
const RULES_CHARTED = 6;
// Each key's label and colour, in the order of the charts.
const STATUSES = { fail: ["Failed", "bad"], error: ["Incomplete", "poor"], warn: ["Warnings", "doubtful"], pass: ["Passed", "good"] };
const CHANGES = {
  "newly-failing": ["Newly failing", "bad"], "newly-passing": ["Newly passing", "good"],
  "grade-moved": ["Grade moved", "doubtful"], "findings-changed": ["Findings changed", ""],
  appeared: ["Appeared", ""], vanished: ["Vanished", ""],
};
const GRADES = {
  Verified: ["Verified", "good"], "Low Risk": ["Low Risk", "fair"], "Medium Risk": ["Medium Risk", "doubtful"],
  "High Risk": ["High Risk", "poor"], Blocked: ["Blocked", "bad"],
};

const $ = id => document.getElementById(id);
const number = value => value.toLocaleString("en");

// Strings become text nodes, so nothing from a package is ever read as markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children.filter(child => child != null));
  return node;
}

const [about, ...rows] = $("data").textContent.trim().split("\n").map(line => JSON.parse(line));
$("data").remove();
const outcomes = rows.some(row => row.change) ? CHANGES : STATUSES;
const order = Object.keys(outcomes);
for (const row of rows) {
  row.outcome = row.change ?? row.status;
  row.rank = order.indexOf(row.outcome) * 1000 + row.score;
  row.codes = [...new Set((row.findings ?? []).map(finding => finding.code))];
}
rows.sort((a, b) => a.rank - b.rank);

function tally(keysOf) {
  const counts = new Map();
  for (const row of rows) for (const key of keysOf(row)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

// Fills a filter with `items`, and charts the first `shown` of them. A click on a bar filters.
function chart(area, filter, items, shown = items.length) {
  const most = Math.max(1, ...items.map(item => item.count));
  items.forEach(({ key, label, tone, count, hint }, index) => {
    filter.add(new Option(`${label} (${number(count)})`, key));
    if (index >= shown) return;
    const fill = element("i", "");
    fill.style.width = count ? `max(2px, ${(100 * count) / most}%)` : "0";
    const bar = element("button", `bar ${tone}`, element("span", "", label), fill, element("b", "", number(count)));
    bar.title = hint ?? "";
    bar.onclick = () => { filter.value = filter.value === key ? "" : key; refilter(); };
    area.append(bar);
  });
  if (!items.length) area.append(element("span", "faint", "No errors or warnings"));
}

function labelled(table, counts) {
  return Object.entries(table).map(([key, [label, tone]]) => ({ key, label, tone, count: counts.get(key) ?? 0 }));
}

function showFinding(finding, isAside) {
  const tone = isAside ? "" : finding.severity === "error" ? "bad" : "doubtful";
  const label = `${isAside ? "set aside" : finding.severity} ${finding.code} `;
  const note = text => element("p", "faint", text);
  const article = element("article", tone, element("p", "", element("strong", "", label), finding.message));
  for (const { line, excerpt, decoded } of finding.places) {
    article.append(note(`${finding.file}:${line}`), element("pre", "", excerpt.before, element("mark", "", excerpt.text), excerpt.after));
    if (decoded) article.append(note(`Reads as: ${decoded}`));
  }
  const more = finding.occurrences - finding.places.length;
  if (!finding.places.length && finding.file) article.append(note(finding.file));
  if (finding.places.length && more) article.append(note(`And ${number(more)} more in this file`));
  if (finding.reason) article.append(note(`Context: ${finding.reason}`));
  if (finding.fix && !isAside) article.append(element("p", "", `Fix: ${finding.fix}`));
  return article;
}

// A grade counts findings and does not weigh them, so beside an attack it would mislead.
const standing = row => ["hostile", "suspicious"].includes(row.threat) ? row.threat : row.grade;

function showPackage(row) {
  const [label, tone] = outcomes[row.outcome];
  const details = element("details", "", element("summary", tone,
    element("strong", "", label), element("span", "name", row.name),
    element("span", "faint", row.cause ?? row.codes.join(" ")), element("span", "", `${row.score} ${standing(row)}`)));
  details.addEventListener("toggle", () => {
    const parts = [
      ...(row.story ? [element("article", "", row.story)] : []),
      ...(row.findings ?? []).map(finding => showFinding(finding, false)),
      ...(row.unchecked ?? []).map(why => element("article", "poor", element("strong", "", "not checked "), why)),
      ...(row.aside ?? []).map(finding => showFinding(finding, true)),
    ];
    for (const part of parts.length ? parts : [element("article", "faint", "No errors or warnings")]) details.append(part);
  }, { once: true });
  return details;
}

let matching = rows;
let first = 0;

function showPage(from) {
  first = from;
  const shown = matching.slice(first, first + PAGE_SIZE);
  $("packages").replaceChildren(...shown.map(showPackage));
  if (matching.length === 1) $("packages").firstChild.open = true;
  $("position").textContent = shown.length
    ? `${number(first + 1)} to ${number(first + shown.length)} of ${number(matching.length)}` : "No packages";
  $("previous").disabled = first === 0;
  $("next").disabled = first + PAGE_SIZE >= matching.length;
}

function refilter() {
  const [outcome, grade, rule] = ["outcome", "grade", "rule"].map(id => $(id).value);
  const words = $("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const text = row => (row.text ??= [row.name, ...(row.findings ?? []).flatMap(one => [one.code, one.file, one.message])].join(" ").toLowerCase());
  matching = rows.filter(row => (!outcome || row.outcome === outcome) && (!grade || row.grade === grade)
    && (!rule || row.codes.includes(rule)) && words.every(word => text(row).includes(word)));
  showPage(0);
}

const hints = new Map(rows.flatMap(row => (row.findings ?? []).map(finding => [finding.code, finding.message])));
const rules = [...tally(row => row.codes)].sort((a, b) => b[1] - a[1]);
chart($("outcomes"), $("outcome"), labelled(outcomes, tally(row => [row.outcome])));
chart($("grades"), $("grade"), labelled(GRADES, tally(row => [row.grade])));
chart($("rules"), $("rule"), rules.map(([key, count]) => ({ key, label: key, tone: "", count, hint: hints.get(key) })), RULES_CHARTED);

document.title = $("title").textContent = about.title;
$("subtitle").textContent = `${number(rows.length)} package${rows.length === 1 ? "" : "s"} · ${about.subtitle}`;
if (outcomes === CHANGES) $("outcomes-title").textContent = "Changes";
for (const id of ["search", "outcome", "grade", "rule"]) $(id).oninput = refilter;
$("previous").onclick = () => showPage(first - PAGE_SIZE);
$("next").onclick = () => showPage(first + PAGE_SIZE);
$("main").hidden = false;
showPage(0);
