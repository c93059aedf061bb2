// The list of rows, a page at a time, and the remarks above it.

const PAGE_SIZE = 50;

/** @typedef {{group?: Group, packages: Package[]}} Row One package, or some members of a group. */

/** @type {(state: State, selected: Package[]) => Row[]} */
function rowsOf(state, selected) {
  const listed = VIEWS.get(state.view)?.groups;
  if (listed) {
    const isSelected = new Set(selected);
    const rows = listed.map((group) => ({ group, packages: membersOf(group) }));
    return rows.filter((row) => row.packages.some((member) => isSelected.has(member)));
  }
  // A search must show the package that matches, so campaigns are then not folded into one row.
  const foldsCampaigns = state.view === "queue" && !state.search && !state.publisher && !state.group;
  /** @type {Map<Group | Package, Row>} */
  const rows = new Map();
  for (const pkg of selected) {
    const group = foldsCampaigns && pkg.name !== state.open ? campaignOf.get(pkg) : undefined;
    const row = rows.get(group ?? pkg) ?? { group, packages: [] };
    row.packages.push(pkg);
    rows.set(group ?? pkg, row);
  }
  return [...rows.values()];
}

/**
 * Offers to clear each filter whose removal alone would show something.
 * @type {(state: State) => Content}
 */
function showEmptyListHelp(state) {
  const active = Object.keys(FILTERS).filter((name) => state[name]);
  const offers = active.map((name) => ({ text: `Clear ${FILTERS[name].name}`, next: { ...state, [name]: "" } }));
  if (state.view !== "all") {
    offers.push({ text: `Look among ${VIEWS.get("all")?.label.toLowerCase()}`, next: { ...state, view: "all" } });
  }
  const links = offers.flatMap(({ text, next }) => {
    const found = selectedBy(next).length;
    return found > 0 ? [link(next, `${text} (${number(found)})`)] : [];
  });
  if (links.length === 0 && active.length > 0) links.push(link({ view: "all" }, "Clear all filters"));
  return ["Nothing here. ", separated(links)];
}

/** Explains a link to a package that the list lacks. @type {(name: string) => Content} */
function showMissingPackage(name) {
  const found = packages.find((pkg) => pkg.name === name);
  return found ? ["This list does not have ", linkToPackage(found), ". "] : `This page has no package named ${name}. `;
}

/** @type {(state: State, rows: Row[], isOpenListed: boolean) => Content} */
function remarksOn(state, rows, isOpenListed) {
  const { view, open, publisher, group } = state;
  return [
    open && !isOpenListed && element("strong", "poor", showMissingPackage(open)),
    group && !groups.some(({ id }) => id === group) && element("strong", "poor", `This page has no group ${group}. `),
    view === "unscanned" && unclaimedFiles > 0 && `${count(unclaimedFiles, "file")} outside any package: not scanned. `,
    publisher && [
      `Published by ${publisher}. `,
      link({ ...state, publisher: "", page: "" }, "Show every publisher"),
      " ",
    ],
    rows.length === 0 && showEmptyListHelp(state),
  ];
}

/** @type {(state: State, selected: Package[]) => void} */
function drawList(state, selected) {
  const rows = rowsOf(state, selected);
  const wanted = rows.findIndex((row) => !row.group && row.packages[0].name === state.open);
  const opened = rows.length === 1 ? 0 : wanted;
  const lastPage = Math.max(1, Math.ceil(rows.length / PAGE_SIZE));
  const asked = Math.min(lastPage, Math.max(1, Number.parseInt(state.page ?? "", 10) || 1));
  const page = opened >= 0 ? Math.floor(opened / PAGE_SIZE) + 1 : asked;
  const first = (page - 1) * PAGE_SIZE;
  const shown = rows.slice(first, first + PAGE_SIZE);

  fill(byId("remark"), remarksOn(state, rows, wanted >= 0));
  fill(
    byId("packages"),
    shown.map((row, index) =>
      row.group
        ? showGroupRow(row.group, row.packages)
        : showPackage(row.packages[0], state.view, first + index === opened),
    ),
  );
  byId("packages").onclick = (event) => {
    const summary = event.target instanceof Element && event.target.closest("summary");
    if (!summary) return;
    event.preventDefault();
    const isOpen = summary.closest("details")?.open;
    go({ open: isOpen ? "" : summary.dataset.name, page: page > 1 ? String(page) : "" });
  };

  const range = `${number(first + 1)} to ${number(first + shown.length)} of ${number(rows.length)}`;
  byId("position").textContent = shown.length > 0 ? range : "No packages";
  for (const [id, to] of Object.entries({ previous: page - 1, next: page + 1 })) {
    byId(id).toggleAttribute("disabled", to < 1 || to > lastPage);
    byId(id).onclick = () => {
      go({ page: String(to), open: "" });
      shownRows()[0]?.focus();
    };
  }
}

const shownRows = () => /** @type {HTMLElement[]} */ ([...byId("packages").querySelectorAll(".row")]);
