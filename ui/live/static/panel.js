// The panel's state: the settings, the frame that belongs to them, and the address bar.
import { makeView } from "./blocks.js";
import { Choice, Counter, Run, Slider, Switch, Ticks } from "./controls.js";
import { element, find, same } from "./dom.js";
import { Experiments } from "./experiments.js";
import { visit } from "./navigation.js";
import { announce, early, isInAddress, panels, setInAddress } from "./page.js";
import { Pin } from "./pin.js";
import { Prediction } from "./predict.js";
import { Reporter } from "./reporter.js";
import { Given, Sweeps } from "./sweeps.js";
import { WaitBox } from "./wait_box.js";

const CONTROLS = { Choice, Counter, Run, Slider, Switch, Ticks };

/** @param {HTMLElement} parent @param {PanelSpec} spec @returns {Promise<Mounted>} */
export async function mount(parent, spec) {
  const { panel } = early;
  if (panel?.name !== spec.name) return new Panel(parent, spec);
  await panel.moveTo(parent);
  early.leave();
  return panel;
}

export class Panel {
  /** @type {View[]} */
  views = [];
  /** @type {Prediction[]} */
  predictions = [];
  link = new URLSearchParams(location.search); // as it was on arrival
  #spec;
  #settings;
  #committed;
  /** @type {Settings | undefined} */
  #drawn; // the settings of the last whole frame
  /** @type {string | null} */
  #dragged = null; // the key of the slider in hand
  #alive = true;
  #listening = new AbortController();
  #reporter;
  #waitBox = new WaitBox(() => this.#drawn && this.set(this.#drawn));
  /** @type {number | null} */
  #nextDraw = null;
  /** @type {number | undefined} */
  #nextRelease;
  #plotlyReady = false;
  #fetching = false;

