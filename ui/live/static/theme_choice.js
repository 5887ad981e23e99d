// Light or dark. Streamlit keeps the choice only for the address at which the visit began.
import { lessonUrl } from "./page.js";

const SHARED = "hazardlab/theme";
/** @param {string} pathname */
const streamlitsKey = (pathname) => `stActiveTheme-${pathname}-v2`;

export function chosenScheme() {
  let chosen;
  try {
    chosen = { '"Light"': "light", '"Dark"': "dark" }[
      localStorage.getItem(streamlitsKey(location.pathname)) ?? ""
    ];
  } catch {
    // Storage is blocked, so the system's theme holds.
  }
  return chosen ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
}

// An address whose theme differs from the one last shared is where a choice has just been made.
/** @param {string[]} lessons */
export function shareTheme(lessons) {
  const keys = lessons.map((lesson) => streamlitsKey(lessonUrl(lesson).pathname));
  try {
    const shared = localStorage.getItem(SHARED) ?? '"System"';
    const chosen = keys
      .map((key) => localStorage.getItem(key))
      .find((theme) => theme && theme !== shared);
    if (chosen) for (const key of [...keys, SHARED]) localStorage.setItem(key, chosen);
  } catch {
    // Storage is blocked, so no choice is kept.
  }
}
