// Says so when the server no longer has this tab's upload. The tab keeps only the visit's random mark.
import { element } from "./dom.js";

const KEY = "hazardlab/upload-visit";

/** @param {HTMLElement} parent @param {LostUploadSpec} spec @returns {Mounted} */
export function mount(parent, { visit, holding, message }) {
  const before = sessionStorage.getItem(KEY);
  const isLost = !holding && before && before !== visit;
  const node = element(
    "div.hl-upload",
    {},
    element("p.hl-notice", { role: "alert" }, isLost ? message : ""),
  );
  if (holding) sessionStorage.setItem(KEY, visit);
  else if (before === visit) sessionStorage.removeItem(KEY);
  parent.append(node);
  return { destroy: () => node.remove() };
}
