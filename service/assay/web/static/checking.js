// Having the server check the edits, after each pause, and showing what it says.

import { refresh } from "./current.js";
import { redraw } from "./drawing.js";
import { allSteps, edits, onEdit } from "./edits.js";
import { byId } from "./fields.js";
import { isLost } from "./server.js";
import { post } from "./work.js";

const PAUSE_MS = 350;
const RETRY_MS = 5000;

let edition = 0; // Counts the edits, so that an answer can be told to be out of date.
let checked = 0;
let timer;
let running = null;

export const outline = () => byId("fields").dataset.outline;
/** Whether the last check is of the edits as they are, and could read them. */
export const isChecked = () => checked === edition && byId("standing").dataset.standing !== "unchecked";

/** Show an answer, which is about the record that starts from `json`. */
function showChecked(page, json) {
  for (const id of ["doubts", "twin", "remarks", "standing"]) {
    if (id === "remarks" || !byId(id).isEqualNode(page.getElementById(id))) byId(id).replaceWith(page.getElementById(id));
  }
  if (page.getElementById("fields")) redraw(page.getElementById("fields"), json);
  refresh();
}

/** A refused decision is the check of the edits as they are, so no other answer may take its place. */
export function showRefusal(page) {
  clearTimeout(timer);
  checked = edition;
  showChecked(page, edits().json);
}

function say(standing, words) {
  Object.assign(byId("standing"), { textContent: words }).dataset.standing = standing;
}

async function checkUntilCurrent() {
  while (checked !== edition) {
    const [asked, { json }] = [edition, edits()];
    const { page, status, trouble } = await post("check", { outline: outline() });
    if (asked <= checked) continue;
    if (page?.getElementById("standing") && json === edits().json) showChecked(page, json);
    else if (asked === edition) {
      say("unchecked", status === 422 ? trouble : `Not checked. ${trouble}`);
      if (isLost(status) || status === 401) timer = setTimeout(checkAgain, RETRY_MS);
    }
    checked = asked;
    // What is said of an earlier record may no longer be true.
    if (checked !== edition) say("waiting", "Checking…");
  }
}

/** Check now, unless that is under way. It ends when the answer is up to date. */
export function whenChecked() {
  clearTimeout(timer);
  return (running ??= checkUntilCurrent().finally(() => (running = null)));
}

function checkAgain() {
  edition += 1;
  whenChecked();
}

function schedule(wait) {
  edition += 1;
  say("waiting", "Checking…");
  clearTimeout(timer);
  timer = setTimeout(whenChecked, wait);
}

onEdit(() => schedule(["texts", "json"].some((key) => key in (allSteps().at(-1) ?? {})) ? PAUSE_MS : 0));
