// Asks the stateless routes, which stand beside these scripts.
const NO_ANSWER = "The server did not answer. Check that HazardLab is running, then reload this page.";
const AGAIN = 150; // ms

export const routeUrl = (route, query) => `${new URL(route, import.meta.url)}?${new URLSearchParams(query)}`;

// While the answer is queued, `waiting` is told why, and returns whether it is still wanted.
export async function ask(url, { reviver, waiting } = {}) {
  let response, body;
  try {
    response = await fetch(url);
    body = JSON.parse(await response.text(), reviver);
  } catch {
    throw new Error(NO_ANSWER);
  }
  if (response.status === 202 && waiting(body.message)) {
    await new Promise((again) => setTimeout(again, body.message ? 3 * AGAIN : AGAIN));
    return ask(url, { reviver, waiting });
  }
  if (response.status !== 200) throw new Error(body.message);
  return body;
}
