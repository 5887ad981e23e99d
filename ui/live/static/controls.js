// The controls of controls.py. They report to the panel, and show what it tells them to.
import { element } from "./dom.js";
import { Swipe } from "./swipe.js";
import { TypedBox } from "./typed_box.js";

const HOVER_DELAY = 60; // ms: a pointer that only passes over costs no sweep
const KEY_PAUSE = 200; // ms without a key before a run of key presses counts as released
const PLAY_TIME = 12000; // ms from the first stop to the last

/** @param {string} text */
const asNumber = (text) => (text === "inf" ? Infinity : Number(text));

/**
 * @param {{ label: string, symbol?: string, options?: Options, usual?: string[] }} control
 * @param {string} value
 */
export function settingInWords({ label, symbol, options, usual }, value) {
  if (symbol) return `${symbol} = ${value.replace("inf", "∞")}`;
  if (usual) return `other ${label.toLowerCase()}`;
  const text = options?.find(([key]) => key === value)?.[1] ?? value;
  return /\p{L}/u.test(text) ? text : `${label} ${text}`; // a bare number says nothing
}

export class Slider {
  #pressed = false;
  /** @type {number | null} */
  #playing = null;
  /** @type {string | null} */
  #pausedAt = null;
  #value = "";

  /** @param {SliderSpec} spec @param {Panel} panel */
  constructor(spec, panel) {
    this.spec = spec;
    const { key, label, symbol, stops, playable } = spec;
    const id = `hl-${panel.name}-${key}`;
    this.panel = panel;
    this.range = element("input", {
      type: "range",
      id,
      name: key,
      min: "0",
      max: String(stops.length - 1),
    });
    const inputMode = asNumber(stops[0]) < 0 ? "text" : "decimal"; // an iPhone's keypad has no minus
    this.box = new TypedBox(panel, key, { inputMode, ariaLabel: `${label}, typed` });
    this.note = element("small");
    this.play = element(
      "button.hl-play",
      { type: "button", onclick: () => this.#togglePlay() },
      "Play",
    );
    this.node = element(
      "div.hl-control",
      {},
      element(
        "div",
        {},
        element("label", { htmlFor: id }, label),
        element("span.hl-symbols", {}, `${symbol} =`),
        this.box.input,
      ),
      element("div", {}, ...(playable ? [this.play] : []), this.range),
      this.note,
      this.box.fault,
    );
    this.#listen();
  }

  #listen() {
    const { range, panel, spec } = this;
    const swipe = new Swipe(range);
    const prepare = () => panel.prepare(spec.key);
    /** @type {number | undefined} */
    let hover;
    range.onpointerenter = ({ buttons }) =>
      (hover = buttons ? undefined : setTimeout(prepare, HOVER_DELAY));
    range.onpointerleave = () => clearTimeout(hover);
    range.onfocus = prepare;
    range.onpointerdown = ({ pointerType }) => {
      this.#pressed = true;
      if (pointerType !== "touch") panel.pause();
      prepare();
    };
    /** @param {string} stop */
    const moveTo = (stop) => {
      panel.pause();
      panel.drag(spec.key, stop);
      if (!this.#pressed) panel.release(KEY_PAUSE);
    };
    range.oninput = () => {
      const stop = spec.stops[Number(range.value)];
      // The thumb jumps to a finger as it lands, before anyone knows what the finger means to do.
      if (!swipe.mayBeScrolling) return moveTo(stop);
      swipe.ifTapped = () => moveTo(stop);
      this.#placeThumb();
    };
    // A finger can go on dragging after its pointer is cancelled, so the touch has the last word.
    range.onpointerup =
      range.ontouchend =
      range.ontouchcancel =
      range.onchange =
        () => {
          if (this.#pressed) panel.release();
          this.#pressed = false;
        };
  }

  /** @param {string} value */
  show(value) {
    if (value === this.#value) return;
    this.#value = value;
    this.#placeThumb();
    this.range.ariaValueText = value.replace("inf", "∞");
    this.box.show(this.range.ariaValueText);
  }

  #placeThumb() {
    const { stops } = this.spec;
    const above = stops.findIndex((stop) => asNumber(stop) >= asNumber(this.#value));
    /** @param {number} index */
    const gap = (index) => Math.abs(asNumber(stops[index]) - asNumber(this.#value));
    this.range.value = String(gap(above - 1) < gap(above) ? above - 1 : above);
  }

  #togglePlay() {
    if (this.#playing) return this.pause();
    const { key, stops } = this.spec;
    const first = this.#value === this.#pausedAt ? Number(this.range.value) : 0;
    /** @type {number | undefined} */
    let started;
    /** @param {number} now */
    const advance = (now) => {
      started ??= now;
      const index = Math.min(
        first + Math.floor(((now - started) / PLAY_TIME) * stops.length),
        stops.length - 1,
      );
      if (stops[index] !== this.#value) this.panel.drag(key, stops[index]);
      this.#playing = requestAnimationFrame(advance);
      if (index === stops.length - 1) this.pause();
    };
    this.play.textContent = "Pause";
    this.#playing = requestAnimationFrame(advance);
  }

  pause() {
    if (!this.#playing) return;
    cancelAnimationFrame(this.#playing);
    this.#playing = null;
    this.#pausedAt = this.#value === this.spec.stops.at(-1) ? null : this.#value;
    this.play.textContent = "Play";
    this.panel.release();
  }
}

export class Choice {
  /** @param {ChoiceSpec} spec @param {Panel} panel */
  constructor(spec, panel) {
    this.spec = spec;
    const { key, label, options } = spec;
    const id = `hl-${panel.name}-${key}`;
    /** @type {HTMLSelectElement} */
    this.select = element(
      "select",
      { id, name: key, onchange: () => panel.set({ [key]: this.select.value }) },
      ...options.map(([value, text]) => element("option", { value }, text)),
    );
    this.node = element(
      "div.hl-control",
      {},
      element("label", { htmlFor: id }, label),
      this.select,
    );
  }

  /** @param {string} value */
  show(value) {
    this.select.value = value;
  }
}

// Radio buttons or check boxes, drawn as pills.
/** @template {ChoiceSpec | TicksSpec} Spec */
class Pills {
  /**
   * @param {Spec} spec
   * @param {string} type
   * @param {string} name
   * @param {(event: Event) => void} onchange
   */
  constructor(spec, type, name, onchange) {
    this.spec = spec;
    this.inputs = spec.options.map(([value]) => element("input", { type, name, value, onchange }));
    const pills = spec.options.map(([, text], i) => element("label", {}, this.inputs[i], text));
    this.node = element(
      "fieldset.hl-control",
      {},
      element("legend", {}, spec.label),
      element("div.hl-pills", {}, ...pills),
    );
  }
}

/** @extends {Pills<ChoiceSpec>} */
export class Switch extends Pills {
  /** @param {ChoiceSpec} spec @param {Panel} panel */
  constructor(spec, panel) {
    super(spec, "radio", spec.key, ({ target }) =>
      panel.set({ [spec.key]: /** @type {HTMLInputElement} */ (target).value }),
    );
  }

  /** @param {string} value */
  show(value) {
    for (const input of this.inputs) input.checked = input.value === value;
  }
}

/** @extends {Pills<TicksSpec>} */
export class Ticks extends Pills {
  /** @param {TicksSpec} spec @param {Panel} panel */
  constructor(spec, panel) {
    super(spec, "checkbox", spec.key, () => {
      const switched = this.inputs.filter(
        ({ value, checked }) => checked !== spec.usual.includes(value),
      );
      panel.set({ [spec.key]: switched.map(({ value }) => value).join() });
    });
  }

  /** @param {string} text */
  show(text) {
    const switched = text.split(",");
    for (const input of this.inputs)
      input.checked = this.spec.usual.includes(input.value) !== switched.includes(input.value);
  }
}

export class Counter {
  #value = "";

  /** @param {CounterSpec} spec @param {Panel} panel */
  constructor(spec, panel) {
    this.spec = spec;
    const { key, label, last, button } = spec;
    const id = `hl-${panel.name}-${key}`;
    const onclick = async () => {
      if (await this.box.submit()) panel.set({ [key]: String((Number(this.#value) % last) + 1) });
    };
    this.box = new TypedBox(panel, key, { inputMode: "numeric", id, name: key });
    const row = [
      element("label", { htmlFor: id }, label),
      this.box.input,
      element("button", { type: "button", onclick }, button),
    ];
    this.node = element("div.hl-control", {}, element("div", {}, ...row), this.box.fault);
  }

  /** @param {string} value */
  show(value) {
    if (value === this.#value) return;
    this.#value = value;
    this.box.show(value);
  }
}

export class Run {
  #presses = 0;

  /** @param {RunSpec} spec @param {Panel} panel */
  constructor(spec, panel) {
    this.spec = spec;
    const onclick = () => panel.set({ [spec.key]: String((this.#presses % spec.last) + 1) });
    this.button = element("button.hl-check", { type: "button", onclick });
    this.node = element("div.hl-control", {}, this.button);
  }

  /** @param {string} value */
  show(value) {
    this.#presses = Number(value);
    const label = this.#presses ? this.spec.again : this.spec.label;
    if (this.button.textContent !== label) this.button.textContent = label;
  }
}
