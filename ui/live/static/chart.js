// One Plotly chart that follows the frames.
import { element, mapTree, same } from "./dom.js";
import { nudge } from "./nudge.js";

const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false, doubleClick: false };
const DESIGN_FONT_SIZE = 14; // the size that Python's margins are meant for

// One redraw a task, so that the first chart is painted early and a hand on a slider gets its turn.
const waiting = new Set();
function redrawSoon(chart) {
  if (waiting.size === 0) setTimeout(redrawNext);
  waiting.add(chart);
}
function redrawNext() {
  const [chart] = waiting;
  waiting.delete(chart);
  if (waiting.size) setTimeout(redrawNext);
  chart?.redraw();
}

function outgrows({ yaxis: { range }, meta }, held) {
  return meta.roomy && (range[0] < held.yaxis.range[0] || range[1] > held.yaxis.range[1]);
}

function opened(layout) {
  const [[low, high], [lowest, highest]] = [layout.yaxis.range, layout.meta.roomy];
  return { ...layout, yaxis: { ...layout.yaxis, range: [Math.min(low, lowest), Math.max(high, highest)] } };
}

export class Chart {
  node = element("div.hl-plot");
  #traces; // the latest frame's, and the layout to draw them in
  #layout;
  #plotted; // what Plotly last drew, and how
  #onScreen; // the traces on screen, nudged or not
  #observer = new ResizeObserver(() => this.refresh());

  constructor() {
    this.#observer.observe(this.node);
  }

  show({ traces, layout }, dragging) {
    this.#traces = traces;
    if (!dragging || !this.#layout) this.#layout = layout; // axes hold still during a drag
    else if (outgrows(layout, this.#layout)) this.#layout = opened(this.#layout);
    const keepsAxes = this.#onScreen && same(this.#layout, this.#plotted.layout);
    const nudged = keepsAxes && nudge(this.node, this.#onScreen, traces);
    this.#onScreen = nudged ? traces : null;
    this.node.ariaBusy = !nudged;
    // After a drag Plotly catches up, so that its hover labels know the new numbers.
    if (!nudged || (!dragging && !same(traces, this.#plotted.traces))) redrawSoon(this);
  }

  refresh() {
    if (this.#plotted && !same(this.#look(), this.#plotted.look)) redrawSoon(this);
  }

  #look() {
    const { fontFamily, fontSize, color } = getComputedStyle(this.node);
    const { clientWidth: width, clientHeight: height } = this.node;
    return { width, height, font: { family: fontFamily, size: parseFloat(fontSize), color } };
  }

  redraw() {
    const look = this.#look();
    const zoom = look.font.size / DESIGN_FONT_SIZE;
    const margin = mapTree(this.#layout.margin, (size) => (size >= 0 ? size * zoom : undefined));
    const data = this.#traces.map((trace, i) => ({ ...trace, uid: `t${i}` }));
    const axis = { title: { font: { size: look.font.size } } };
    const template = { layout: { xaxis: axis, yaxis: axis } };
    const figure = this.#withColours({ data, layout: { ...this.#layout, ...look, margin, template } });
    Plotly.react(this.node, figure.data, figure.layout, CONFIG);
    this.#plotted = { traces: this.#traces, layout: this.#layout, look };
    this.#onScreen = this.#traces;
    this.node.ariaBusy = false;
  }

  // Plotly reads neither CSS variables, nor typed arrays as an axis range.
  #withColours(figure) {
    const probe = this.node.parentNode.appendChild(element("i", { hidden: true }));
    const colours = {};
    const resolve = (variable) => {
      probe.style.color = variable;
      return getComputedStyle(probe).color;
    };
    const plain = mapTree(figure, (node) => {
      if (ArrayBuffer.isView(node)) return Array.from(node);
      if (typeof node === "string" && /^var\(--hl-\w+\)$/.test(node)) return (colours[node] ??= resolve(node));
    });
    probe.remove();
    return plain;
  }

  destroy() {
    waiting.delete(this);
    this.#observer.disconnect();
    Plotly.purge(this.node);
  }
}
