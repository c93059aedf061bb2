// A campaign, or a family of copies: its row in a list, and its own view.

/** @param {Group} group */
const titleOf = ({ kind, id }) => `${kind === "campaign" ? "Campaign" : "Family of copies"} ${id}`;

/** @param {Group} group */
const linkToGroup = (group) => link({ view: "all", group: group.id }, titleOf(group));

/** @param {Package[]} pkgs */
const publishersOf = (pkgs) => tally(pkgs, (pkg) => (pkg.publisher ? [pkg.publisher] : []));

/** @param {Package[]} pkgs */
function sizeOf(pkgs) {
  const publishers = publishersOf(pkgs).size;
  return count(pkgs.length, "package") + (publishers > 0 ? ` from ${count(publishers, "publisher")}` : "");
}

/** @type {(group: Group, members: Package[]) => HTMLElement} */
function showGroupRow(group, members) {
  const [sign] = group.signs;
  const isCampaign = group.kind === "campaign";
  const { label, tone } = isCampaign ? THREATS[group.level] : { label: "Copies", tone: "" };
  const cells = rowCells({
    label,
    name: [element("b", "", titleOf(group)), `: ${sizeOf(members)}`],
    gist: sign ? `${number(sign.packages)} share ${sign.text}` : `of ${packages[group.members[0]].name}`,
    outcome: isCampaign && count(group.signs.length, "sign"),
  });
  const row = link({ view: "all", group: group.id }, cells);
  row.className = `row group ${tone}`;
  return row;
}

/** @param {Group["signs"][number]} sign */
function showSign({ text, packages: holders, reason }) {
  const isAddress = !text.includes(" ");
  const shown = element("code", "", isAddress ? linkToSearch(text) : text);
  return element("li", "", `${number(holders)} ${holders === 1 ? "has" : "share"} `, shown, faint(` (${reason})`));
}

/** The summary above the list of a group's members. @type {(group: Group) => Content} */
function showGroup(group) {
  const members = membersOf(group);
  const levels = tally(members, (pkg) => [pkg.level]);
  const threats = Object.keys(THREATS).flatMap((level) => (levels.has(level) ? [`${levels.get(level)} ${level}`] : []));
  const accounts = [...publishersOf(members)].sort(([, a], [, b]) => b - a);
  const supported = members.length - group.loose.length;
  const scope =
    group.kind === "campaign"
      ? `The evidence supports a verdict on ${number(supported)} of them.`
      : "A copy is no finding, so `malicious` takes only the hostile ones.";
  return [
    element("h2", "title", titleOf(group)),
    element("p", "", `${sizeOf(members)}. Threats: ${threats.join(", ")}. ${scope}`),
    group.signs.length > 0 && part("Signs", element("ul", "signs", group.signs.map(showSign))),
    accounts.length > 0 &&
      part(
        "Accounts",
        element(
          "p",
          "accounts",
          separated(accounts.map(([name, total]) => [linkToPublisher(name), faint(` ${total}`)])),
        ),
      ),
    showVerdicts(group.id),
  ];
}
