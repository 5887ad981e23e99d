// Fetches sweeps from Python, and finds among them the frame for some settings.
import { mapTree } from "./dom.js";
import { ask, routeUrl } from "./requests.js";

const MOST_KEPT = 24;

class Rows {
  constructor(rows) {
    this.rows = rows;
  }
}

function unpack(_key, node) {
  if (node?.$words) return new Rows(node.$words);
  if (node?.$numbers === undefined) return node;
  const text = atob(node.$numbers);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const numbers = new Float32Array(bytes.buffer);
  const width = numbers.length / node.rows;
  return new Rows(Array.from({ length: node.rows }, (_, i) => numbers.subarray(i * width, (i + 1) * width)));
}

function frameOf(scene, index) {
  return mapTree(scene, (node) => (node instanceof Rows ? (node.rows[index] ?? node.rows[0]) : undefined));
}

// In place of Sweeps, for a scene that came with the page.
export class Given {
  constructor(text) {
    const frame = frameOf(JSON.parse(text, unpack), 0);
    this.load = async () => frame;
    this.frame = () => frame;
  }
}

export class Sweeps {
  #kept = new Map();

  // `waiting` hears of settings whose frame is queued, and returns whether it is still wanted.
  constructor(name, sliders, waiting) {
    Object.assign(this, { name, waiting });
    this.stops = new Map(sliders.map(({ key, stops }) => [key, stops]));
  }

  // A sweep's address holds every other setting, so no frame can be mistaken for another's.
  #url(settings, swept) {
    const query = new URLSearchParams(settings);
    if (swept) {
      query.delete(swept);
      query.set("sweep", swept);
    }
    return routeUrl(`frames/${this.name}`, query);
  }

  // With no slider to sweep, it loads the one frame for these settings.
  load(settings, swept) {
    const url = this.#url(settings, swept);
    if (!this.#kept.has(url)) {
      const waiting = (message) => this.waiting(message, settings, swept);
      const entry = { loading: ask(url, { reviver: unpack, waiting }).then((scene) => (entry.scene = scene)) };
      entry.loading.catch(() => this.#kept.delete(url));
      this.#kept.set(url, entry);
      if (this.#kept.size > MOST_KEPT) this.#kept.delete(this.#kept.keys().next().value);
    }
    return this.#kept.get(url).loading;
  }

  frame(settings) {
    for (const swept of [null, ...this.stops.keys()]) {
      const scene = this.#kept.get(this.#url(settings, swept))?.scene;
      const index = swept ? this.stops.get(swept).indexOf(settings[swept]) : 0;
      if (scene && index >= 0) {
        return frameOf(scene, index);
      }
    }
    return null;
  }
}
