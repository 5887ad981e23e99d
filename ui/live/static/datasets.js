// "Download these data". Python makes the file when it is asked for, from the settings on screen.
import { element } from "./dom.js";
import { save } from "./download.js";
import { panels } from "./page.js";
import { ask, routeUrl } from "./requests.js";

// The address stands in for a panel that has not opened yet.
async function settingsOnScreen() {
  const linked = Object.fromEntries(new URLSearchParams(location.search));
  return Object.assign(linked, ...(await Promise.all([...panels].map((each) => each.hold()))));
}

/** @param {string} lesson @param {DatasetSpec} dataset */
function offer(lesson, { file, about, credit }) {
  const notice = element("p.hl-notice", { role: "alert" });
  const button = element("button", { type: "button" }, "Download these data");
  button.ariaLabel = `${button.textContent}: ${file}`;
  button.onclick = async () => {
    if (button.ariaDisabled === "true") return;
    button.ariaDisabled = "true";
    notice.textContent = "";
    try {
      const url = routeUrl(`data/${lesson}/${file}`, await settingsOnScreen());
      save((await ask(url, { waiting: () => false })).text, file);
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      notice.textContent = message || "The server did not answer. Try again in a moment.";
    }
    button.ariaDisabled = "false";
  };
  const words = element(
    "div",
    {},
    element("p", { innerHTML: `<b>${file}</b> ${about}` }),
    element("p.hl-credit", { innerHTML: credit, hidden: !credit }),
    notice,
  );
  return element("div.hl-dataset", {}, button, words);
}

/** @param {HTMLElement} parent @param {DatasetsSpec} spec @returns {Mounted} */
export function mount(parent, { lesson, files }) {
  const node = element("div.hl-datasets", {}, ...files.map((each) => offer(lesson, each)));
  parent.append(node);
  return { destroy: () => node.remove() };
}
