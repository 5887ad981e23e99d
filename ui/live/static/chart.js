// One Plotly chart that follows the frames.
import { element, mapTree, same } from "./dom.js";
import { nudge } from "./nudge.js";

const CONFIG = {
  displayModeBar: false,
  showSendToCloud: false,
  showTips: false,
  doubleClick: false,
};
const DESIGN_FONT_SIZE = 14; // the size that Python's margins are meant for

// One redraw a task, so that the first chart is painted early and a hand on a slider gets its turn.
/** @type {Set<Chart>} */
const waiting = new Set();
/** @param {Chart} chart */
function redrawSoon(chart) {
  if (waiting.size === 0) setTimeout(redrawNext);
  waiting.add(chart);
}
/** @param {Chart} chart */
function inView({ node }) {
  const { top, bottom } = node.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}
function redrawNext() {
  const charts = [...waiting];
  const chart = charts.find(inView) ?? charts[0];
  waiting.delete(chart);
  if (waiting.size) setTimeout(redrawNext);
  chart?.redraw();
}

/** @param {Layout} layout @param {Layout} held */
function outgrows({ yaxis: { range }, meta }, held) {
  return meta.roomy && (range[0] < held.yaxis.range[0] || range[1] > held.yaxis.range[1]);
}

/** @param {Layout} layout */
function opened(layout) {
  const [[low, high], [lowest, highest]] = [
    layout.yaxis.range,
    layout.meta.roomy ?? layout.yaxis.range,
  ];
  return {
    ...layout,
    yaxis: { ...layout.yaxis, range: [Math.min(low, lowest), Math.max(high, highest)] },
  };
}

// A table of text beneath the plot gets its rows, and the time axis between them its labels.
/** @param {Layout} layout @param {Look} look */
function withRoomBelow(layout, { height, font }) {
  if (!layout.meta.rowsBelow) return layout;
  const em = font.size / (height - font.size);
  const table = Math.min(1.32 * em * layout.meta.rowsBelow, 0.6);
  const [yaxis, yaxis2] = [{ domain: [table + 3.6 * em, 1] }, { domain: [0, table] }];
  return {
    ...layout,
    yaxis: { ...layout.yaxis, ...yaxis },
    yaxis2: { ...layout.yaxis2, ...yaxis2 },
  };
}

// Lines and marks grow with the type.
/** @param {Trace} original @param {number} zoom */
function bolder(original, zoom) {
  const { line, marker, error_x } = original;
  const trace = { ...original };
  if (line)
    trace.line = {
      ...line,
      width: line.width * zoom,
      dash: line.dash.replace(/[\d.]+/g, (px) => String(Number(px) * zoom)),
    };
  if (marker)
    trace.marker = {
      ...marker,
      size: marker.size * zoom,
      line: { ...marker.line, width: marker.line.width * zoom },
    };
  if (error_x) trace.error_x = { ...error_x, thickness: error_x.thickness * zoom };
  return trace;
}

export class Chart {
  node = element("div.hl-plot");
  /** @type {Plot | undefined} */
  #latest; // the latest frame's traces, and the layout to draw them in
  /** @type {Plot & { look: Look } | undefined} */
  #plotted; // what Plotly last drew, and how
  /** @type {Trace[] | null} */
  #onScreen = null; // the traces on screen, nudged or not
  #observer = new ResizeObserver(() => this.refresh());

  constructor() {
    this.#observer.observe(this.node);
  }

  /** @param {Plot} plot @param {boolean} dragging */
  show({ traces, layout }, dragging) {
    let held = (dragging && this.#latest?.layout) || layout; // axes hold still during a drag
    if (outgrows(layout, held)) held = opened(held);
    this.#latest = { traces, layout: held };
    const nudged =
      this.#onScreen &&
      same(held, this.#plotted?.layout) &&
      nudge(this.node, this.#onScreen, traces);
    this.#onScreen = nudged ? traces : null;
    this.node.ariaBusy = String(!nudged);
    // After a drag Plotly catches up, so that its hover labels know the new numbers.
    if (!nudged || (!dragging && !same(traces, this.#plotted?.traces))) redrawSoon(this);
  }

  refresh() {
    if (this.#latest && !(this.#onScreen && same(this.#look(), this.#plotted?.look)))
      redrawSoon(this);
  }

  #look() {
    const { fontFamily, fontSize, color } = getComputedStyle(this.node);
    const { clientWidth: width, clientHeight: height } = this.node;
    const { scheme } = document.documentElement.dataset; // it changes a moment after the text's colour
    return {
      scheme,
      width,
      height,
      font: { family: fontFamily, size: parseFloat(fontSize), color },
    };
  }

  redraw() {
    const look = this.#look();
    this.node.ariaBusy = "false";
    if (!this.#latest || look.width === 0) return; // hidden: it is drawn when it gets a size
    const { data, layout } = this.#figure(look);
    Plotly.react(this.node, data, layout, CONFIG);
    this.#plotted = { ...this.#latest, look };
    this.#onScreen = this.#latest.traces;
    this.node.dispatchEvent(new Event("hl-drawn", { bubbles: true }));
  }

  /** @param {Look} look */
  #figure({ scheme, ...look }) {
    const { traces, layout } = /** @type {Plot} */ (this.#latest);
    const zoom = look.font.size / DESIGN_FONT_SIZE;
    const margin = mapTree(layout.margin, (size) =>
      typeof size === "number" ? size * zoom : undefined,
    );
    const data = traces.map((trace, i) => ({ ...bolder(trace, Math.max(zoom, 1)), uid: `t${i}` }));
    const axis = { title: { font: { size: look.font.size } } };
    const template = { layout: { xaxis: axis, yaxis: axis } };
    return this.#withColours({
      data,
      layout: { ...withRoomBelow(layout, look), ...look, margin, template },
    });
  }

  // Of the latest frame. What Plotly holds may be older, as nudging does not tell it.
  /** @param {string} family */
  async asSvg(family) {
    const { width, height, font } = this.#look();
    const figure = this.#figure({ width, height, font: { ...font, family } });
    const text = await Plotly.toImage(figure, {
      format: "svg",
      imageDataOnly: true,
      width,
      height,
    });
    return new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  }

  // Plotly reads neither CSS variables, nor typed arrays as an axis range.
  /** @param {PlotlyFigure} figure */
  #withColours(figure) {
    const probe = element("i", { hidden: true });
    this.node.parentNode?.append(probe);
    /** @type {Record<string, string>} */
    const colours = {};
    /** @param {string} variable */
    const resolve = (variable) => {
      probe.style.color = variable;
      return getComputedStyle(probe).color;
    };
    const plain = mapTree(figure, (node) => {
      if (node instanceof Float32Array) return Array.from(node);
      if (typeof node !== "string" || !/^var\(--hl-\w+\)$/.test(node)) return undefined;
      colours[node] ??= resolve(node);
      return colours[node];
    });
    probe.remove();
    return /** @type {PlotlyFigure} */ (plain);
  }

  destroy() {
    waiting.delete(this);
    this.#observer.disconnect();
    Plotly.purge(this.node);
  }
}
