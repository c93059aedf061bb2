// One package: its row, and the details that open below the row.

const CODES_SHOWN = 5;

/** @type {(finding: Finding, place: Place) => Content} */
function showPlace(finding, { line, excerpt, decoded, around, steps }) {
  const above = around?.above.map((text) => faint(`${text}\n`));
  const below = around?.below.map((text) => faint(`\n${text}`));
  return [
    note(`${finding.file}:${line}`),
    element("pre", "", above, excerpt.before, element("mark", "", excerpt.text), excerpt.after, below),
    decoded && note(`Reads as: ${decoded}`),
    steps &&
      element(
        "ol",
        "steps",
        steps.map((step) => element("li", "", step)),
      ),
  ];
}

/**
 * @param {Finding} finding
 * @param {"lost" | "set aside"} [fate] Given for a finding that does not count.
 */
function showFinding(finding, fate) {
  const { code, severity, confidence, places = [], lines = [] } = finding;
  const tone = severity === "error" ? "bad" : "doubtful";
  const unlisted = places.length > 0 ? finding.occurrences - places.length - lines.length : 0;
  const why = rules.get(finding.category ?? code)?.why;
  const heading = [
    fate ? badge(fate) : finding.isNew && badge("new"),
    element("strong", "", `${severity} ${code} `),
    finding.message,
    confidence && faint(` (${confidence} confidence)`),
  ];
  return element(
    "article",
    `finding ${fate ? "" : tone}`,
    element("p", "", heading),
    why && element("p", "why", why),
    places.map((place) => showPlace(finding, place)),
    places.length === 0 && finding.file && note(finding.file),
    lines.length > 0 && note(`Also on lines ${lines.join(", ")}`),
    unlisted > 0 && note(`And ${number(unlisted)} more in this file`),
    finding.reason && note(`Context: ${finding.reason}`),
    finding.fix && !fate && element("p", "", `Fix: ${finding.fix}`),
  );
}

/** @type {(list: string, action: Action) => Content} */
function showAction(list, [value, file, line, isDocumented]) {
  const shown = list === "hosts" ? linkToSearch(value) : value;
  return [value === "{}" ? "(not constant)" : shown, faint(` ${file}:${line}${isDocumented ? " (shown)" : ""}`)];
}

/** @param {Package} pkg */
function showBehaviour({ does = {}, links = [], urls = [] }) {
  /** @type {(label: string, values?: Contents) => Content} */
  const entry = (label, values = []) =>
    values.length > 0 && [element("dt", "", label), element("dd", "", separated(values))];
  const isListed = (/** @type {string} */ host) =>
    does.hosts?.some(([value]) => value === host) || urls.some((url) => url.startsWith(`${host}/`));
  const entries = nodesOf([
    Object.entries(BEHAVIOUR_LISTS).map(([list, label]) =>
      entry(
        label,
        does[list]?.map((action) => showAction(list, action)),
      ),
    ),
    entry("Links to", [...links.filter((host) => !isListed(host)), ...urls].sort().map(linkToSearch)),
  ]);
  return entries.length > 0 && part("Behaviour", element("dl", "", entries));
}

/** @type {(copy: Package, original: Package) => Content} */
function showAdditions({ name, added }, original) {
  const files = added?.files.map(({ file, isNew, lines }) => [
    note(`${file}${isNew ? " (new)" : ""}`),
    lines.length > 0 && element("pre", "added", lines.map(([line, text]) => `${line} + ${text}`).join("\n")),
  ]);
  return part(
    ["What it adds to ", linkToPackage(original)],
    files,
    files?.length === 0 && note("No line and no file."),
    added?.isStale && note("One of the two has changed since the run."),
    (!added || added.moreLines > 0) && element("pre", "command", commandLine("compare", name)),
  );
}

/** @param {Package} pkg */
function showIntroduction(pkg) {
  const origin = nodesOf([
    pkg.publisher && ["Published by ", linkToPublisher(pkg.publisher), ". "],
    groupsOf.get(pkg)?.map((group) => [linkToGroup(group), ". "]),
  ]);
  const paragraphs = nodesOf([
    pkg.story && element("p", "", pkg.story),
    origin.length > 0 && element("p", "", origin),
    pkg.notes?.map((text) => note(text)),
  ]);
  return paragraphs.length > 0 && element("article", "", paragraphs);
}

/** @type {(pkg: Package) => Content} */
function showContent(pkg) {
  return [
    showIntroduction(pkg),
    pkg.news &&
      part(
        "What it does that it did not",
        element(
          "ul",
          "",
          pkg.news.map((action) => element("li", "", action)),
        ),
      ),
    pkg.original !== undefined && showAdditions(pkg, packages[pkg.original]),
    pkg.findings?.map((finding) => showFinding(finding)) ?? element("article", "faint", "No errors or warnings"),
    pkg.lost?.map((finding) => showFinding(finding, "lost")),
    pkg.unchecked?.map((why) => element("article", "poor", element("strong", "", "not checked "), why)),
    showBehaviour(pkg),
    pkg.aside?.map((finding) => showFinding(finding, "set aside")),
    about.runOptions && showVerdicts(pkg.name),
  ];
}

/** The first rule with its title, and the others' codes. @type {(codes?: string[]) => string} */
function inBrief([first, ...others] = []) {
  const more = others.length > CODES_SHOWN ? [`${others.length - CODES_SHOWN} more`] : [];
  return first ? [ruleName(first), ...others.slice(0, CODES_SHOWN), ...more].join(", ") : "";
}

/**
 * Says in one line why a package is listed.
 * @type {(pkg: Package, view: string) => string | undefined}
 */
function gistOf(pkg, view) {
  if (view === "unscanned") return pkg.unchecked?.[0];
  if (!about.isComparison) return inBrief(codesOf(pkg)) || (pkg.notes ?? pkg.unchecked)?.[0];
  const gained = pkg.gainedCodes && `gained ${inBrief(pkg.gainedCodes)}`;
  const lost = pkg.lostCodes && `lost ${inBrief(pkg.lostCodes)}`;
  return [gained, lost].filter(Boolean).join("; ") || (pkg.news ? `now ${pkg.news[0]}` : pkg.story);
}

/** The cells that the rows of packages and of campaigns share. @type {(cells: Record<"label" | "name" | "gist" | "outcome", Content>) => Content} */
const rowCells = ({ label, name, gist, outcome }) => [
  element("strong", "label", label),
  element("span", "subject", name),
  element("span", "gist faint", gist),
  element("span", "outcome", outcome),
];

/** @type {(pkg: Package, view: string, isOpen: boolean) => HTMLElement} */
function showPackage(pkg, view, isOpen) {
  const { label, tone } = pkg.change ? CHANGES[pkg.change] : THREATS[pkg.level];
  const cells = rowCells({
    label,
    name: [
      element("span", "name", pkg.name),
      pkg.verdict && badge(pkg.verdict),
      looselyTied.has(pkg) && badge("loosely tied"),
    ],
    gist: gistOf(pkg, view),
    outcome: `${STATUSES[pkg.status].label}, ${pkg.score}`,
  });
  const summary = element("summary", `row ${tone}`, cells);
  summary.dataset.name = pkg.name;
  const details = element("details", "", summary, isOpen && showContent(pkg));
  details.open = isOpen;
  return details;
}
