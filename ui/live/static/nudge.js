// Plotly takes about 10 ms to redraw a small chart, too long for four at the screen's rate. During a
// drag, this moves the marks that Plotly drew. Whatever it cannot move, Plotly redraws.
import { same } from "./dom.js";

const FAR = 1e5; // pixels: SVG loses precision beyond

// Returns false if the chart needs a full redraw.
/** @param {HTMLElement} plot @param {Trace[]} before @param {Trace[]} after */
export function nudge(plot, before, after) {
  return (
    before.length === after.length &&
    after.every((trace, i) => same(trace, before[i]) || nudgeTrace(plot, i, before[i], trace))
  );
}

/** @param {Trace} trace */
const styleOf = ({ x, y, ...style }) => style;

/** @param {HTMLElement} plot @param {number} index @param {Trace} before @param {Trace} trace */
function nudgeTrace(plot, index, before, trace) {
  const group = plot.querySelector(`.scatterlayer .tracet${index}`);
  const plain = !trace.line?.shape && !trace.yaxis;
  if (!group || !plain || !same(styleOf(before), styleOf(trace))) return false;

  const { xaxis, yaxis } = /** @type {DrawnPlot} */ (plot)._fullLayout;
  /** @param {DrawnAxis} axis @param {number} value */
  const pixel = (axis, value) => Math.max(-FAR, Math.min(FAR, axis.c2p(value, true)));
  const points = Array.from(trace.x, (x, i) => [pixel(xaxis, x), pixel(yaxis, trace.y[i])]);

  if (trace.mode === "lines" || trace.mode === "none") {
    const paths = group.querySelectorAll(trace.fill ? "path.js-fill" : "path.js-line");
    if (paths.length !== 1 || (trace.fill && trace.mode === "lines")) return false;
    paths[0].setAttribute(
      "d",
      `M${points.map(([x, y]) => `${x},${y}`).join("L")}${trace.fill ? "Z" : ""}`,
    );
    return true;
  }

  const marks = group.querySelectorAll(trace.mode === "text" ? ".textpoint" : "path.point");
  if (marks.length !== points.length || !["text", "markers"].includes(trace.mode)) return false;
  for (const [i, [x, y]] of points.entries()) {
    const inside = x >= 0 && x <= xaxis._length + 0.5 && y >= -0.5 && y <= yaxis._length + 0.5;
    if (inside) marks[i].removeAttribute("display");
    else marks[i].setAttribute("display", "none");
    if (trace.mode === "markers") {
      marks[i].setAttribute("transform", `translate(${x},${y})`);
    } else {
      const label = marks[i].children[0];
      label.setAttribute("x", String(x));
      label.setAttribute("y", String(y));
    }
  }
  return true;
}
