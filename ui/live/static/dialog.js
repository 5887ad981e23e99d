import { element } from "./dom.js";

// It stands inside `parent`, whose colours it takes.
export function openDialog(parent, title, ...content) {
  const close = element("button", { type: "button", onclick: () => dialog.close() }, "Close");
  const header = element("header", {}, element("h2", {}, title), close);
  const dialog = element("dialog.hl-dialog", { ariaLabel: title, closedBy: "any" }, header, ...content);
  dialog.onclose = () => dialog.remove();
  parent.append(dialog);
  dialog.showModal();
}
