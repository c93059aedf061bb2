// Reads the lines of data.

const [about, ...dataLines] = /** @type {[About, ...object[]]} */ (
  (byId("data").textContent ?? "")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
);
byId("data").remove();

const packages = /** @type {Package[]} */ (dataLines.filter((line) => "name" in line));
const groups = /** @type {Group[]} */ (dataLines.filter((line) => "members" in line));
const unclaimedFiles = Number(dataLines.find((line) => "unclaimed" in line)?.unclaimed ?? 0);
const rules = new Map(Object.entries(about.rules));
const outcomes = about.isComparison ? CHANGES : STATUSES;

/** @param {Package} pkg */
const outcomeOf = (pkg) => pkg.change ?? pkg.status;

/** The rule codes of a package's errors and warnings. @param {Package} pkg */
const codesOf = (pkg) => [...new Set(pkg.findings?.map((finding) => finding.code))];

/**
 * A rule's code and title, such as "SEC001 Tells the agent to ignore its instructions".
 * @param {string} code
 */
const ruleName = (code) => `${code} ${rules.get(code)?.title ?? ""}`.trim();

/** @param {Group} group */
const membersOf = (group) => group.members.map((index) => packages[index]);

/** @type {Map<Package, Group[]>} */
const groupsOf = new Map();
/** The campaign under which the queue lists each package. @type {Map<Package, Group>} */
const campaignOf = new Map();
/** @type {Set<Package>} */
const looselyTied = new Set();
for (const group of groups) {
  const loose = new Set(group.loose);
  for (const index of group.members) {
    const member = packages[index];
    groupsOf.set(member, [...(groupsOf.get(member) ?? []), group]);
    if (loose.has(index)) looselyTied.add(member);
    if (group.kind === "campaign" && (!loose.has(index) || loose.size === group.members.length))
      campaignOf.set(member, group);
  }
}

const outcomeOrder = Object.keys(outcomes);

/** Sorts the most urgent packages first. @type {(a: Package, b: Package) => number} */
function byUrgency(a, b) {
  const byOutcome = outcomeOrder.indexOf(outcomeOf(a)) - outcomeOrder.indexOf(outcomeOf(b));
  const byPlace = (a.place ?? packages.length + 1) - (b.place ?? packages.length + 1);
  return (about.isComparison ? byOutcome : byPlace) || b.points - a.points || byOutcome || a.score - b.score;
}

const ranked = packages.toSorted(byUrgency);

/**
 * Counts the packages that have each key.
 * @type {(pkgs: Package[], keysOf: (pkg: Package) => Iterable<string>) => Map<string, number>}
 */
function tally(pkgs, keysOf) {
  const counts = new Map();
  for (const pkg of pkgs) for (const key of keysOf(pkg)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}
