// Says so while the server does not answer, in place of Streamlit's dialog, which would lock the page.
import { element, find } from "./dom.js";
import { announce } from "./page.js";
import { unanswered } from "./requests.js";

const NO_ANSWER =
  "The server did not answer. Check that HazardLab is running. This page will then continue by itself.";
const UNNOTICED = 500; // ms: the gap between two tries, or a connection that is back at once
const STATE = "data-test-connection-state";

const banner = element("p.hl-outage", { role: "alert" });
document.body.append(banner);
/** @type {"new" | "open" | "lost"} */
let socket = "new"; // Streamlit's connection
/** @type {number | null} */
let nextShow = null;

export const isConnected = () => socket === "open";

function showSoon() {
  if (nextShow !== null) return;
  nextShow = setTimeout(() => {
    nextShow = null;
    const words = socket === "lost" || unanswered.count ? NO_ANSWER : "";
    if (banner.textContent !== words) banner.textContent = words;
    document.documentElement.classList.toggle("hl-unanswered", words !== "");
  }, UNNOTICED);
}

function followSocket() {
  const before = socket;
  if (document.querySelector(`[${STATE}=CONNECTED]`)) socket = "open";
  else if (socket === "open") socket = "lost";
  if (before === "lost" && socket === "open") announce("reconnected");
  showSoon();
}

function closeStreamlitsDialog() {
  if (socket === "lost") find("[data-testid=stDialog] button[aria-label=Close]")?.click();
}

unanswered.addEventListener("change", showSoon);
new MutationObserver(followSocket).observe(document.body, {
  subtree: true,
  attributeFilter: [STATE],
});
new MutationObserver(closeStreamlitsDialog).observe(document.body, { childList: true });
followSocket();
