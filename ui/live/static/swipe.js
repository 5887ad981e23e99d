// Tells a finger that drags a slider from one that only scrolls the page from there.
const SLOP = 6; // px that a finger moves before its direction counts

export class Swipe {
  /** @type {(() => void) | null} */
  ifTapped = null; // called if the finger lifts without having moved
  /** @type {number[] | null} */
  #origin = null; // while a finger is down
  /** @type {"across" | "down" | null} */
  #direction = null;

  /** @param {HTMLElement} node */
  constructor(node) {
    /**
     * @template {keyof HTMLElementEventMap} T
     * @param {T} type
     * @param {(event: HTMLElementEventMap[T]) => void} act
     */
    const listen = (type, act) => node.addEventListener(type, act, { passive: true });
    listen("touchstart", ({ targetTouches: [{ screenX, screenY }] }) => {
      this.#origin = [screenX, screenY];
      this.#direction = this.ifTapped = null;
    });
    listen("touchmove", ({ targetTouches: [{ screenX, screenY }] }) => {
      if (this.#direction || !this.#origin) return;
      const [across, down] = [screenX - this.#origin[0], screenY - this.#origin[1]].map(Math.abs);
      if (Math.max(across, down) > SLOP) this.#direction = across > down ? "across" : "down";
    });
    listen("pointerup", () => this.#origin && !this.#direction && this.ifTapped?.());
    listen("touchend", () => (this.#origin = null));
    listen("touchcancel", () => (this.#origin = null));
  }

  get mayBeScrolling() {
    return this.#origin !== null && this.#direction !== "across";
  }
}
