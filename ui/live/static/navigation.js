// Moving between lessons. Streamlit swaps them in place, so this does what loading a page would.
import { isInAddress, lessonUrl } from "./page.js";

const LINK = "a[href]:not([target=_blank]), [data-testid=stLogoLink]";
const TAKING_OVER = ["wheel", "pointerdown", "keydown", "focusin"];

const scroller = () => document.querySelector("[data-testid=stMain]");
const places = new Map(); // how far down each lesson was, when the visitor left it
let returning = null; // stops the return to such a place

export const visit = {
  lesson: null, // the path of the one on screen, which lags behind the address after Back
  throughHistory: false, // the last move was Back or Forward, and not a link
};

function notePlace() {
  if (!returning && visit.lesson !== null) places.set(visit.lesson, scroller().scrollTop);
}

// A lesson grows as its charts arrive, so the place is held until the visitor takes over.
function returnTo(top) {
  const observer = new ResizeObserver(() => scroller().scrollTo(0, top));
  observer.observe(scroller().firstElementChild);
  returning = () => {
    observer.disconnect();
    returning = null;
  };
}

export function arriveAt(lesson) {
  const previous = visit.lesson;
  visit.lesson = lesson;
  if (previous === null || previous === lesson) return;
  returning?.();
  scroller().scrollTo(0, 0);
  const title = scroller().querySelector("[data-testid=stHeading] h1");
  title.tabIndex = -1;
  title.focus({ preventScroll: true });
  if (visit.throughHistory && places.get(lesson)) returnTo(places.get(lesson));
}

// Streamlit opens whatever the address names when it hears of a move in the history.
export const followAddress = () => dispatchEvent(new PopStateEvent("popstate"));

export function openLesson(lesson, query) {
  places.delete(lesson);
  addEntry({}, "", `${lessonUrl(lesson)}?${new URLSearchParams(query)}`);
  followAddress();
}

export const hasArrived = () => isInAddress(visit.lesson);

// Streamlit adds an entry for any lesson that the server sends and the address does not name. After
// Back that can only be one that the visitor has already passed, and its entry would erase Forward.
const addEntry = History.prototype.pushState.bind(history);
history.pushState = (...entry) => visit.throughHistory || addEntry(...entry);

// Streamlit closes the menu itself only if the browser calls itself a phone.
function closeMenu() {
  document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
}

function followLink({ type, key, target }) {
  if (!target.closest?.(LINK) || (type === "keydown" && key !== "Enter" && key !== " ")) return;
  notePlace();
  visit.throughHistory = false;
  if (type === "click" && target.closest("[data-testid=stSidebar]")) setTimeout(closeMenu);
}

for (const type of ["click", "keydown"]) addEventListener(type, followLink, true);
for (const type of TAKING_OVER) addEventListener(type, () => returning?.(), { capture: true, passive: true });
addEventListener("popstate", () => {
  notePlace();
  visit.throughHistory = true;
});
