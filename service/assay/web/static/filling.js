// Filling the field in use, or its whole column, from what is selected in the document.

import { current, goTo, onCurrent } from "./current.js";
import * as pane from "./document.js";
import { fill } from "./editing.js";
import { make } from "./edits.js";
import { byId, isColumn, isRemoved, isValue, nameOf, wordsFor } from "./fields.js";
import { button, dismiss, notify } from "./notices.js";
import { form, post } from "./work.js";

let filling = Promise.resolve(); // Selections are read in turn.

export const whenFilled = () => filling;

async function fillValue(address, selection) {
  const { json: readings, trouble } = await post("readings", { field: address, ...selection });
  const value = byId(address);
  if (!value) return;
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
  const { json: picked, trouble } = await post("column", { field: address, ...selection });
  if (!picked) return notify("selection", trouble);
  if (Object.keys(picked.texts).length) make({ texts: picked.texts });
  const more = picked.left.map(([cell, number]) => button(`Row ${number}`, () => goTo(byId(cell))));
  notify("selection", picked.message, { bad: more.length > 0, more });
  // Off the heading, so that the next click in the document doesn't fill the column again.
  if (current()?.id === address) goTo(byId(address).closest(".list"));
}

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
