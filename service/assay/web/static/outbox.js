// Edits on their way to the server. They wait in the browser's storage, and only until they have arrived.
// A parcel is the form fields that keep them. Each page has at most one, so two tabs can't overwrite each other's.

import { ask, isLost } from "./server.js";

// Other applications may share this host, and so its storage.
const PREFIX = `assay-edits ${new URL("..", import.meta.url).pathname}review/`;

const keyOf = ({ path, page }) => `assay-edits ${path} ${page}`;
const keys = () => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
const read = (key) => JSON.parse(localStorage.getItem(key));

// Once the browser asks for the next page, that may be written before a parcel arrives, and will look for it here.
let isLeaving = false;
addEventListener("beforeunload", () => (isLeaving = true));

export const parcels = () => keys().map(read);
export const drop = (parcel) => localStorage.removeItem(keyOf(parcel));
export const dropAll = () => keys().forEach((key) => localStorage.removeItem(key));

/** False if the browser won't keep it. */
export function hold(parcel) {
  try {
    localStorage.setItem(keyOf(parcel), JSON.stringify(parcel));
    return true;
  } catch {
    drop(parcel);
    return false;
  }
}

export const mayGoBetter = (status) => isLost(status) || [401, 412, 429].includes(status);

/** Post it, and drop it unless another try may go better or the next page may need it. */
export async function deliver(parcel, options) {
  const answer = await ask(`${parcel.path}/edits`, parcel, options);
  if (!isLeaving && !mayGoBetter(answer.status) && read(keyOf(parcel))?.revision === parcel.revision) drop(parcel);
  return answer;
}

/** Send what this person's pages have left, and drop what anyone else's have. */
export async function deliverAll(person, except) {
  isLeaving = false; // The page has just opened, or was not left after all.
  for (const parcel of parcels()) if (parcel.person !== person) drop(parcel);
  for (const parcel of parcels()) if (parcel.path !== except) await deliver(parcel);
}
