// What stands over a panel while its frame is awaited: a progress bar, or why the frame cannot come.
import { element } from "./dom.js";

export class WaitBox {
  #words = element("span", { role: "status" });
  #bar = element("progress");
  #cancel;

  /** @param {() => void} cancel */
  constructor(cancel) {
    this.#cancel = element("button", { type: "button", hidden: true, onclick: cancel }, "Cancel");
    this.node = element(
      "div.hl-progress",
      {},
      element("div", {}, element("label", {}, this.#words, this.#bar), this.#cancel),
    );
  }

  /** @param {string} words */
  show(words, { cancellable = false, failed = false } = {}) {
    this.#words.textContent = words;
    this.#cancel.hidden = !cancellable;
    this.#bar.hidden = failed;
  }

  forgetFailure() {
    if (this.#bar.hidden) this.show("");
  }
}
