// Saves a file that is already in the browser.
import { element } from "./dom.js";

export function save(content, name) {
  const href = URL.createObjectURL(new Blob([content]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

export function mount(_parent, { text, name }) {
  save(text, name);
  return { destroy() {} };
}
