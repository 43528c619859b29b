// Filling the field in use, or its whole column, from what is selected in the document.

import { choose, current, goTo, onCurrent } from "./current.js";
import * as pane from "./document.js";
import { fill } from "./editing.js";
import { allSteps, edits, make, onEdit } from "./edits.js";
import { byId, isColumn, isRemoved, isValue, nameOf, wordsFor } from "./fields.js";
import { listOf } from "./grid.js";
import { button, dismiss, notify } from "./notices.js";
import { form, post } from "./work.js";

let pick = null; // The step that last filled a column. Its notice goes if that is undone.
let filling = Promise.resolve(); // Selections are read in turn.

export const whenFilled = () => filling;

/** If the record is typed as JSON meanwhile, the address may have come to mean another value. */
async function read(path, field, selection) {
  const { json } = edits();
  const answer = await post(path, { field, ...selection });
  return json === edits().json ? answer : { trouble: "The record has changed since. Select it again." };
}

async function fillValue(address, selection) {
  const before = edits().texts.get(address);
  const { json: readings, trouble } = await read("readings", address, selection);
  const value = byId(address);
  if (!value || edits().texts.get(address) !== before) return; // What was typed since is the later word.
  const take = (text) => {
    dismiss("selection");
    fill(value, text);
  };
  if (!readings) notify("selection", trouble);
  else if (readings.length === 1) take(readings[0]);
  else if (!readings.length) notify("selection", `What you selected holds no value for “${nameOf(value)}”.`);
  else {
    const more = readings.map((text) => button(wordsFor(value, text), () => [take(text), goTo(value, "nearest")]));
    notify("selection", `Which is meant for “${nameOf(value)}”?`, { bad: false, more });
    more[0].focus();
  }
}

async function fillColumn(address, selection) {
  notify("selection", "Reading the column…", { bad: false });
  const before = edits().texts;
  const { json: picked, trouble } = await read("column", address, selection);
  if (!picked) return notify("selection", trouble);
  // Since the click, a row may have been undone, or a cell typed in. A second click finds nothing to change.
  const now = edits().texts;
  const texts = Object.entries(picked.texts).filter(([cell, text]) => byId(cell) && now.get(cell) === before.get(cell) && now.get(cell) !== text);
  if (texts.length) make({ texts: Object.fromEntries(texts) });
  pick = allSteps().at(-1);
  const more = picked.left.map(([cell, number]) => button(`Row ${number}`, () => goTo(byId(cell))));
  notify("selection", picked.message, { bad: more.length > 0, more: [...more, button("Dismiss", () => dismiss("selection"))] });
  // Off the heading, so that the next click in the document doesn't fill the column again.
  if (current()?.id === address) choose(listOf(current()), { reveal: false });
}

onEdit(() => {
  if (!pick || allSteps().includes(pick)) return;
  dismiss("selection");
  pick = null;
});

pane.onSelection((selection) => {
  const field = current();
  if (form.ariaBusy || !(isValue(field) || isColumn(field)) || isRemoved(field)) return;
  filling = filling.then(() => (isColumn(field) ? fillColumn : fillValue)(field.id, selection));
});

onCurrent((field) => {
  pane.pointing(isColumn(field));
  if (isColumn(field)) pane.hint(`Click the column that holds “${nameOf(field)}”`);
  else pane.hint(isValue(field) && !isRemoved(field) ? `Select text to fill “${nameOf(field)}”` : "");
});
