// Tells a finger that drags a slider from one that only scrolls the page from there.
const SLOP = 6; // px that a finger moves before its direction counts

export class Swipe {
  ifTapped = null; // called if the finger lifts without having moved
  #origin = null; // while a finger is down
  #direction = null;

  constructor(node) {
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
    for (const end of ["touchend", "touchcancel"]) listen(end, () => (this.#origin = null));
  }

  get mayBeScrolling() {
    return this.#origin !== null && this.#direction !== "across";
  }
}
