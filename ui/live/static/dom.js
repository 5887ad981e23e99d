// element("p.note", { hidden: true }, "text"). Children that are strings stay text.
/**
 * @template {Selector} S
 * @param {S} selector
 * @param {Partial<ElementOf<S>>} properties
 * @param {(Node | string)[]} children
 */
export function element(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = /** @type {ElementOf<S>} */ (document.createElement(tag));
  Object.assign(node, properties);
  node.classList.add(...classes);
  node.append(...children);
  return node;
}

/** @type {(selector: string, within?: ParentNode) => HTMLElement | null} */
export const find = (selector, within = document) => within.querySelector(selector);

/** @type {WeakMap<Element, string>} */
const written = new WeakMap();

/** @param {Element} node @param {string} html */
export function setHtml(node, html) {
  if (written.get(node) === html) return;
  written.set(node, html);
  node.innerHTML = html;
}

/** @param {unknown} value @returns {value is Record<string, unknown>} */
const isObject = (value) => typeof value === "object" && value !== null;

/** @param {unknown} a @param {unknown} b @returns {boolean} */
export function same(a, b) {
  if (a === b) return true;
  if (!isObject(a) || !isObject(b)) return false;
  if (a instanceof Float32Array)
    return a.length === b.length && a.every((value, i) => value === b[i]);
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => same(a[key], b[key]));
}

// A copy of a JSON tree, in which `replace` may swap any node by returning something.
/** @param {unknown} node @param {(node: unknown) => unknown} replace @returns {unknown} */
export function mapTree(node, replace) {
  const replacement = replace(node);
  if (replacement !== undefined) return replacement;
  if (Array.isArray(node)) return node.map((item) => mapTree(item, replace));
  if (!isObject(node) || ArrayBuffer.isView(node)) return node;
  return Object.fromEntries(
    Object.entries(node).map(([key, item]) => [key, mapTree(item, replace)]),
  );
}

// A template's content is inert, so nothing in it is fetched or run.
/** @param {string} innerHTML */
export const plainText = (innerHTML) => element("template", { innerHTML }).content.textContent;
