// A chart's pinned curves, drawn faintly behind the current ones.
import { same } from "./dom.js";
import { numbersOf } from "./numbers.js";

const OPACITY = 0.3;

// Curves can be compared only on the same scales. A linear axis with its own ticks names things.
const scales = ({ xaxis, yaxis }) =>
  [xaxis, yaxis].map(({ title, type, tickvals, ticktext }) => [title.text, type, type === "linear" ? [tickvals, ticktext] : null]);

export class Ghost {
  constructor({ traces, layout, numbers }) {
    Object.assign(this, { layout, numbers });
    const faint = (trace) => ({ ...trace, opacity: OPACITY * (trace.opacity ?? 1), hoverinfo: "skip", hovertemplate: "" });
    this.traces = traces.filter(({ name }) => name).map(faint);
  }

  isShownBehind({ layout }) {
    return this.traces.length > 0 && same(scales(layout), scales(this.layout));
  }

  behind({ traces, layout }) {
    if (!this.isShownBehind({ layout })) return { traces, layout };
    const [[low, high], [ownLow, ownHigh]] = [layout.yaxis.range, this.layout.yaxis.range];
    const range = low < high ? [Math.min(low, ownLow), Math.max(high, ownHigh)] : [low, high];
    return { traces: [...this.traces, ...traces], layout: { ...layout, yaxis: { ...layout.yaxis, range } } };
  }

  // A chart's numbers, and then the ghost's under `label`: as more series, or as more rows of a table.
  addedTo(current, label) {
    const pinned = numbersOf(this);
    if (current.series) {
      const named = pinned.groups.map((rows) => rows.map(([name, ...point]) => [`${name} (${label})`, ...point]));
      return { ...current, groups: [...current.groups, ...named], lines: [...current.lines, ...named] };
    }
    const columns = [...new Set([...current.header, ...pinned.header])];
    const rows = ({ header, groups }, name) => groups.flat().map((row) => [...columns.map((column) => row[header.indexOf(column)]), name]);
    return { header: [...columns, "Settings"], groups: [[...rows(current, "current"), ...rows(pinned, label)]] };
  }
}
