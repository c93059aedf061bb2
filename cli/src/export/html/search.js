// Searches all that the page can show of a package.

/** @type {Map<Package, string>} */
const searchTexts = new Map();
/** These keys hold the words of a scale. They have filters, so the search skips them. */
const UNSEARCHED = new Set(["status", "grade", "level", "severity", "confidence", "change"]);

/** @type {(value: unknown, texts: string[]) => void} */
function collectTexts(value, texts) {
  if (typeof value === "string") {
    texts.push(value);
  } else if (Array.isArray(value)) {
    for (const item of value) collectTexts(item, texts);
  } else if (value && typeof value === "object") {
    // A word may run across the edge of what is flagged.
    if ("before" in value && "text" in value && "after" in value) {
      texts.push(`${value.before}${value.text}${value.after}`);
      return;
    }
    for (const [key, member] of Object.entries(value)) if (!UNSEARCHED.has(key)) collectTexts(member, texts);
  }
}

/** @param {Package} pkg */
function searchText(pkg) {
  let text = searchTexts.get(pkg);
  if (text === undefined) {
    const texts = [...codesOf(pkg).map(ruleName), ...(groupsOf.get(pkg) ?? []).map((group) => group.id)];
    collectTexts(pkg, texts);
    text = texts.join(" ").toLowerCase();
    searchTexts.set(pkg, text);
  }
  return text;
}

/** Works ahead while the page is idle, so that the first search is as quick as the next. */
function prepareSearch(from = 0) {
  const to = from + 500;
  packages.slice(from, to).forEach(searchText);
  if (to < packages.length) setTimeout(prepareSearch, 0, to);
}

/** A run keeps a URL without its scheme, and with only the start of its path. @param {string} word */
function matcherForWord(word) {
  const bare = word.replace(/^h(?:tt|xx)ps?:\/\/(?:www\.)?/, "").replace(/\/$/, "");
  const start = bare
    .split(/[?#]/)[0]
    .split("/")
    .slice(0, 3)
    .join("/")
    .replace(/\.git$/, "");
  return (/** @type {Package} */ pkg) => searchText(pkg).includes(bare) || (pkg.urls?.includes(start) ?? false);
}

/** @param {string} query */
function matcherForQuery(query) {
  const tests = query.toLowerCase().replaceAll("[.]", ".").split(/\s+/).filter(Boolean).map(matcherForWord);
  return (/** @type {Package} */ pkg) => tests.every((test) => test(pkg));
}
