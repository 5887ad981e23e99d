// What the views on a page share: its panels, news of them, and its address.
/** @type {Set<Panel>} */
export const panels = new Set();
export const news = new EventTarget();

// The panel that opened before Streamlit did, until the page takes it over.
/** @type {{ panel: Panel | null, leave(): void }} */
export const early = { panel: null, leave() {} };

/** @param {"drawn" | "panels" | "reconnected" | "settled" | "slide"} what */
export const announce = (what) => news.dispatchEvent(new Event(what));

// These scripts stand at live/DIGEST/, beneath the front page.
/** @param {string} lesson */
export const lessonUrl = (lesson) => new URL(`../../${lesson}`, import.meta.url);
/** @param {string} lesson */
export const isInAddress = (lesson) => lessonUrl(lesson).pathname === location.pathname;

/** @param {Record<string, string | number | null>} entries */
export function setInAddress(entries) {
  const url = new URL(location.href);
  for (const [key, value] of Object.entries(entries)) {
    if (value === null) url.searchParams.delete(key);
    else url.searchParams.set(key, String(value));
  }
  if (url.href !== location.href) history.replaceState(history.state, "", url);
}
