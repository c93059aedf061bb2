// One package: its row, and what opens below that.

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
 * @param {"lost" | "set aside"} [fate] Of a finding that does not count.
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

/** @param {Package} one */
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
    lines.length > 0 && element("pre", "added", lines.map(([at, text]) => `${at} + ${text}`).join("\n")),
  ]);
  return part(
    ["What it adds to ", linkToPackage(original)],
    files,
    files?.length === 0 && note("No line and no file."),
    added?.isStale && note("One of the two has changed since the run."),
    (!added || added.moreLines > 0) && element("pre", "command", commandLine("compare", name)),
  );
}

/** @param {Package} one */
function showIntroduction(one) {
  const origin = nodesOf([
    one.publisher && ["Published by ", linkToPublisher(one.publisher), ". "],
    groupsOf.get(one)?.map((group) => [linkToGroup(group), ". "]),
  ]);
  const paragraphs = nodesOf([
    one.story && element("p", "", one.story),
    origin.length > 0 && element("p", "", origin),
    one.notes?.map((text) => note(text)),
  ]);
  return paragraphs.length > 0 && element("article", "", paragraphs);
}

/** @type {(one: Package) => Content} */
function showContent(one) {
  return [
    showIntroduction(one),
    one.news &&
      part(
        "What it does that it did not",
        element(
          "ul",
          "",
          one.news.map((action) => element("li", "", action)),
        ),
      ),
    one.original !== undefined && showAdditions(one, packages[one.original]),
    one.findings?.map((finding) => showFinding(finding)) ?? element("article", "faint", "No errors or warnings"),
    one.lost?.map((finding) => showFinding(finding, "lost")),
    one.unchecked?.map((why) => element("article", "poor", element("strong", "", "not checked "), why)),
    showBehaviour(one),
    one.aside?.map((finding) => showFinding(finding, "set aside")),
    about.runOptions && showVerdicts(one.name),
  ];
}

/** The first rule with its title, and the others' codes. @type {(codes?: string[]) => string} */
function inBrief([first, ...others] = []) {
  const more = others.length > CODES_SHOWN ? [`${others.length - CODES_SHOWN} more`] : [];
  return first ? [ruleName(first), ...others.slice(0, CODES_SHOWN), ...more].join(", ") : "";
}

/** Why it is listed, in one line. @type {(one: Package, view: string) => string | undefined} */
function gistOf(one, view) {
  if (view === "unscanned") return one.unchecked?.[0];
  if (!about.isComparison) return inBrief(codesOf(one)) || (one.notes ?? one.unchecked)?.[0];
  const gained = one.gainedCodes && `gained ${inBrief(one.gainedCodes)}`;
  const lost = one.lostCodes && `lost ${inBrief(one.lostCodes)}`;
  return [gained, lost].filter(Boolean).join("; ") || (one.news ? `now ${one.news[0]}` : one.story);
}

/** The cells that the rows of packages and of campaigns share. @type {(cells: Record<"label" | "name" | "gist" | "outcome", Content>) => Content} */
const rowCells = ({ label, name, gist, outcome }) => [
  element("strong", "label", label),
  element("span", "subject", name),
  element("span", "gist faint", gist),
  element("span", "outcome", outcome),
];

/** @type {(one: Package, view: string, isOpen: boolean) => HTMLElement} */
function showPackage(one, view, isOpen) {
  const { label, tone } = one.change ? CHANGES[one.change] : THREATS[one.level];
  const cells = rowCells({
    label,
    name: [
      element("span", "name", one.name),
      one.verdict && badge(one.verdict),
      looselyTied.has(one) && badge("loosely tied"),
    ],
    gist: gistOf(one, view),
    outcome: `${STATUSES[one.status].label}, ${one.score}`,
  });
  const summary = element("summary", `row ${tone}`, cells);
  summary.dataset.name = one.name;
  const details = element("details", "", summary, isOpen && showContent(one));
  details.open = isOpen;
  return details;
}
