// element("p.note", { hidden: true }, "text"). Children that are strings stay text.
export function element(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = Object.assign(document.createElement(tag), properties);
  node.classList.add(...classes);
  node.append(...children);
  return node;
}

const written = new WeakMap();

export function setHtml(node, html) {
  if (written.get(node) === html) return;
  written.set(node, html);
  node.innerHTML = html;
}

const isObject = (value) => typeof value === "object" && value !== null;

export function same(a, b) {
  if (a === b) return true;
  if (!isObject(a) || !isObject(b)) return false;
  if (ArrayBuffer.isView(a)) return a.length === b.length && a.every((value, i) => value === b[i]);
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => same(a[key], b[key]));
}

// A copy of a JSON tree, in which `replace` may swap any node by returning something.
export function mapTree(node, replace) {
  const replacement = replace(node);
  if (replacement !== undefined) return replacement;
  if (Array.isArray(node)) return node.map((item) => mapTree(item, replace));
  if (!isObject(node) || ArrayBuffer.isView(node)) return node;
  return Object.fromEntries(Object.entries(node).map(([key, item]) => [key, mapTree(item, replace)]));
}

// A template's content is inert, so nothing in it is fetched or run.
export const plainText = (innerHTML) => element("template", { innerHTML }).content.textContent;
