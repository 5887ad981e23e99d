// The box in which a control's value is typed. Python reads the text, or refuses it with the reason.
import { element } from "./dom.js";
import { ask, routeUrl } from "./requests.js";

export class TypedBox {
  fault = element("small.hl-fault", { role: "alert" });
  #shown = ""; // the value that holds
  #edited = false;
  /** @type {{ taken?: Promise<boolean> } | null} */
  #reading = null; // the text that is with Python, unless something has overruled it since

  /** @param {Panel} panel @param {string} key @param {Partial<HTMLInputElement>} properties */
  constructor(panel, key, properties) {
    this.panel = panel;
    this.key = key;
    this.input = element("input", {
      type: "text",
      autocomplete: "off",
      autocapitalize: "off",
      ...properties,
    });
    this.input.oninput = () => {
      this.#edited = true;
      this.fault.textContent = "";
    };
    this.input.onchange = () => this.submit();
    this.#selectOnEntry();
  }

  #selectOnEntry() {
    const { input } = this;
    let entering = false;
    input.onfocus = () => {
      this.panel.pause();
      input.select();
    };
    input.onmousedown = () => (entering = document.activeElement !== input);
    // WebKit would end the click by putting a caret in place of the selection.
    input.onmouseup = (event) => {
      if (!entering) return;
      event.preventDefault();
      if (input.selectionStart === input.selectionEnd) input.select();
    };
  }

  /** @param {string} text */
  show(text) {
    this.#shown = text;
    this.discard();
  }

  // Drops whatever was typed, and its refusal.
  discard() {
    this.#edited = false;
    this.#reading = null;
    this.input.value = this.#shown;
    this.fault.textContent = "";
  }

  // Resolves to whether the control now has the value in the box.
  async submit() {
    if (this.#edited) {
      this.#edited = false;
      /** @type {{ taken?: Promise<boolean> }} */
      const reading = {};
      this.#reading = reading;
      reading.taken = this.#read(() => this.#reading === reading);
    }
    return this.#reading?.taken ?? true;
  }

  /** @param {() => boolean} stillWanted */
  async #read(stillWanted) {
    const { panel, key, input } = this;
    const url = routeUrl(`settings/${panel.name}`, { [key]: input.value });
    const answer = await ask(url, { waiting: stillWanted }).catch(
      (/** @type {Error} */ error) => error,
    );
    if (!stillWanted()) return false;
    this.#reading = null;
    if (this.#edited) return false; // the visitor has typed on
    this.discard();
    if (answer instanceof Error) this.fault.textContent = answer.message;
    else panel.enter(key, answer.settings[key]);
    return !(answer instanceof Error);
  }
}
