"use strict";
// The data, and the state that the URL holds.

// Each key's label and colour, the most pressing first.
const URGENCIES = {
  hostile: ["Hostile", "bad"], campaign: ["Campaign", "bad"], suspicious: ["Suspicious", "poor"], doubtful: ["Doubtful", "doubtful"],
  unchecked: ["Unchecked", "doubtful"], careless: ["Careless", "fair"], none: ["No threat", "good"],
};
const THREATS = {
  hostile: ["Hostile", "bad"], suspicious: ["Suspicious", "poor"], unknown: ["Unknown", "doubtful"],
  careless: ["Careless", "fair"], none: ["None", "good"],
};
const STATUSES = { fail: ["Failed", "bad"], error: ["Incomplete", "poor"], warn: ["Warnings", "doubtful"], pass: ["Passed", "good"] };
const CHANGES = {
  "newly-failing": ["Newly failing", "bad"], "behaviour-changed": ["Does more", "poor"], "newly-passing": ["Newly passing", "good"],
  "grade-moved": ["Grade moved", "doubtful"], "findings-changed": ["Other findings", ""],
  appeared: ["Appeared", ""], vanished: ["Vanished", ""],
};
const GRADES = ["Verified", "Low Risk", "Medium Risk", "High Risk", "Blocked"];
const CONFIDENCES = ["high", "medium", "low", undefined];

const $ = id => document.getElementById(id);
const number = value => value.toLocaleString("en");
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

// Strings become text nodes, so nothing from a package is ever read as markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children.flat().filter(child => child != null && child !== false));
  return node;
}

const [about, ...lines] = $("data").textContent.trim().split("\n").map(line => JSON.parse(line));
$("data").remove();
const reasons = new Map(Object.entries(about.reasons));
const groups = lines.filter(line => line.group);
const unclaimed = lines.find(line => line.unclaimed)?.unclaimed ?? 0;
// Groups and copies name a package by its place in this list.
const packages = lines.filter(line => line.name !== undefined);
const isComparison = packages.some(row => row.change);
const outcomes = isComparison ? CHANGES : STATUSES;

for (const group of groups) {
  group.members = group.members.map(index => packages[index]);
  for (const row of group.members) (row.groups ??= []).push(group.group);
}
const [outcomeOrder, urgencyOrder] = [outcomes, URGENCIES].map(Object.keys);
for (const row of packages) {
  row.findings ??= [];
  row.threat ??= "unknown";
  row.outcome = row.change ?? row.status;
  row.codes = [...new Set(row.findings.map(finding => finding.code))];
  row.isQueued = about.database ? row.place > 0 : row.urgency !== "none";
  const danger = urgencyOrder.indexOf(row.urgency) * 4 + CONFIDENCES.indexOf(row.confidence);
  const outcome = outcomeOrder.indexOf(row.outcome);
  row.rank = (isComparison ? outcome * 100 + danger : danger * 100 + outcome) * 1000 + row.score;
}
const rows = packages.toSorted((a, b) => (a.place ?? Infinity) - (b.place ?? Infinity) || a.rank - b.rank);

function searchText(row) {
  const ofPlace = ({ excerpt, decoded, steps }) => [excerpt.before + excerpt.text + excerpt.after, decoded, steps];
  const ofFinding = one => [one.code, one.file, one.message, (one.places ?? []).map(ofPlace)];
  const deeds = Object.values(row.does ?? {}).flat().map(([value]) => value);
  return row.text ??= [row.name, row.publisher, row.groups, row.links, row.notes, row.unchecked, deeds, row.findings.map(ofFinding)]
    .flat(Infinity).join(" ").toLowerCase();
}

// Each filter's name in the URL, what to call it, and its test.
const FILTERS = {
  search: ["the search", text => {
    const words = text.toLowerCase().replaceAll("[.]", ".").split(/\s+/).filter(Boolean);
    return row => words.every(word => searchText(row).includes(word));
  }],
  threat: ["the threat filter", threat => row => row.threat === threat],
  outcome: ["the outcome filter", outcome => row => row.outcome === outcome],
  grade: ["the grade filter", grade => row => row.grade === grade],
  rule: ["the rule filter", code => row => row.codes.includes(code)],
  group: ["the group", id => row => row.groups?.includes(id)],
};

const VIEWS = Object.fromEntries([
  !isComparison && ["queue", { label: "Queue", rows: rows.filter(row => row.isQueued) }],
  about.database && ["campaigns", { label: "Campaigns", rows: rows.filter(row => row.groups) }],
  ["all", { label: isComparison ? "Changes" : "All packages", rows }],
  ["unscanned", { label: "Not scanned", rows: rows.filter(row => row.unchecked) }],
].filter(Boolean));
const FIRST_VIEW = VIEWS.queue?.rows.length ? "queue" : "all";

function readState() {
  const state = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return { ...state, view: Object.hasOwn(VIEWS, state.view) ? state.view : FIRST_VIEW };
}

const address = state => `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;

function filtered(state) {
  const tests = Object.entries(FILTERS).filter(([name]) => state[name]).map(([name, [, test]]) => test(state[name]));
  return VIEWS[state.view].rows.filter(row => tests.every(test => test(row)));
}

function link(state, ...children) {
  const node = element("a", "", ...children);
  node.href = address(state);
  return node;
}
