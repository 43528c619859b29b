// The review page: its keys, and how it opens.

import { choose, current, firstStop, goTo } from "./current.js";
import { freeze } from "./deciding.js";
import * as pane from "./document.js";
import { follow, goToColumn, insertRow, nextField, revert, takeOffer, toggle } from "./editing.js";
import { isTyping, redo, undo } from "./edits.js";
import { byId, isCell, isColumn, record } from "./fields.js";
import { cellUnder, listOf } from "./grid.js";
import "./json.js";
import { resume } from "./keeping.js";
import { once, onKeys } from "./keys.js";
import { form, note } from "./work.js";

/** For a key that changes the record. In the note, the JSON or the document's search, it is theirs. */
function inForm(action) {
  return (event) => {
    if (event.target.matches("#note, #json, .add input, .document input")) return false;
    if (!form.ariaBusy && !byId("fields").inert) action(event);
  };
}

/** Escape takes back what is being typed, or else steps out: of the document, a heading, or a grid. */
function escape({ target }) {
  if (document.querySelector(":popover-open") || !current() || form.ariaBusy) return false;
  if (!record.contains(target)) goTo(current(), "nearest");
  else if (isTyping()) follow(undo());
  else if (isColumn(current())) goTo(cellUnder(current()), "nearest");
  else if (isCell(current())) listOf(current()).querySelector("[data-do=append]").focus();
}

onKeys({
  "Ctrl+Enter": once(() => byId("accept").click()),
  "Alt+S": once(() => byId("skip").click()),
  "Alt+R": once(() => byId("reject").click()),
  "Alt+N": () => note.focus(),
  "Alt+O": () => void (pane.enter() || goTo(current(), "nearest")),
  "Alt+T": pane.switchView,
  "Alt+Z": pane.zoom,
  "Alt+V": once(inForm(takeOffer)),
  "Alt+U": inForm(() => revert(current())),
  "Alt+A": once(inForm(() => insertRow(-1))),
  "Alt+I": once(inForm(() => insertRow(1))),
  "Alt+X": once(inForm(() => toggle(current()))),
  "Alt+C": inForm(() => goToColumn()),
  "Ctrl+Z": inForm(() => follow(undo())),
  "Ctrl+Shift+Z": inForm(() => follow(redo())),
  "Ctrl+Y": inForm(() => follow(redo())),
  Enter: nextField,
  Escape: escape,
});
note.addEventListener("focus", () => choose(null));

freeze(false);
resume();
goTo(firstStop() ?? record.querySelector(".value > [id]:not(.fixed), td") ?? note);
