// Edits on their way to the server. They wait in the browser's storage, and only until they have arrived.

import { ask } from "./server.js";

// Other applications may share this host, and so its storage.
const PREFIX = `assay-edits ${new URL("..", import.meta.url).pathname}review/`;

const keyOf = (path) => `assay-edits ${path}`;
const read = (key) => JSON.parse(localStorage.getItem(key));

export const waitingFor = (path) => read(keyOf(path));
export const drop = (path) => localStorage.removeItem(keyOf(path));

/** False if the browser won't keep them. */
export function hold(path, fields) {
  try {
    localStorage.setItem(keyOf(path), JSON.stringify(fields));
    return true;
  } catch {
    return false;
  }
}

export const mayGoBetter = (status) => [0, 401, 412, 429].includes(status) || status >= 500;

/** Post them, and drop them unless another try may go better. */
export async function deliver(path, fields, options) {
  const answer = await ask(`${path}/edits`, fields, options);
  const { page, revision } = waitingFor(path) ?? {};
  if (!mayGoBetter(answer.status) && page === fields.page && revision === fields.revision) drop(path);
  return answer;
}

const keys = () => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));

/** Send what closed pages of this person's have left, and drop what anyone else's have. */
export async function deliverAll(person, except) {
  for (const key of keys()) {
    const [path, fields] = [key.slice(keyOf("").length), read(key)];
    if (fields?.person !== person) drop(path);
    else if (path !== except) await deliver(path, fields);
  }
}

export const dropAll = () => keys().forEach((key) => localStorage.removeItem(key));
