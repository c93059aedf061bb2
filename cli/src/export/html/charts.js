// The bar charts, which count what the filters select. A click on a bar sets a filter.

const RULES_CHARTED = 6;

/** @typedef {{key: string, label: string, parts: {value: number, tone: string}[]}} Bar */

/** @param {Bar} bar */
const totalOf = (bar) => bar.parts.reduce((sum, { value }) => sum + value, 0);

/** @type {(state: State, filter: string, bars: Bar[]) => Content} */
function showChart(state, filter, bars) {
  const largest = Math.max(1, ...bars.map(totalOf));
  return bars.map((bar) => {
    const fills = bar.parts
      .filter(({ value }) => value > 0)
      .map(({ value, tone }) => {
        const piece = element("i", tone);
        piece.style.width = `max(2px, ${(100 * value) / largest}%)`;
        return piece;
      });
    const figures = bar.parts.map(({ value }) => number(value)).join(" + ");
    const className = totalOf(bar) > 0 ? "bar" : "bar empty";
    const button = element(
      "button",
      className,
      element("span", "", bar.label),
      element("span", "fills", fills),
      element("b", "", figures),
    );
    const isChosen = state[filter] === bar.key;
    button.id = `${filter}-${bar.key}`;
    button.title = bar.label;
    button.ariaPressed = String(isChosen);
    button.onclick = () => refilter(filter, isChosen ? "" : bar.key);
    return button;
  });
}

/** @type {(scale: Scale, counts: Map<string, number>) => Bar[]} */
const barsOf = (scale, counts) =>
  Object.entries(scale).map(([key, { label, tone }]) => ({
    key,
    label,
    parts: [{ value: counts.get(key) ?? 0, tone }],
  }));

/**
 * The rules that fail the most packages come first.
 * @type {(selected: Package[]) => Bar[]}
 */
function barsOfRules(selected) {
  const errorsOf = (/** @type {Package} */ pkg) => pkg.findings?.filter((finding) => finding.severity === "error");
  const errors = tally(selected, (pkg) => new Set(errorsOf(pkg)?.map((finding) => finding.code)));
  const counts = [...tally(selected, codesOf)].map(([code, total]) => ({
    code,
    total,
    failing: errors.get(code) ?? 0,
  }));
  counts.sort((a, b) => b.failing - a.failing || b.total - a.total);
  return counts.slice(0, RULES_CHARTED).map(({ code, total, failing }) => ({
    key: code,
    label: ruleName(code),
    parts: [
      { value: failing, tone: "bad" },
      { value: total - failing, tone: "doubtful" },
    ],
  }));
}

/** @type {(state: State, selected: Package[]) => void} */
function drawCharts(state, selected) {
  fill(
    byId("threats"),
    showChart(
      state,
      "threat",
      barsOf(
        THREATS,
        tally(selected, (pkg) => [pkg.level]),
      ),
    ),
  );
  fill(
    byId("outcomes"),
    showChart(
      state,
      "outcome",
      barsOf(
        outcomes,
        tally(selected, (pkg) => [outcomeOf(pkg)]),
      ),
    ),
  );
  fill(byId("rules"), showChart(state, "rule", barsOfRules(selected)));
}
