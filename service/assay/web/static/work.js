// What the review page sends with every request: who is at it, which record it shows, and their edits.

import { allSteps } from "./edits.js";
import { byId } from "./fields.js";
import { ask } from "./server.js";

export const form = byId("review");
export const note = byId("note");

export function work() {
  const typed = { steps: allSteps(), note: note.value.toWellFormed() };
  return { ...Object.fromEntries(new FormData(form)), work: JSON.stringify(typed) };
}

export const post = (path, more) => ask(`${location.pathname}/${path}`, { ...work(), ...more });
