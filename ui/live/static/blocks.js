// A view for each kind of block in scene.py.
import { Chart } from "./chart.js";
import { Crowd } from "./crowd.js";
import { element, setHtml } from "./dom.js";

class Text {
  constructor({ role }) {
    this.node = element(`div.hl-${role}`);
    if (role === "matrix") this.node.classList.add("hl-table");
    if (this.node.matches(".hl-table")) this.node.tabIndex = 0; // it may scroll
  }

  show({ html }) {
    setHtml(this.node, html);
  }
}

class Figure {
  #title = element("strong");
  #caption = element("span");

  constructor(picture, { height }) {
    this.picture = picture;
    picture.node.role = "img";
    picture.node.style.setProperty("--height", `${height}rem`);
    this.node = element("figure", {}, element("figcaption", {}, this.#title, this.#caption), picture.node);
  }

  show(block, dragging) {
    setHtml(this.#title, block.title);
    setHtml(this.#caption, block.caption);
    this.picture.node.ariaLabel = this.#title.textContent;
    this.picture.show(block, dragging);
  }
}

export function makeView(block, panel) {
  const place = (node) => ({ node: element("div.hl-placed", {}, node), show() {} });
  const make = {
    Text: () => new Text(block),
    Chart: () => new Figure(new Chart(), block),
    Crowd: () => new Figure(new Crowd(), block),
    Control: () => place(panel.controls.get(block.key).node),
    Experiments: () => place(panel.cards),
  };
  const view = make[block.kind]();
  view.node.classList.add("hl-block");
  view.node.style.setProperty("--span", block.span);
  return view;
}
