// Saves a file that is already in the browser.
import { element } from "./dom.js";

/** @param {BlobPart} content @param {string} name */
export function save(content, name) {
  const href = URL.createObjectURL(new Blob([content]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** @param {HTMLElement} _parent @param {DownloadSpec} spec @returns {Mounted} */
export function mount(_parent, { text, name }) {
  save(text, name);
  return { destroy() {} };
}
