import { element, find } from "./dom.js";

// It stands inside `parent`, whose colours it takes.
/** @param {Element} parent @param {string} title @param {Node[]} content */
export function openDialog(parent, title, ...content) {
  /** @type {HTMLButtonElement} */
  const close = element("button", { type: "button", onclick: () => dialog.close() }, "Close");
  const header = element("header", {}, element("h2", {}, title), close);
  const dialog = element("dialog.hl-dialog", { ariaLabel: title }, header, ...content);
  dialog.onclose = () => dialog.remove();
  closeOnClickBeside(dialog);
  /** @type {HTMLDialogElement | null} */ (find("dialog.hl-dialog"))?.close(); // one at a time
  parent.append(dialog);
  dialog.showModal();
  return dialog;
}

// But not on the second half of the double click that opened it.
/** @param {HTMLDialogElement} dialog */
function closeOnClickBeside(dialog) {
  let beside = false;
  dialog.onmousedown = ({ target, detail, clientX: x, clientY: y }) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    beside = target === dialog && detail === 1 && (x < left || x > right || y < top || y > bottom);
  };
  dialog.onclick = () => beside && dialog.close();
}
