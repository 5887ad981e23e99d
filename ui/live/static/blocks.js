// A view for each kind of block in scene.py.
import { Chart } from "./chart.js";
import { Crowd } from "./crowd.js";
import { element, setHtml } from "./dom.js";
import { Ghost } from "./ghost.js";
import { inWords, numbersOf } from "./numbers.js";
import { offerFigure } from "./saving.js";

const DOWNLOAD = '<svg viewBox="0 0 16 16" aria-hidden="true"><path d="M8 2v8M4.5 7L8 10.5 11.5 7M2.5 13.5h11"/></svg>';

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
  #save = element("button.hl-save", { type: "button", title: "Numbers and downloads", innerHTML: DOWNLOAD });
  #block;
  #ghost = null;

  constructor(picture, { height }, panel) {
    this.picture = picture;
    picture.node.role = "img";
    picture.node.style.setProperty("--height", `${height}rem`);
    this.#save.onclick = () => {
      panel.pause();
      // By then Play's last step has been drawn.
      requestAnimationFrame(() => this.#offer(panel));
    };
    this.node = element("figure", {}, element("figcaption", {}, this.#title, this.#caption), this.#save, picture.node);
  }

  show(block, dragging) {
    this.#block = block;
    setHtml(this.#title, block.title);
    setHtml(this.#caption, block.caption);
    this.picture.show(this.#ghost?.behind(block) ?? block, dragging);
    if (dragging) return;
    this.picture.node.ariaLabel = `${this.#title.textContent}. ${inWords(numbersOf(block))}`;
    this.#save.ariaLabel = `Numbers and downloads: ${this.#title.textContent}`;
  }

  pin(block) {
    this.#ghost = block?.traces ? new Ghost(block) : null;
  }

  #offer({ node, pin: { difference } }) {
    const block = this.#block;
    const ghost = difference && this.#ghost?.isShownBehind(block) ? this.#ghost : null;
    offerFigure(node, this.picture, {
      title: block.title,
      caption: block.caption,
      key: ghost ? `Faint curves: ${difference}` : "",
      numbers: ghost?.addedTo(numbersOf(block), `pinned: ${difference}`) ?? numbersOf(block),
    });
  }
}

export function makeView(block, panel) {
  const place = (node) => ({ node: element("div.hl-placed", {}, node), show() {} });
  const make = {
    Text: () => new Text(block),
    Chart: () => new Figure(new Chart(), block, panel),
    Crowd: () => new Figure(new Crowd(), block, panel),
    Control: () => place(panel.controls.get(block.key).node),
    Experiments: () => place(panel.experiments.node),
  };
  const view = make[block.kind]();
  view.shape = { kind: block.kind, role: block.role, span: block.span, height: block.height };
  view.node.classList.add("hl-block");
  view.node.style.setProperty("--span", block.span);
  return view;
}
