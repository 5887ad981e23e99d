// What the views on a page share: its panels, news of them, and its address.
export const panels = new Set();
export const news = new EventTarget();

// The panel that opened before Streamlit did, until the page takes it over.
export const early = { panel: null, leave() {} };

export const announce = (what) => news.dispatchEvent(new Event(what));

// These scripts stand at live/DIGEST/, beneath the front page.
export const lessonUrl = (lesson) => new URL(`../../${lesson}`, import.meta.url);
export const isInAddress = (lesson) => lessonUrl(lesson).pathname === location.pathname;

export function setInAddress(entries) {
  const url = new URL(location.href);
  for (const [key, value] of Object.entries(entries)) {
    if (value === null) url.searchParams.delete(key);
    else url.searchParams.set(key, value);
  }
  if (url.href !== location.href) history.replaceState(history.state, "", url);
}
