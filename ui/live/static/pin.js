// Which settings a panel's ghosts show, and the note that names them.
import { settingInWords } from "./controls.js";
import { element } from "./dom.js";

export class Pin {
  note = element("p.hl-pinned", { role: "status" });
  pressed = false;
  difference = ""; // the ghosts' settings in words, where they differ from the current ones
  /** @type {Settings | null} */
  #settings = null;

  /** @param {ControlSpec[]} controls */
  constructor(controls) {
    this.controls = controls.filter(({ kind }) => kind !== "Run");
  }

  /** @param {boolean} pressed */
  press(pressed) {
    this.pressed = pressed && this.controls.length > 0;
    this.#settings = null;
  }

  // What is on screen may be a frame behind the controls, so a press takes the next whole frame.
  /** @param {Settings} settings */
  takes(settings) {
    if (!this.pressed || this.#settings) return false;
    this.#settings = settings;
    return true;
  }

  /** @param {Settings} settings */
  compareWith(settings) {
    const pinned = this.#settings ?? settings;
    const moved = this.controls.filter(({ key }) => pinned[key] !== settings[key]);
    this.difference = moved
      .map((control) => settingInWords(control, pinned[control.key]))
      .join(", ");
    const unmoved = this.#settings ? "Pinned. Now change a setting." : "";
    this.note.textContent = this.difference ? `Faint curves: ${this.difference}` : unmoved;
  }
}
