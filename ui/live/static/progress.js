// A student's progress, kept in their browser. Each question has its own entry, so tabs cannot
// overwrite each other. Format 1: { numbers, answer, solved, helped }.
const PREFIX = "hazardlab/progress/1/";

/** @type {Map<string, Progress>} */
const unsaved = new Map(); // for a browser that blocks storage

/** @param {string} id @returns {Progress} */
export function recall(id) {
  try {
    return { ...(unsaved.get(id) ?? JSON.parse(localStorage.getItem(PREFIX + id) ?? "{}")) };
  } catch {
    return {};
  }
}

/** @param {string} id @param {Progress} record */
export function keep(id, record) {
  try {
    localStorage.setItem(PREFIX + id, JSON.stringify(record));
  } catch {
    unsaved.set(id, record);
  }
}
