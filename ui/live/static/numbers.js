// The numbers behind a figure: as rows, in words, and as CSV.
import { plainText, same } from "./dom.js";

const FORMULA = /^[\s=+\-@＝＋－＠]/;
const ROUNDING = 1e-5; // an axis and its points are rounded separately

// Arrays arrive in single precision, so digits past the seventh are noise.
function cell(value, single) {
  if (typeof value === "string") return plainText(value);
  return Number.isNaN(value) ? null : single ? +value.toPrecision(7) : value;
}

export const brief = (value) => (typeof value === "number" ? String(+value.toPrecision(4)).replace("-", "−") : (value ?? ""));

// Only what is within the horizontal axis, and each point once.
function inView(points, { type, range }) {
  const [low, high] = Array.from(range, (end) => (type === "log" ? 10 ** end : end)).sort((a, b) => a - b);
  const isInside = ([x]) => x >= low - ROUNDING * Math.abs(low) && x <= high + ROUNDING * Math.abs(high);
  return points.filter((point, i) => isInside(point) && !same(point, points[i - 1]));
}

function seriesOf({ name, meta, x, y }) {
  const points = Array.from(x, (_, i) => [cell(x[i], true), cell(y[i], true)]);
  if (name || meta?.series) return [[name || meta.series, points]];
  if (!meta?.band) return [];
  const half = points.length / 2; // an outline runs along the top, and back along the bottom
  return [
    [`${meta.band}, lower`, points.slice(half).reverse()],
    [`${meta.band}, upper`, points.slice(0, half)],
  ];
}

// `groups` are lists of rows: one for each series, or else just one. `lines` are the named ones.
export function numbersOf({ numbers, traces, layout }) {
  if (numbers) {
    const columns = Object.values(numbers).map((column) => Array.from(column, (v) => cell(v, ArrayBuffer.isView(column))));
    return { header: Object.keys(numbers), groups: [columns[0].map((_, i) => columns.map((column) => column[i]))] };
  }
  const title = (text) => plainText(text).replace(" (log scale)", "");
  const rowsOf = ([name, points]) => inView(points, layout.xaxis).map((point) => [plainText(name), ...point]);
  const groupsOf = (some) => some.flatMap(seriesOf).map(rowsOf).filter((rows) => rows.length);
  const lines = groupsOf(traces.filter(({ name }) => name));
  const groups = [...lines, ...groupsOf(traces.filter(({ name }) => !name))];
  return { header: ["Series", title(layout.xaxis.title.text), title(layout.meta.quantity)], groups, lines, series: true };
}

export function inWords({ header, groups, lines, series }) {
  if (!series) return `Its numbers are a table of ${groups[0].length} rows: ${header.join(", ")}.`;
  const sentences = lines.map((rows) => {
    const at = ([, x, y]) => `${brief(y)} at ${brief(x)}`;
    const sorted = rows.toSorted((a, b) => a[2] - b[2]);
    const [first, last, lowest, highest] = [rows[0], rows.at(-1), sorted[0], sorted.at(-1)];
    if (brief(lowest[2]) === brief(highest[2])) return `${first[0]} stays at ${brief(first[2])}.`;
    const beyond = (turn) => ![first, last].some((end) => brief(end[2]) === brief(turn[2]));
    const turns = `${beyond(lowest) ? `, with a low of ${at(lowest)}` : ""}${beyond(highest) ? `, with a high of ${at(highest)}` : ""}`;
    return `${first[0]} goes from ${at(first)} to ${at(last)}${turns}.`;
  });
  return [`Horizontal axis: ${header[1]}.`, ...sentences].join(" ");
}

export function asCsv({ header, groups }) {
  const written = (value) =>
    typeof value === "string" ? `"${FORMULA.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"` : (value ?? "");
  // The mark tells a spreadsheet that this is UTF-8.
  return `\ufeff${[header, ...groups.flat()].map((row) => `${row.map(written).join()}\r\n`).join("")}`;
}
