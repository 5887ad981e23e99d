// Groups of people, each drawn as frail or robust, and as event-free or gone.
import { element, setHtml } from "./dom.js";
import { svgElement } from "./saving.js";

const COLUMNS = 10;
const [WIDTH, HEIGHT] = [15, 15];
const PERSON =
  "M4.9 3.7a2.6 2.6 0 1 0 5.2 0a2.6 2.6 0 1 0-5.2 0M2.8 13.3v-1.4a4.7 4.3 0 0 1 9.4 0v1.4z";

/** @param {number} count */
function makeGroup(count) {
  const people = Array.from({ length: count }, (_, i) => {
    const at = `${(i % COLUMNS) * WIDTH} ${Math.floor(i / COLUMNS) * HEIGHT}`;
    return `<path d="${PERSON}" transform="translate(${at})"/>`;
  });
  const box = `0 0 ${COLUMNS * WIDTH} ${Math.ceil(count / COLUMNS) * HEIGHT}`;
  const innerHTML = `<svg viewBox="${box}" aria-hidden="true">${people.join("")}</svg>`;
  return element("div", {}, element("div", { innerHTML }), element("p"));
}

export class Crowd {
  node = element("div.hl-crowd");

  /** @param {CrowdBlock} block */
  show({ groups }) {
    groups.forEach(({ label, colour, people }, i) => {
      const group = this.node.children[i] ?? this.node.appendChild(makeGroup(people.length));
      const [picture, caption] = group.children;
      /** @type {HTMLElement} */ (group).style.color = colour;
      setHtml(caption, label);
      picture.querySelectorAll("path").forEach((person, j) => {
        if (person.dataset.state !== people[j]) person.dataset.state = people[j];
      });
    });
  }

  // A copy that needs no style sheet.
  /** @param {string} family */
  asSvg(family) {
    const origin = this.node.getBoundingClientRect();
    const parts = [...this.node.querySelectorAll("svg, p")].map((part) => {
      const [{ left, top, width, height }, { color, fontSize }] = [
        part.getBoundingClientRect(),
        getComputedStyle(part),
      ];
      const [x, y] = [left - origin.left, top - origin.top];
      if (part.matches("p")) {
        const style = `font:${fontSize} ${family};text-anchor:middle`;
        return svgElement(
          "text",
          { x: x + width / 2, y: y + 0.8 * height, fill: color, style },
          part.textContent,
        );
      }
      const people = Array.from(part.children, (person) => {
        const { fill, stroke, strokeWidth } = getComputedStyle(person);
        return svgElement("g", { fill, stroke, "stroke-width": strokeWidth }, person.cloneNode());
      });
      return svgElement(
        "svg",
        { x, y, width, height, viewBox: part.getAttribute("viewBox") ?? "" },
        ...people,
      );
    });
    return svgElement("g", {}, ...parts);
  }
}
