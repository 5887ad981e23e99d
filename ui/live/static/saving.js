// A figure's dialog: what it shows in words and numbers, and its downloads. Nothing leaves the browser.
import { openDialog } from "./dialog.js";
import { element, plainText } from "./dom.js";
import { save } from "./download.js";
import { asCsv, brief, inWords } from "./numbers.js";

const ROWS_SHOWN = 12; // of each series
const PNG_SCALE = 3;
const FONT = '"Source Sans", "Source Sans 3", Arial, sans-serif';

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function svgElement(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** @param {string} text @param {string} font @param {number} width */
function wrap(text, font, width) {
  const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(1, 1).getContext("2d")
  );
  ruler.font = font;
  /** @type {string[]} */
  const lines = [];
  for (const word of text.split(" ").filter(Boolean)) {
    const fits = lines.length && ruler.measureText(`${lines.at(-1)} ${word}`).width <= width;
    lines.push(fits ? `${lines.pop()} ${word}` : word);
  }
  return lines;
}

// The picture under its title, its caption and the key to its ghost, on the page's own background.
/** @param {Picture} picture @param {Heading} heading */
async function asSvg(picture, { title, caption, key }) {
  const style = getComputedStyle(picture.node);
  const [size, { clientWidth, clientHeight }] = [parseFloat(style.fontSize), picture.node];
  const heading = [];
  let y = 0.3 * size;
  const small = `${0.95 * size}px Arial, sans-serif`;
  for (const [text, font] of [
    [plainText(title), `bold ${1.15 * size}px Arial, sans-serif`],
    [plainText(caption), small],
    [key, small],
  ]) {
    for (const line of wrap(text, font, clientWidth)) {
      y += 1.4 * size;
      heading.push(
        svgElement("text", { x: size, y, fill: style.color, style: `font:${font}` }, line),
      );
    }
  }
  // The reader's font may be wider than ours, so labels get room to run past the picture's edge.
  const [width, height] = [clientWidth + 5 * size, y + clientHeight + size].map(Math.ceil);
  const paper = svgElement("rect", { width, height, fill: style.getPropertyValue("--hl-paper") });
  const placed = svgElement(
    "g",
    { transform: `translate(${size} ${y + size / 2})` },
    await picture.asSvg(FONT),
  );
  placed.children[0].setAttribute("overflow", "visible");
  const svg = svgElement(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}` },
    paper,
    ...heading,
    placed,
  );
  return new XMLSerializer().serializeToString(svg);
}

/** @param {string} svg @returns {Promise<Blob>} */
async function asPng(svg) {
  const image = element("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = element("canvas", {
    width: PNG_SCALE * image.width,
    height: PNG_SCALE * image.height,
  });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((done, fail) =>
    canvas.toBlob((png) => (png ? done(png) : fail(new Error("The PNG could not be made.")))),
  );
}

/** @param {Numbers} numbers */
function tableOf({ header, groups, series }) {
  /** @param {Cell[][]} rows */
  const some = (rows) =>
    rows.filter(
      (_, i) => !series || i % Math.ceil(rows.length / ROWS_SHOWN) === 0 || i === rows.length - 1,
    );
  /** @param {"td" | "th"} tag @param {Cell[]} cells */
  const row = (tag, cells) =>
    element("tr", {}, ...cells.map((value) => element(tag, {}, brief(value))));
  const caption = element(
    "caption",
    {},
    series ? "Some of its points. The CSV file has them all." : "Its numbers",
  );
  const body = element("tbody", {}, ...groups.flatMap(some).map((cells) => row("td", cells)));
  return element(
    "div.hl-table",
    { tabIndex: 0 },
    element("table", {}, caption, element("thead", {}, row("th", header)), body),
  );
}

/**
 * @param {Element} parent
 * @param {Picture} picture
 * @param {Heading & { numbers: Numbers }} figure
 */
export function offerFigure(parent, picture, { numbers, ...heading }) {
  const title = plainText(heading.title);
  const svg = asSvg(picture, heading); // at once, as the figure may move on behind the dialog
  const stem =
    title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-")
      .slice(0, 60) ?? "chart";
  const formats = {
    SVG: () => svg,
    PNG: async () => asPng(await svg),
    CSV: () => asCsv(numbers),
  };
  const buttons = Object.entries(formats).map(([format, make]) => {
    const onclick = async () => save(await make(), `${stem}.${format.toLowerCase()}`);
    return element("button", { type: "button", onclick }, `Download ${format}`);
  });
  const words = element("p", {}, numbers.series ? inWords(numbers) : plainText(heading.caption));
  openDialog(parent, title, element("div.hl-buttons", {}, ...buttons), words, tableOf(numbers));
}
