// The panel's state: the settings, the frame that belongs to them, and the address bar.
import { makeView } from "./blocks.js";
import * as controls from "./controls.js";
import { element, same } from "./dom.js";
import { Given, Sweeps } from "./sweeps.js";

export class Panel {
  #settings;
  #committed;
  #dragged = null; // the key of the slider in hand
  #views = [];
  #page = location.pathname;
  #alive = true;
  #report;
  #nextDraw;
  #nextRelease;
  #plotlyReady = false;
  #fetching = false;

  constructor(parent, spec, route, plotly) {
    this.name = spec.name;
    this.#settings = this.#committed = spec.settings;
    this.sweeps = spec.scene ? new Given(spec.scene) : new Sweeps(route, spec.controls.filter(({ stops }) => stops));
    this.controls = new Map(spec.controls.map((c) => [c.key, new controls[c.kind](c, this)]));
    this.#build(spec);
    parent.append(this.node);
    addEventListener("popstate", this.#followHistory);
    this.#showSettings();
    if (spec.faults.length) {
      this.#notify(`This link has a setting that makes no sense, so the default is shown. ${spec.faults.join(" ")}`);
    }
    const opening = this.sweeps.load(this.#settings, null).catch(() => {});
    Promise.all([plotly, opening]).then(() => {
      this.#plotlyReady = true;
      this.#draw();
      parent.style.minHeight = "0";
    });
  }

  #build({ presets, experiments }) {
    this.presets = presets.map(({ label, settings }) => ({
      settings,
      button: element("button", { type: "button", onclick: () => this.set(settings) }, label),
    }));
    this.notice = element("p.hl-notice", { role: "alert" });
    this.answer = element("p.hl-answer", { role: "status" });
    this.side = element(
      "div.hl-side",
      { hidden: this.controls.size === 0 },
      this.answer,
      element("div.hl-presets", { role: "group", ariaLabel: "Presets" }, ...this.presets.map((p) => p.button)),
      ...Array.from(this.controls.values(), (control) => control.node),
    );
    this.lead = element("div.hl-lead", {}, this.side);
    this.grid = element("div.hl-grid", {}, this.lead);
    this.cards = element("div.hl-experiments", {}, ...experiments.map((e, i) => this.#experiment(e, i)));
    const progress = element("div.hl-progress", {}, element("label", {}, "Computing…", element("progress")));
    this.node = element("div.hl-panel", { ariaBusy: true }, progress, this.notice, this.grid, this.cards);
  }

  #experiment({ question, label, settings }, index) {
    const onclick = async () => {
      this.set(settings);
      this.grid.scrollIntoView({ behavior: "smooth" });
      const scene = await this.sweeps.load(this.#settings, null).catch(() => {});
      // Beside the chart that it is about.
      if (scene && same(settings, this.#settings)) this.answer.innerHTML = scene.answers[index];
    };
    const ask = element("p", { innerHTML: `<b>Try this.</b> ${question}` });
    return element("section", {}, ask, element("button", { type: "button", onclick }, label));
  }

  // Streamlit has rerun, perhaps with another theme or a new scene.
  refresh(report, scene) {
    if (scene) {
      this.sweeps = new Given(scene);
      this.#drawSoon();
    }
    this.#report = report;
    this.#writeAddress();
    for (const view of this.#views) view.picture?.refresh?.();
  }

  destroy() {
    this.#alive = false;
    removeEventListener("popstate", this.#followHistory);
    this.pause();
    for (const view of this.#views) view.picture?.destroy?.();
    this.node.remove();
  }

  prepare(key) {
    this.sweeps.load(this.#settings, key).catch(() => {}); // a failure is reported if it matters
  }

  drag(key, value) {
    clearTimeout(this.#nextRelease);
    this.#dragged = key;
    this.#change({ [key]: value });
  }

  release(delay = 0) {
    clearTimeout(this.#nextRelease);
    this.#nextRelease = setTimeout(() => this.#alive && this.#commit(), delay);
  }

  set(changes) {
    this.pause();
    this.#change(changes);
    this.#commit();
  }

  // Python reads what was typed, and rejects it with the reason if it is no good.
  async type(key, text) {
    const before = this.#settings[key];
    const { settings } = await this.sweeps.load({ ...this.#settings, [key]: text }, null);
    if (this.#settings[key] !== before) return; // the slider has moved since
    this.#change({ [key]: settings[key] });
    if (!this.#dragged) this.#commit();
  }

  pause() {
    for (const control of this.controls.values()) control.pause?.();
  }

  #change(changes) {
    this.#settings = { ...this.#settings, ...changes };
    this.#showSettings();
    this.#drawSoon();
  }

  #commit() {
    this.#dragged = null;
    this.#drawSoon();
    if (same(this.#settings, this.#committed)) return;
    this.#committed = this.#settings;
    this.#notify("");
    this.answer.textContent = "";
    this.#writeAddress();
    this.#report(this.#settings);
  }

  #writeAddress() {
    if (location.pathname !== this.#page) return; // the visitor is already on the next lesson
    const url = new URL(location.href);
    for (const [key, value] of Object.entries(this.#committed)) url.searchParams.set(key, value);
    if (url.href !== location.href) history.replaceState(history.state, "", url);
  }

  // A jump between two visits to one lesson changes the address, and Streamlit keeps the panel.
  #followHistory = () => {
    if (location.pathname !== this.#page) return;
    const linked = [...new URLSearchParams(location.search)];
    this.set(Object.fromEntries(linked.filter(([key]) => this.controls.has(key))));
  };

  #notify(message) {
    this.notice.textContent = message;
  }

  #showSettings() {
    for (const [key, control] of this.controls) {
      control.show(this.#settings[key]);
      const conditions = Object.entries(control.spec.shownWhen);
      control.node.hidden = !conditions.every(([choice, values]) => values.includes(this.#settings[choice]));
    }
    for (const { button, settings } of this.presets) button.ariaPressed = same(settings, this.#settings);
  }

  #drawSoon() {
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
    if (partial && this.#views.length === 0) frame = null;
    // Until the right frame is here, the old one is faded out.
    this.node.ariaBusy = !frame;
    if (!frame) {
      this.#fetchFrame();
      return;
    }
    for (const [key, note] of Object.entries(frame.notes)) this.controls.get(key).note.textContent = note;
    frame.blocks.forEach((block, i) => {
      const later = block.kind === "Later";
      if (!later) (this.#views[i] ??= this.#place(block)).show(block, this.#dragged !== null);
      this.#views[i].node.classList.toggle("hl-stale", later);
    });
    this.node.dataset.catchingUp = partial && !this.#dragged;
    if (partial && !this.#dragged) this.#fetchFrame();
  }

  // A frame can take a second to fit, so of several quick clicks only the last is asked for next.
  async #fetchFrame() {
    const swept = this.#views.length ? this.#dragged : null;
    const clicked = !swept;
    if (clicked && this.#fetching) return;
    if (clicked) this.#fetching = true;
    const asked = this.#settings;
    try {
      await this.sweeps.load(asked, swept);
      this.#drawSoon();
    } catch ({ message }) {
      if (asked === this.#settings) this.#notify(message);
      else this.#drawSoon();
    }
    if (clicked) this.#fetching = false;
  }

  // On a phone, everything down to the first figure comes before the controls.
  #place(block) {
    const view = makeView(block, this);
    if (this.lead.querySelector("figure, .hl-matrix")) this.grid.append(view.node);
    else this.side.before(view.node);
    return view;
  }
}
