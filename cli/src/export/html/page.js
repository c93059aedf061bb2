
// The page as a whole. Every change goes through the URL, and all is drawn again from there.

const PAGE_SIZE = 50;
const RULES_CHARTED = 6;
let state = readState();
let isTyping = false;

// While a search is typed, its letters make one step of the history.
function go(changes, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", address({ ...state, ...changes }));
  draw();
}

const refilter = (name, value, options) => go({ [name]: value, page: "", open: "" }, options);

function tally(rows, keysOf) {
  const counts = new Map();
  for (const row of rows) for (const key of keysOf(row)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

// Each item has `parts`, pairs of a count and a colour. A click on a bar filters.
function chart(area, filter, items) {
  const total = item => item.parts.reduce((sum, [value]) => sum + value, 0);
  const most = Math.max(1, ...items.map(total));
  area.replaceChildren(...items.map(item => {
    const fills = item.parts.filter(([value]) => value).map(([value, tone]) => {
      const fill = element("i", tone);
      fill.style.width = `max(2px, ${(100 * value) / most}%)`;
      return fill;
    });
    const bar = element("button", "bar", element("span", "", item.label), element("span", "fills", fills),
      element("b", "", item.parts.map(([value]) => number(value)).join(" + ")));
    bar.id = `${filter}-${item.key}`;
    bar.title = item.hint ?? "";
    bar.ariaPressed = state[filter] === item.key;
    bar.onclick = () => refilter(filter, state[filter] === item.key ? "" : item.key);
    return bar;
  }));
}

function drawCharts(matching) {
  const labelled = (table, counts) => Object.entries(table).map(([key, [label, tone]]) => ({ key, label, parts: [[counts.get(key) ?? 0, tone]] }));
  chart($("threats"), "threat", labelled(THREATS, tally(matching, row => [row.threat])));
  chart($("outcomes"), "outcome", labelled(outcomes, tally(matching, row => [row.outcome])));
  const errors = tally(matching, row => new Set(row.findings.filter(one => one.severity === "error").map(one => one.code)));
  const rules = [...tally(matching, row => row.codes)].map(([key, all]) => {
    const failing = errors.get(key) ?? 0;
    return { key, label: key, hint: reasons.get(key), parts: [[failing, "bad"], [all - failing, "doubtful"]] };
  });
  rules.sort((a, b) => b.parts[0][0] - a.parts[0][0] || b.parts[1][0] - a.parts[1][0]);
  chart($("rules"), "rule", rules.slice(0, RULES_CHARTED));
}

function drawViews() {
  $("views").replaceChildren(...Object.entries(VIEWS).map(([view, { label, rows }]) => {
    const size = view === "campaigns" ? groups.filter(group => group.kind === "campaign").length : rows.length;
    const more = view === "unscanned" && unclaimed ? ` + ${count(unclaimed, "file")}` : "";
    const tab = link({ ...state, view, page: "", open: "", group: "" }, `${label} (${number(size)}${more})`);
    tab.id = `view-${view}`;
    tab.ariaCurrent = view === state.view ? "page" : null;
    return tab;
  }));
}

// Names each filter whose removal alone would show something.
function waysOut() {
  const active = Object.keys(FILTERS).filter(name => state[name]);
  const offers = active.map(name => [`Clear ${FILTERS[name][0]}`, { ...state, [name]: "" }]);
  if (state.view !== "all") offers.push([`Look among ${VIEWS.all.label.toLowerCase()}`, { ...state, view: "all" }]);
  const links = offers.map(([text, next]) => [text, next, filtered(next).length]).filter(([, , found]) => found)
    .map(([text, next, found]) => link(next, `${text} (${number(found)})`));
  return ["Nothing here. ", separated(links.length || !active.length ? links : [link({ view: "all" }, "Clear all filters")])].flat();
}

function remarks(isEmpty) {
  return [
    state.view === "unscanned" && unclaimed > 0 && `${count(unclaimed, "file")} outside any package: not scanned. `,
    state.group && [`Group ${state.group}. `, link({ ...state, group: "", page: "" }, "Leave it"), " "],
    isEmpty && waysOut(),
  ].flat().filter(Boolean);
}

function draw() {
  state = readState();
  const focused = document.activeElement;
  const matching = filtered(state);
  const isOfGroups = state.view === "campaigns";
  const shownRows = isOfGroups && new Set(matching);
  const items = isOfGroups ? groups.filter(group => group.members.some(row => shownRows.has(row))) : matching;
  const opened = isOfGroups ? -1 : items.length === 1 ? 0 : items.findIndex(row => row.name === state.open);
  const lastPage = Math.max(0, Math.ceil(items.length / PAGE_SIZE) - 1);
  const page = opened >= 0 ? Math.floor(opened / PAGE_SIZE) : Math.min(lastPage, Math.max(0, (parseInt(state.page) || 1) - 1));
  const first = page * PAGE_SIZE;
  const shown = items.slice(first, first + PAGE_SIZE);

  drawViews();
  drawCharts(matching);
  for (const name of ["search", "threat", "outcome", "grade", "rule"]) $(name).value = state[name] ?? "";
  $("remark").replaceChildren(...remarks(!items.length));
  $("packages").replaceChildren(...shown.map((item, index) => isOfGroups ? showGroup(item) : showPackage(item, first + index === opened)));
  $("position").textContent = shown.length ? `${number(first + 1)} to ${number(first + shown.length)} of ${number(items.length)}` : "No packages";
  for (const [id, to] of [["previous", page - 1], ["next", page + 1]]) {
    $(id).disabled = to < 0 || to > lastPage;
    $(id).onclick = () => { go({ page: to + 1, open: "" }); stops()[0]?.focus(); };
  }
  $("packages").onclick = event => {
    const summary = event.target.closest("summary");
    if (!summary) return;
    event.preventDefault();
    go({ open: summary.parentNode.open ? "" : summary.dataset.name, page: page ? page + 1 : "" });
  };
  if (!focused.isConnected) ($(focused.id) ?? stops().find(stop => stop.dataset.name === (focused.dataset.name ?? state.open)))?.focus();
}

const stops = () => [...$("packages").querySelectorAll("summary, .group h3 a")];

function fill(name, any, options) {
  $(name).replaceChildren(new Option(any, ""), ...options.map(([key, label]) => new Option(label, key)));
  $(name).onchange = () => refilter(name, $(name).value);
}

const labels = table => Object.entries(table).map(([key, [label]]) => [key, label]);
fill("threat", "Any threat", labels(THREATS));
fill("outcome", isComparison ? "Any change" : "Any outcome", labels(outcomes));
fill("grade", "Any grade", GRADES.map(grade => [grade, grade]));
fill("rule", "Any rule", [...tally(rows, row => row.codes).keys()].sort().map(code => [code, code]));
$("search").oninput = () => { refilter("search", $("search").value, { replace: isTyping }); isTyping = true; };
$("search").onblur = () => { isTyping = false; };
window.onpopstate = () => { isTyping = false; draw(); };
document.onkeydown = event => {
  if (event.key === "Escape") document.activeElement.blur();
  if (event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { j: 1, k: -1 }[event.key];
  if (step) stops()[Math.max(0, stops().findIndex(stop => stop.closest("details, section").contains(document.activeElement)) + step)]?.focus();
  if (event.key === "/") { event.preventDefault(); $("search").focus(); }
};

document.title = $("title").textContent = about.title;
$("subtitle").textContent = `${count(rows.length, "package")} · ${about.subtitle}`;
if (isComparison) $("outcomes-title").textContent = "Changes";
$("main").hidden = false;
draw();
if (state.open) document.querySelector("details[open] summary")?.focus();
