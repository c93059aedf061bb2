// Builds elements. Strings become text nodes, so nothing from a package is ever read as markup.

/**
 * False and absent values are left out.
 * @typedef {Node | string | false | null | undefined | Contents} Content
 */
/** @typedef {Content[]} Contents */

/** @type {(content: Content) => (Node | string)[]} */
const nodesOf = (content) => (Array.isArray(content) ? content.flatMap(nodesOf) : content ? [content] : []);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Contents} children
 */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  fill(node, children);
  return node;
}

/** @type {(node: Element, content: Content) => void} */
function fill(node, content) {
  node.replaceChildren();
  // Children are appended one at a time, since a call takes only a limited number of arguments.
  for (const child of nodesOf(content)) node.append(child);
}

/** An element of page.html. @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** A field of page.html. @param {string} id */
const field = (id) => /** @type {HTMLInputElement | HTMLSelectElement} */ (byId(id));

/** @param {Contents} text */
const faint = (...text) => element("span", "faint", text);

/** @param {Contents} text */
const note = (...text) => element("p", "faint", text);

/** @param {string} text */
const badge = (text) => element("span", "badge", text);

/** @type {(title: Content, ...children: Contents) => HTMLElement} */
const part = (title, ...children) => element("article", "", element("h3", "", title), children);

/** @type {(items: Contents) => Contents} */
const separated = (items) => items.map((item, index) => [index > 0 && ", ", item]);
