// The lecturer's buttons. They act on every panel of the page. Every lesson has them, so their
// mounting is also the sign that a lesson has opened.
import { openDialog } from "./dialog.js";
import { element, find } from "./dom.js";
import { arriveAt, followAddress, hasArrived } from "./navigation.js";
import { early, news, panels } from "./page.js";
import { PREDICT } from "./predict.js";
import { ask, routeUrl } from "./requests.js";
import { finish, followRoute } from "./route.js";
import { panelsInOrder, SECTION, sectionInView } from "./sections.js";
import { stage } from "./stage.js";
import { loadMeanings } from "./terms.js";
import { shareTheme } from "./theme_choice.js";

const ONLY_HERE =
  "Phones cannot reach this address. Start HazardLab with --host 0.0.0.0, and open it by this computer’s network address.";

/** @param {string} label @param {string} title @param {() => void} onclick */
const button = (label, title, onclick) =>
  element("button", { type: "button", title, onclick }, label);

// Without what is at its default, which makes a coarser code. A phone has no need to present.
function shortLink() {
  const url = new URL(location.pathname, location.href);
  for (const panel of panels) {
    for (const [key, value] of Object.entries(panel.changes)) url.searchParams.set(key, value);
  }
  const section = stage.number > 1 ? stage.section : stage.number ? null : sectionInView();
  if (section) url.searchParams.set(SECTION, section);
  // The room is asked for a prediction only if the screen is still asking for it.
  const predictions = [...panels].flatMap((panel) => panel.predictions);
  const waiting = predictions.filter(({ isWaiting }) => isWaiting).map((each) => each.section);
  if (waiting.length) url.searchParams.set(PREDICT, waiting.join());
  if (waiting.length < predictions.length && !section)
    url.searchParams.set(SECTION, panelsInOrder()[0].name);
  return url.href;
}

/** @param {Element} parent */
async function showCode(parent) {
  const link = shortLink();
  const place = element("div.hl-code");
  const local = ["localhost", "127.0.0.1", "[::1]", "0.0.0.0"].includes(location.hostname);
  const notice = element("p.hl-notice", {}, local ? ONLY_HERE : "");
  const dialog = openDialog(
    parent,
    "Follow on your phone",
    place,
    element("p.hl-link", {}, link),
    notice,
  );
  const picture = await ask(routeUrl("qr", { link }), { waiting: () => dialog.open }).then(
    ({ image }) => element("img.hl-qr", { src: image, alt: "A QR code of the link below" }),
    ({ message }) => element("p.hl-notice", {}, message),
  );
  place.replaceWith(picture);
}

/** @param {HTMLElement} parent @param {ToolbarSpec} spec @returns {Mounted} */
export function mount(parent, { lesson, course, talk, routes, hasData }) {
  /** @param {(panel: Panel) => void} act */
  const each = (act) => () => [...panels].forEach(act);
  const isPinned = () => [...panels].some((panel) => panel.pin.pressed);
  const pin = button(
    "Pin",
    "Keep a faint copy of these curves, to compare with the next setting",
    () => {
      const pinning = !isPinned();
      each((panel) => panel.setPinned(pinning))();
      update();
    },
  );
  const reset = button("Reset", "Back to the worked example", () => {
    each((panel) => panel.reset())();
    update();
  });
  const data = button("Data", "Go to this lesson’s data, and its code in Python and R", () => {
    find(".hl-datasets")?.scrollIntoView({ block: "center" });
    find(".hl-datasets button")?.focus({ preventScroll: true });
  });
  data.classList.add("hl-to-data");
  const code = button("QR code", "Let the room follow on their phones", () => showCode(node));
  const present = button("Present", "Fill the screen, for a projector. Esc leaves.", () =>
    stage.number ? stage.go(null) : stage.start(),
  );
  const [back, on] = [-1, 1].map((by) =>
    button(by < 0 ? "‹" : "›", by < 0 ? "Page Up" : "Page Down", () => stage.step(by)),
  );
  [back.ariaLabel, on.ariaLabel] = ["Previous view", "Next view"];
  present.classList.add("hl-present");
  const glossary = element("a", { href: "./glossary", target: "_blank" }, "Glossary ↗");
  const count = element("span", { role: "status" });
  const slides = element("span.hl-buttons", {}, back, count, on);
  const node = element(
    "div.hl-toolbar.hl-buttons",
    { role: "group", ariaLabel: "Tools" },
    slides,
    pin,
    reset,
    data,
    code,
    present,
    glossary,
  );

  function update() {
    pin.hidden = reset.hidden = ![...panels].some((panel) => panel.controls.size);
    present.hidden = panels.size === 0;
    pin.ariaPressed = String(isPinned());
    present.textContent = stage.number ? "Exit" : "Present";
    slides.hidden = !stage.number;
    [back.ariaDisabled, on.ariaDisabled] = [-1, 1].map((by) => String(!stage.canStep(by)));
    data.hidden = !hasData || !slides.hidden;
    glossary.hidden = present.hidden || !slides.hidden;
    count.textContent = `${stage.number} of ${stage.count}`;
  }

  if (early.panel && early.panel.lesson !== lesson) {
    early.panel.destroy();
    early.leave();
  }
  const listening = new AbortController();
  for (const what of ["panels", "slide"]) news.addEventListener(what, update, listening);
  // Python has missed what happened meanwhile, and after a restart it knows nothing of this page.
  /** @type {Send | undefined} */
  let report;
  const catchUp = () =>
    hasArrived() ? report?.({ reconnected: String(Date.now()) }) : followAddress();
  news.addEventListener("reconnected", catchUp, listening);
  /** @param {Event} event */
  const noteFinished = ({ target }) =>
    target instanceof Element && target.closest(".st-key-next a") && finish(lesson);
  addEventListener("click", noteFinished, { capture: true, signal: listening.signal });
  followRoute(routes);
  parent.append(node);
  loadMeanings();
  arriveAt(lesson);
  stage.open(talk);
  return {
    refresh(send) {
      report = send;
      shareTheme(course);
    },
    destroy() {
      listening.abort();
      node.remove();
    },
  };
}
