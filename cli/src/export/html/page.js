// The page as a whole. Every change goes through the URL, and the page is drawn again from it.

const FIELDS = ["search", "threat", "outcome", "grade", "rule"];
/** Whether a search is being typed. All its keystrokes make one entry of the browser's history. */
let isTyping = false;

/** @param {State} state */
function drawViews(state) {
  const tabs = [...VIEWS].map(([view, { label, packages: pkgs, groups: listed }]) => {
    const size = view === "queue" ? rowsOf({ view }, pkgs).length : (listed ?? pkgs).length;
    const more = view === "unscanned" && unclaimedFiles > 0 ? ` + ${count(unclaimedFiles, "file")}` : "";
    const tab = link({ ...state, view, page: "", open: "", group: "" }, `${label} (${number(size)}${more})`);
    tab.id = `view-${view}`;
    tab.ariaCurrent = view === state.view && !state.group ? "page" : null;
    return tab;
  });
  fill(byId("views"), tabs);
}

/** @param {Group | undefined} group */
function drawGroup(group) {
  const area = byId("group");
  area.hidden = !group;
  byId("charts").hidden = Boolean(group);
  // The area is drawn only for a new group, so a typed reason stays while members are browsed.
  if (area.dataset.id !== (group?.id ?? "")) fill(area, group && showGroup(group));
  area.dataset.id = group?.id ?? "";
}

function draw() {
  const state = readState();
  const selected = selectedBy(state);
  drawViews(state);
  drawGroup(groups.find(({ id }) => id === state.group));
  drawCharts(state, selected);
  drawList(state, selected);
  for (const name of FIELDS) field(name).value = state[name] ?? "";
}

/** A key that identifies an element after the page is drawn again. @param {Element | null} node */
function keyOf(node) {
  return node instanceof HTMLElement ? node.id || (node.dataset.name ?? node.getAttribute("href")) : null;
}

/** @param {string | null | undefined} key */
function focusOn(key) {
  const focusable = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("a, summary, button, input, select")]);
  const found = key ? focusable.find((node) => keyOf(node) === key) : undefined;
  found?.focus();
  return found;
}

/** Saves the focus in the history, so that Back restores it. @param {Element | null} node */
const rememberFocus = (node) => history.replaceState({ focus: keyOf(node) }, "");

/** @type {(changes: Partial<State>, replacesEntry?: boolean) => void} */
function go(changes, replacesEntry = false) {
  const focus = keyOf(document.activeElement);
  if (!replacesEntry) rememberFocus(document.activeElement);
  history[replacesEntry ? "replaceState" : "pushState"]({ focus }, "", addressOf({ ...readState(), ...changes }));
  draw();
  focusOn(focus);
}

/** @type {(name: string, value: string, replacesEntry?: boolean) => void} */
const refilter = (name, value, replacesEntry) => go({ [name]: value, page: "", open: "" }, replacesEntry);

/** Draws the page and sets the focus, after a link was followed or pasted, and after Back. */
function onNavigation() {
  const tab = byId("views").contains(document.activeElement) ? keyOf(document.activeElement) : null;
  const hadFocus = document.activeElement !== document.body;
  isTyping = false;
  draw();
  if (focusOn(history.state?.focus)) return;
  const { open, group } = readState();
  const opened = open ? shownRows().find((row) => row.dataset.name === open) : undefined;
  const start = opened ?? (group ? byId("group") : undefined);
  start?.focus({ preventScroll: true });
  if (opened) opened.scrollIntoView();
  else window.scrollTo(0, 0);
  // The link that was followed is gone, so the focus moves to the list.
  if (!start && !focusOn(tab) && hadFocus) shownRows()[0]?.focus({ preventScroll: true });
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  if (event.key === "Escape") focused.blur();
  if (focused.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "j" || event.key === "k") {
    const rows = shownRows();
    const current = rows.findIndex((row) => (row.closest("details") ?? row).contains(focused));
    rows[Math.max(0, current + (event.key === "j" ? 1 : -1))]?.focus();
  } else if (event.key === "/") {
    event.preventDefault();
    field("search").focus();
  }
}

/** @type {(name: string, anyLabel: string, options: [key: string, label: string][]) => void} */
function setUpSelect(name, anyLabel, options) {
  fill(field(name), [new Option(anyLabel, ""), options.map(([key, label]) => new Option(label, key))]);
  field(name).onchange = () => refilter(name, field(name).value);
}

/** @type {(scale: Scale) => [string, string][]} */
const optionsOf = (scale) => Object.entries(scale).map(([key, { label }]) => [key, label]);

setUpSelect("threat", "Any threat", optionsOf(THREATS));
setUpSelect("outcome", about.isComparison ? "Any change" : "Any outcome", optionsOf(outcomes));
setUpSelect(
  "grade",
  "Any grade",
  GRADES.map((grade) => [grade, grade]),
);
setUpSelect(
  "rule",
  "Any rule",
  [...tally(packages, codesOf).keys()].sort().map((code) => [code, ruleName(code)]),
);
field("search").oninput = () => {
  refilter("search", field("search").value, isTyping);
  isTyping = true;
};
field("search").onblur = () => {
  isTyping = false;
};
document.onclick = (event) => {
  const followed = event.target instanceof Element && event.target.closest("a");
  if (followed) rememberFocus(followed);
};
document.onkeydown = onKey;
window.onpopstate = onNavigation;

document.title = about.title;
byId("title").textContent = about.title;
byId("subtitle").textContent = `${count(packages.length, "package")} · ${about.subtitle}`;
if (about.isComparison) byId("outcomes-title").textContent = "Changes";
byId("main").hidden = false;
onNavigation();
setTimeout(prepareSearch, 200);
