// Tells Python a panel's settings. Each telling costs a rerun, so it waits until the page needs them.
import { same } from "./dom.js";

const FOLD = "[data-testid=stExpander]";

export class Reporter {
  /** @type {Send | undefined} */
  send; // Streamlit's, once it has started
  #latest;
  #sent;

  /** @param {PanelSpec} spec @param {AbortSignal} signal */
  constructor({ settings, followed }, signal) {
    this.followed = followed;
    this.#latest = this.#sent = settings;
    for (const approach of ["pointerdown", "focusin", "click"]) {
      addEventListener(
        approach,
        ({ target }) => target instanceof Element && target.closest(FOLD) && this.#tell(),
        { signal, capture: true },
      );
    }
  }

  /** @param {Settings} settings */
  update(settings) {
    this.#latest = settings;
    if (this.followed || document.querySelector(`${FOLD} details[open]`)) this.#tell();
  }

  #tell() {
    if (!this.send || same(this.#sent, this.#latest)) return;
    this.#sent = this.#latest;
    this.send(this.#sent);
  }
}