  /** @param {HTMLElement} parent @param {PanelSpec} spec */
  constructor(parent, spec) {
    this.name = spec.name;
    this.lesson = spec.lesson;
    this.#spec = spec;
    // After quick moves in the history, Python may have read another visit to this lesson.
    const linked = visit.throughHistory && isInAddress(this.lesson);
    this.#settings = this.#committed = linked ? this.#linkedSettings() : spec.settings;
    const sliders = spec.controls.filter((control) => control.kind === "Slider");
    this.sweeps = spec.scene
      ? new Given(spec.scene)
      : new Sweeps(spec.name, sliders, this.#waiting);
    this.controls = new Map(
      spec.controls.map((c) => [
        c.key,
        new /** @type {ControlClass} */ (CONTROLS[c.kind])(c, this),
      ]),
    );
    this.pin = new Pin(spec.controls);
    this.experiments = new Experiments(spec.experiments, this.#attempt);

    this.presets = spec.presets.map(({ label, settings }) => ({
      settings,
      button: element("button", { type: "button", onclick: () => this.set(settings) }, label),
    }));
    this.notice = element("p.hl-notice", { role: "alert" });
    this.side = element(
      "div.hl-side",
      { hidden: this.controls.size === 0 },
      this.experiments.answer,
      element(
        "div.hl-presets",
        { role: "group", ariaLabel: "Presets" },
        ...this.presets.map((p) => p.button),
      ),
      ...Array.from(this.controls.values(), (control) => control.node),
      this.pin.note,
    );
    this.lead = element("div.hl-lead", {}, this.side);
    this.grid = element("div.hl-grid", {}, this.lead);
    this.node = element(
      "div.hl-panel",
      { ariaBusy: "true" },
      this.#waitBox.node,
      this.notice,
      this.grid,
      this.experiments.node,
    );

    parent.append(this.node);
    panels.add(this);
    const { signal } = this.#listening;
    addEventListener("popstate", this.#followHistory, { signal });
    this.#reporter = new Reporter(spec, signal);
    this.node.addEventListener("hl-drawn", () => announce("drawn"), { once: true });
    this.#showSettings();
    if (spec.faults.length) {
      this.notice.textContent = `This link has a setting that makes no sense, so the default is shown. ${spec.faults.join(" ")}`;
    }
    const opening = this.sweeps.load(this.#settings, null).catch(() => {});
    Promise.all([import("./plotly.js"), opening]).then(() => {
      this.#plotlyReady = true;
      this.#draw();
      if (this.#alive && this.node.parentElement) this.node.parentElement.style.minHeight = "0";
    });
  }

  get changes() {
    return Object.fromEntries(
      Object.entries(this.#settings).filter(([key, value]) => value !== this.#spec.defaults[key]),
    );
  }

  // What a Run button showed belongs to the settings at its press, so any change takes it back.
  get #notRun() {
    const buttons = this.#spec.controls.filter(({ kind }) => kind === "Run");
    return Object.fromEntries(buttons.map(({ key }) => [key, "0"]));
  }

  /** @param {string} key */
  control(key) {
    return /** @type {Control} */ (this.controls.get(key));
  }

  // Not in the middle of a press, which moving would end.
  /** @param {HTMLElement} parent */
  async moveTo(parent) {
    while (this.node.matches(":active") || this.node.querySelector(":active, dialog"))
      await new Promise(requestAnimationFrame);
    const focused = find(":focus", this.node);
    parent.append(this.node);
    if (this.#plotlyReady) parent.style.minHeight = "0";
    focused?.focus({ preventScroll: true });
  }

  /** @param {Settings} settings */
  #attempt = async (settings) => {
    this.set(settings);
    this.grid.scrollIntoView({ behavior: "smooth" });
    const scene = await this.sweeps.load(this.#settings, null).catch(() => {});
    return same(settings, this.#settings) && scene?.answers;
  };

  // Streamlit has rerun, perhaps with another theme or a new scene.
  /** @param {Send} report @param {string} [scene] */
  refresh(report, scene) {
    if (scene) {
      this.sweeps = new Given(scene);
      this.redraw();
    }
    this.#reporter.send = report;
    this.#writeAddress();
    this.#reporter.update(this.#committed);
    for (const view of this.views) view.picture?.refresh?.();
  }

  destroy() {
    this.#alive = false;
    this.#listening.abort();
    this.pause();
    for (const view of this.views) view.picture?.destroy?.();
    this.node.remove();
    panels.delete(this);
    announce("panels");
  }

  /** @param {boolean} pinned */
  setPinned(pinned) {
    this.pin.press(pinned);
    for (const view of this.views) view.pin?.(null);
    this.#draw(); // at once, or a change before the next frame would be pinned instead
  }

  reset() {
    this.setPinned(false);
    this.set(this.#spec.defaults);
  }

  /** @param {string} key */
  prepare(key) {
    const settings = { ...this.#settings, ...this.#notRun };
    this.sweeps.load(settings, key).catch(() => {}); // a failure is reported if it matters
  }

  /** @param {string} key @param {string} value */
  drag(key, value) {
    clearTimeout(this.#nextRelease);
    if (!this.#dragged) this.experiments.hideAnswer();
    this.#dragged = key;
    this.#change({ [key]: value });
  }

  release(delay = 0) {
    clearTimeout(this.#nextRelease);
    this.#nextRelease = setTimeout(() => this.#alive && this.#commit(), delay);
  }

  /** @param {Settings} changes */
  set(changes) {
    this.pause();
    this.#dropRemarks();
    for (const key of Object.keys(changes)) this.control(key).box?.discard();
    this.#change(changes);
    this.#commit();
  }

  // A typed value, which may arrive once another slider is in hand.
  /** @param {string} key @param {string} value */
  enter(key, value) {
    this.#change({ [key]: value });
    if (!this.#dragged) this.#commit();
  }

  pause() {
    for (const control of this.controls.values()) control.pause?.();
  }

  // The settings on screen, once Play has stopped and whatever was just typed has been read.
  async hold() {
    this.pause();
    await Promise.all(Array.from(this.controls.values(), ({ box }) => box?.submit()));
    return this.#settings;
  }

  /** @param {Settings} changes */
  #change(changes) {
    this.#settings = { ...this.#settings, ...this.#notRun, ...changes };
    this.#showSettings();
    this.redraw();
  }

  #commit() {
    this.#dragged = null;
    this.redraw();
    const changed = !same(this.#settings, this.#committed);
    if (changed || this.experiments.isAnswerHidden) this.#dropRemarks();
    if (!changed) return;
    this.#committed = this.#settings;
    this.#writeAddress();
    this.#reporter.update(this.#committed);
  }

  /** @type {Waiting} */
  #waiting = (message, settings, swept) => {
    const ignored = swept ? { [swept]: 0 } : {};
    const wanted =
      this.#alive && same({ ...settings, ...ignored }, { ...this.#settings, ...ignored });
    if (wanted) this.#waitBox.show(message, { cancellable: !!this.#drawn });
    return wanted;
  };

  #writeAddress() {
    // The visitor may already be on another lesson.
    if (isInAddress(this.lesson)) setInAddress(this.#committed);
  }

  #linkedSettings() {
    const query = new URLSearchParams(location.search);
    return Object.fromEntries(
      Object.entries(this.#spec.defaults).map(([key, value]) => [key, query.get(key) ?? value]),
    );
  }

  // A jump between two visits to one lesson changes the address, and Streamlit keeps the panel.
  #followHistory = () => {
    if (isInAddress(this.lesson)) this.set(this.#linkedSettings());
  };

  #dropRemarks() {
    this.notice.textContent = "";
    this.experiments.dropAnswer();
  }

  #showSettings() {
    for (const [key, control] of this.controls) {
      control.show(this.#settings[key]);
      const conditions = Object.entries(control.spec.shownWhen);
      control.node.hidden = !conditions.every(([choice, values]) =>
        values.includes(this.#settings[choice]),
      );
    }
    for (const { button, settings } of this.presets)
      button.ariaPressed = String(same(settings, this.#settings));
  }

  redraw() {
    this.#nextDraw ??= requestAnimationFrame(() => {
      this.#nextDraw = null;
      this.#draw();
    });
  }

  #draw() {
    if (!this.#alive || !this.#plotlyReady) return;
    let frame = this.sweeps.frame(this.#settings);
    // Blocks are placed in order, so the first frame drawn must be a whole one.
    const partial = frame?.blocks.some(({ kind }) => kind === "Later");
    if (partial && this.views.length === 0) frame = null;
    // Until the right frame is here, the old one is faded out.
    this.node.ariaBusy = String(!frame);
    if (!frame) {
      this.#fetchFrame();
      return;
    }
    for (const [key, words] of Object.entries(frame.notes)) {
      const { note } = this.control(key);
      if (note) note.textContent = words;
    }
    const first = this.views.length === 0;
    this.#waitBox.show("");
    if (!partial) this.#drawn = this.#settings;
    const pinning = !partial && this.pin.takes(this.#settings);
    this.pin.compareWith(this.#settings);
    if (first) this.#build(frame.blocks);
    frame.blocks.forEach((block, i) => {
      const later = block.kind === "Later";
      const view = this.views[i];
      const prediction = this.predictions.find(({ chart }) => chart === view);
      if (pinning) view.pin?.(prediction?.isWaiting ? null : block);
      const shown = block.kind === "Chart" && prediction ? prediction.applyTo(block) : block;
      if (!later) view.show(shown, this.#dragged !== null);
      view.node.classList.toggle("hl-stale", later);
    });
    this.node.dataset.catchingUp = String(partial && !this.#dragged);
    if (partial && !this.#dragged) this.#fetchFrame();
    if (first) announce("panels");
    if (!this.#dragged) announce("settled");
  }

  // A frame can take a second to fit, so of several quick clicks only the last is asked for next.
  async #fetchFrame() {
    const swept = this.views.length ? this.#dragged : null;
    const clicked = !swept;
    if (clicked && this.#fetching) return;
    if (clicked) this.#fetching = true;
    const asked = this.#settings;
    this.#waitBox.forgetFailure();
    try {
      await this.sweeps.load(asked, swept);
      this.redraw();
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      if (asked === this.#settings)
        this.#waitBox.show(message, { cancellable: !!this.#drawn, failed: true });
      else this.redraw();
    }
    if (clicked) this.#fetching = false;
  }

  /** @param {Block[]} blocks */
  #build(blocks) {
    this.views = blocks.map((block) => this.#place(block));
    let section = this.name;
    this.views.forEach((view, i) => {
      section = view.shape.name || section;
      if (!(view instanceof Prediction)) return;
      // Before the panel's first figure it holds back the whole panel, and otherwise its section.
      const leads = !this.views.slice(0, i).some(({ picture }) => picture);
      const end = leads ? -1 : this.views.findIndex(({ shape }, j) => j > i && shape.name);
      view.open(section, this.views.slice(i + 1, end < 0 ? undefined : end), leads);
      this.predictions.push(view);
    });
  }

  // On a phone, everything down to the first figure comes before the controls.
  /** @param {Block} block */
  #place(block) {
    const view = makeView(block, this);
    if (this.lead.querySelector("figure, .hl-matrix")) this.grid.append(view.node);
    else this.side.before(view.node);
    return view;
  }
}
