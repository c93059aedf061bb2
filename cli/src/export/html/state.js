// The state that the URL holds, and which packages it selects.

/**
 * It also has `page`, `open` and the filters.
 * @typedef {Record<string, string | undefined> & {view: string}} State
 */

/** @type {Record<string, {name: string, test: (value: string) => (pkg: Package) => unknown}>} */
const FILTERS = {
  search: { name: "the search", test: matcherForQuery },
  threat: { name: "the threat filter", test: (level) => (pkg) => pkg.level === level },
  outcome: { name: "the outcome filter", test: (outcome) => (pkg) => outcomeOf(pkg) === outcome },
  grade: { name: "the grade filter", test: (grade) => (pkg) => pkg.grade === grade },
  rule: { name: "the rule filter", test: (code) => (pkg) => pkg.findings?.some((finding) => finding.code === code) },
  publisher: { name: "the publisher", test: (name) => (pkg) => pkg.publisher === name },
  group: { name: "the group", test: (id) => (pkg) => groupsOf.get(pkg)?.some((group) => group.id === id) },
};

/** A view lists its packages, or else its groups. @type {Map<string, {label: string, packages: Package[], groups?: Group[]}>} */
const VIEWS = new Map();

/** @type {(view: string, label: string, kind: Group["kind"]) => void} */
function addViewOfGroups(view, label, kind) {
  const listed = groups.filter((group) => group.kind === kind);
  VIEWS.set(view, { label, packages: listed.flatMap(membersOf), groups: listed });
}

if (!about.isComparison) {
  const queued = ranked.filter((pkg) => (about.runOptions ? pkg.place : pkg.level !== "none"));
  VIEWS.set("queue", { label: "Queue", packages: queued });
}
if (about.runOptions) {
  addViewOfGroups("campaigns", "Campaigns", "campaign");
  addViewOfGroups("copies", "Families of copies", "copies");
}
VIEWS.set("all", { label: about.isComparison ? "Changes" : "All packages", packages: ranked });
VIEWS.set("unscanned", { label: "Not scanned", packages: ranked.filter((pkg) => pkg.unchecked) });

/** @returns {State} */
function readState() {
  const given = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const queued = VIEWS.get("queue")?.packages ?? [];
  const opensOnQueue = !given.group && queued.some((pkg) => !given.open || pkg.name === given.open);
  return { ...given, view: VIEWS.has(given.view) ? given.view : opensOnQueue ? "queue" : "all" };
}

/** @param {State} state */
function addressOf(state) {
  const parameters = new URLSearchParams();
  for (const [name, value] of Object.entries(state)) if (value) parameters.set(name, value);
  return `#${parameters}`;
}

/** @param {State} state */
function selectedBy(state) {
  const tests = Object.entries(FILTERS).flatMap(([name, { test }]) => (state[name] ? [test(state[name])] : []));
  return (VIEWS.get(state.view)?.packages ?? []).filter((pkg) => tests.every((test) => test(pkg)));
}

/** @type {(state: State, ...children: Contents) => HTMLAnchorElement} */
function link(state, ...children) {
  const node = element("a", "", children);
  node.href = addressOf(state);
  return node;
}

/** @param {Package} pkg */
const linkToPackage = (pkg) => link({ view: "all", open: pkg.name }, pkg.name);

/** @param {string} publisher */
const linkToPublisher = (publisher) => link({ view: "all", publisher }, publisher);

/** @param {string} search */
const linkToSearch = (search) => link({ view: "all", search }, search);
