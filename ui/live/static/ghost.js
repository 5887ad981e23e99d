// A chart's pinned curves, drawn faintly behind the current ones.
import { same } from "./dom.js";

const OPACITY = 0.3;

// Curves can be compared only on the same scales. A linear axis with its own ticks names things.
const scales = ({ xaxis, yaxis }) =>
  [xaxis, yaxis].map(({ title, type, tickvals, ticktext }) => [title.text, type, type === "linear" ? [tickvals, ticktext] : null]);

export class Ghost {
  constructor({ traces, layout }) {
    this.layout = layout;
    const faint = (trace) => ({ ...trace, opacity: OPACITY * (trace.opacity ?? 1), hoverinfo: "skip", hovertemplate: "" });
    this.traces = traces.filter(({ name }) => name).map(faint);
  }

  behind({ traces, layout }) {
    if (!same(scales(layout), scales(this.layout))) return { traces, layout };
    const [[low, high], [ownLow, ownHigh]] = [layout.yaxis.range, this.layout.yaxis.range];
    const range = low < high ? [Math.min(low, ownLow), Math.max(high, ownHigh)] : [low, high];
    return { traces: [...this.traces, ...traces], layout: { ...layout, yaxis: { ...layout.yaxis, range } } };
  }
}
