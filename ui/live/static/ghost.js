// A chart's pinned curves, drawn faintly behind the current ones.
import { same } from "./dom.js";
import { numbersOf } from "./numbers.js";

const OPACITY = 0.3;

// Curves can be compared only on the same scales. A linear axis with its own ticks names things.
/** @param {Layout} layout */
const scales = ({ xaxis, yaxis }) =>
  [xaxis, yaxis].map(({ title, type, tickvals, ticktext }) => [
    title.text,
    type,
    type === "linear" ? [tickvals, ticktext] : null,
  ]);

export class Ghost {
  /** @param {ChartBlock} block */
  constructor({ traces, layout, numbers }) {
    this.layout = layout;
    this.numbers = numbers;
    /** @param {Trace} trace */
    const faint = (trace) => ({
      ...trace,
      opacity: OPACITY * (trace.opacity ?? 1),
      hoverinfo: "skip",
      hovertemplate: "",
    });
    this.traces = traces.filter(({ name }) => name).map(faint);
  }

  /** @param {{ layout: Layout }} plot */
  isShownBehind({ layout }) {
    return this.traces.length > 0 && same(scales(layout), scales(this.layout));
  }

  /** @param {Plot} plot @returns {Plot} */
  behind({ traces, layout }) {
    if (!this.isShownBehind({ layout })) return { traces, layout };
    const [[low, high], [ownLow, ownHigh]] = [layout.yaxis.range, this.layout.yaxis.range];
    const range = low < high ? [Math.min(low, ownLow), Math.max(high, ownHigh)] : [low, high];
    return {
      traces: [...this.traces, ...traces],
      layout: { ...layout, yaxis: { ...layout.yaxis, range } },
    };
  }

  // A chart's numbers, and then the ghost's under `label`: as more series, or as more rows of a table.
  /** @param {Numbers} current @param {string} label @returns {Numbers} */
  addedTo(current, label) {
    const pinned = numbersOf(this);
    if (current.series) {
      /** @type {SeriesRow[][]} */
      const named = /** @type {SeriesRow[][]} */ (pinned.groups).map((rows) =>
        rows.map(([name, ...point]) => [`${name} (${label})`, ...point]),
      );
      return {
        ...current,
        groups: [...current.groups, ...named],
        lines: [...current.lines, ...named],
      };
    }
    const columns = [...new Set([...current.header, ...pinned.header])];
    /** @param {Numbers} numbers @param {string} name */
    const rows = ({ header, groups }, name) =>
      groups.flat().map((row) => [...columns.map((column) => row[header.indexOf(column)]), name]);
    return {
      header: [...columns, "Settings"],
      groups: [[...rows(current, "current"), ...rows(pinned, label)]],
    };
  }
}
