// The numbers behind a figure: as rows, in words, and as CSV.
import { plainText, same } from "./dom.js";

const FORMULA = /^[\s=+\-@＝＋－＠]/;
const ROUNDING = 1e-5; // an axis and its points are rounded separately

// Arrays arrive in single precision, so digits past the seventh are noise.
/** @param {number} value */
const single = (value) => (Number.isNaN(value) ? null : +value.toPrecision(7));

/** @param {Cell} value */
const cell = (value) => (typeof value === "string" ? plainText(value) : value);

/** @param {Cell} value */
export const brief = (value) =>
  typeof value === "number" ? String(+value.toPrecision(4)).replace("-", "−") : (value ?? "");

// Only what is within the horizontal axis, and each point once.
/** @param {Point[]} points @param {Axis} axis */
function inView(points, { type, range }) {
  const [low, high] = Array.from(range, (end) => (type === "log" ? 10 ** end : end)).sort(
    (a, b) => a - b,
  );
  /** @param {Point} point */
  const isInside = ([x]) =>
    x !== null && x >= low - ROUNDING * Math.abs(low) && x <= high + ROUNDING * Math.abs(high);
  return points.filter((point, i) => isInside(point) && !same(point, points[i - 1]));
}

/** @param {Trace} trace @returns {[name: string, points: Point[]][]} */
function seriesOf({ name, meta, x, y }) {
  /** @type {Point[]} */
  const points = Array.from(x, (_, i) => [single(x[i]), single(y[i])]);
  const series = name || meta?.series;
  if (series) return [[series, points]];
  if (!meta?.band) return [];
  const half = points.length / 2; // an outline runs along the top, and back along the bottom
  return [
    [`${meta.band}, lower`, points.slice(half).reverse()],
    [`${meta.band}, upper`, points.slice(0, half)],
  ];
}

// `groups` are lists of rows: one for each series, or else just one. `lines` are the named ones.
/** @param {FigureBlock | import("./ghost.js").Ghost} figure @returns {Numbers} */
export function numbersOf(figure) {
  const { numbers } = figure;
  if (numbers) {
    const columns = Object.values(numbers).map((column) =>
      Array.isArray(column) ? column.map(cell) : Array.from(column, single),
    );
    return {
      header: Object.keys(numbers),
      groups: [columns[0].map((_, i) => columns.map((column) => column[i]))],
    };
  }
  const { traces, layout } = /** @type {Plot} */ (figure);
  /** @param {string} text */
  const title = (text) => plainText(text).replace(" (log scale)", "");
  /** @param {[string, Point[]]} series @returns {SeriesRow[]} */
  const rowsOf = ([name, points]) =>
    inView(points, layout.xaxis).map((point) => [plainText(name), ...point]);
  /** @param {Trace[]} some */
  const groupsOf = (some) =>
    some
      .flatMap(seriesOf)
      .map(rowsOf)
      .filter((rows) => rows.length);
  const lines = groupsOf(traces.filter(({ name }) => name));
  const groups = [...lines, ...groupsOf(traces.filter(({ name }) => !name))];
  return {
    header: ["Series", title(layout.xaxis.title.text), title(layout.meta.quantity)],
    groups,
    lines,
    series: true,
  };
}

/** @param {Numbers} numbers */
export function inWords({ header, groups, lines, series }) {
  if (!series) return `Its numbers are a table of ${groups[0].length} rows: ${header.join(", ")}.`;
  const sentences = lines.map((rows) => {
    /** @param {SeriesRow} row */
    const at = ([, x, y]) => `${brief(y)} at ${brief(x)}`;
    const sorted = rows.toSorted((a, b) => Number(a[2]) - Number(b[2]));
    const [first, last, lowest, highest] = [
      rows[0],
      rows[rows.length - 1],
      sorted[0],
      sorted[rows.length - 1],
    ];
    if (brief(lowest[2]) === brief(highest[2])) return `${first[0]} stays at ${brief(first[2])}.`;
    /** @param {SeriesRow} turn */
    const beyond = (turn) => ![first, last].some((end) => brief(end[2]) === brief(turn[2]));
    const turns = `${beyond(lowest) ? `, with a low of ${at(lowest)}` : ""}${beyond(highest) ? `, with a high of ${at(highest)}` : ""}`;
    return `${first[0]} goes from ${at(first)} to ${at(last)}${turns}.`;
  });
  return [`Horizontal axis: ${header[1]}.`, ...sentences].join(" ");
}

/** @param {Numbers} numbers */
export function asCsv({ header, groups }) {
  /** @param {Cell} value */
  const written = (value) =>
    typeof value === "string"
      ? `"${FORMULA.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`
      : (value ?? "");
  // The mark tells a spreadsheet that this is UTF-8.
  return `\ufeff${[header, ...groups.flat()].map((row) => `${row.map(written).join()}\r\n`).join("")}`;
}
