// What the reviewer has done, as a list of steps. forms/edits.py says what each means, and reads them alike.

const listeners = [];
let steps = [];
let undone = [];
let typingIn = null; // While typing goes on in one place, it is all one step.

export const allSteps = () => steps;
export const onEdit = (listener) => listeners.push(listener);
export const isTyping = () => typingIn !== null;
export const endTyping = () => (typingIn = null);

/** An address for a new item of a list. No step that stands has it. */
export const newAddressIn = (list) => `${list}/n${steps.length}`;

function tell() {
  typingIn = null;
  for (const listener of listeners) listener();
}

export function load(kept) {
  [steps, undone] = [kept, []];
  tell();
}

export function make(step) {
  steps.push(step);
  undone = [];
  tell();
}

export function type(place, step) {
  // JSON is the whole record, so one copy after another would soon be more than can be sent.
  if (typingIn === place || ("json" in step && "json" in (steps.at(-1) ?? {}))) steps.pop();
  make(step);
  typingIn = place;
}

function move(from, to) {
  if (!from.length) return null;
  to.push(from.pop());
  tell();
  return to.at(-1);
}

/** Each gives the step that it took back or made again, if there was one. */
export const undo = () => move(steps, undone);
export const redo = () => move(undone, steps);

export const noEdits = (json = null) => ({ json, texts: new Map(), added: new Map(), removed: new Set() });

/** What the steps come to. */
export function edits() {
  let all = noEdits();
  for (const step of steps) {
    if ("json" in step) all = noEdits(step.json);
    for (const [address, text] of Object.entries(step.texts ?? {})) {
      if (text === null) all.texts.delete(address);
      else all.texts.set(address, text);
    }
    if (step.add) all.added.set(step.add, step.before);
    if (step.remove) all.removed.add(step.remove);
    if (step.restore) all.removed.delete(step.restore);
  }
  return all;
}
