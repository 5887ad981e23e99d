// Asks the stateless routes, which stand beside these scripts.
const CHANGED = "HazardLab’s answer could not be read. It may have been updated. Reload this page.";
const AGAIN = { soon: 150, queued: 450, unanswered: 1000 }; // ms
const GATEWAY_FAULTS = [502, 503, 504]; // a proxy's way to say that the server did not answer

// The requests that the server has not answered, and that are being sent again. It tells of each change.
export const unanswered = Object.assign(new EventTarget(), { count: 0 });

/** @param {number} by */
function countUnanswered(by) {
  unanswered.count += by;
  unanswered.dispatchEvent(new Event("change"));
}

/** @param {number} time */
const pause = (time) => new Promise((done) => setTimeout(done, time));

/**
 * @template {keyof Routes} R
 * @param {R} route
 * @param {Record<string, string> | URLSearchParams} query
 * @returns {Address<Routes[R]>}
 */
export const routeUrl = (route, query) =>
  `${new URL(route, import.meta.url)}?${new URLSearchParams(query)}`;

// Null if the server did not answer.
/** @param {string} url @param {Reviver} reviver */
async function askOnce(url, reviver) {
  let response, text;
  try {
    response = await fetch(url);
    text = await response.text();
  } catch {
    return null;
  }
  try {
    return { status: response.status, body: JSON.parse(text, reviver) };
  } catch {
    if (GATEWAY_FAULTS.includes(response.status)) return null;
    throw new Error(CHANGED);
  }
}

// It asks again while the answer is queued or the server is away. Each time, `waiting` is told the
// place in the queue, if any, and returns whether the answer is still wanted.
/** @template T @param {Address<T>} url @param {Asking} asking @returns {Promise<T>} */
export async function ask(url, { reviver, waiting }) {
  for (;;) {
    const answer = await askOnce(url, reviver);
    if (answer?.status === 200) return answer.body;
    const message = answer?.body.message ?? "";
    if ((answer && answer.status !== 202) || !waiting(message)) throw new Error(message);
    if (answer) {
      await pause(message ? AGAIN.queued : AGAIN.soon);
    } else {
      countUnanswered(1);
      await pause(AGAIN.unanswered);
      countUnanswered(-1);
    }
  }
}
