// From typing, keys and buttons to steps.

import { whenChecked } from "./checking.js";
import { current, goTo, onCurrent } from "./current.js";
import * as edits from "./edits.js";
import { beyond, byId, columnOf, fieldAt, holderOf, isCell, isColumn, isRemoved, isValue, record, setText, startOf, textOf } from "./fields.js";
import { firstCellOf, lastCellOf, listOf, onward, rowBeside } from "./grid.js";
import { dismiss, notify } from "./notices.js";
import { form, note } from "./work.js";

const textStep = (value, text) => ({ texts: { [value.id]: text === startOf(value) ? null : text.toWellFormed() } });

export function fill(value, given) {
  const text = value instanceof HTMLInputElement ? given.replaceAll("\n", " ") : given; // It would hide the break.
  if (isValue(value) && !isRemoved(value) && text !== textOf(value)) edits.make(textStep(value, text));
  if (value?.contains(document.activeElement)) document.activeElement.select?.();
}

export const revert = (value) => isValue(value) && fill(value, startOf(value));

export function takeOffer() {
  const offer = current() && byId(`${(listOf(current()) ?? current()).id}:notes`).querySelector(".rival");
  if (offer) fill(current(), offer.dataset.text);
}

/** Remove the row, entry or group that holds the element, or bring it back. */
export function toggle(element) {
  const holder = holderOf(element);
  // A whole list, or a column, doesn't stand for the item that the list is in.
  if (!holder || isColumn(element) || (element.matches(".list") && holder !== element)) return;
  edits.make({ [holder.classList.contains("is-removed") ? "restore" : "remove"]: holder.dataset.address });
  if (holder.matches(".group, .list")) goTo(holder); // Its fields may just have been hidden.
}

function addRow(list, before) {
  const add = edits.newAddressIn(list.id);
  edits.make({ add, before: before?.dataset.address ?? null });
  goTo(byId(add), "nearest");
}

/** Above the row in use, or with a step of 1 below it. */
export function insertRow(step, list = current() && listOf(current())) {
  if (!list || isRemoved(list)) return;
  const row = lastCellOf(list)?.parentElement;
  addRow(list, row && step > 0 ? rowBeside(row) : row);
}

export function goToColumn(list = current() && listOf(current())) {
  const cell = list && lastCellOf(list);
  if (cell && !(isColumn(current()) && list.contains(current()))) goTo(columnOf(cell), "nearest");
}

/** Anything but a row is drawn by the server. What is typed in `input` until then is meant for the new value. */
async function add(address, input) {
  const focused = document.activeElement;
  edits.make({ add: address });
  await whenChecked();
  const added = byId(address);
  if (!focused.isConnected && document.activeElement === document.body) goTo(added?.querySelector(".value > [id], .add button") ?? added);
  if (!input?.value || !isValue(current()) || !added?.contains(current())) return;
  edits.type(current().id, textStep(current(), input.value));
  document.activeElement.setSelectionRange?.(input.value.length, input.value.length);
}

function addEntry(button) {
  const input = button.previousElementSibling;
  const key = input.value.trim().toWellFormed();
  const address = `${button.dataset.in}/${encodeURIComponent(key)}`;
  if (!key || byId(address)) return notify("entry", "Give the new entry a name that no other has.");
  dismiss("entry");
  input.value = "";
  add(address, input);
}

/** After Undo or Redo, go to where it happened. */
export function follow(step) {
  const addresses = Object.keys(step?.texts ?? {});
  const address = step?.add ?? step?.remove ?? step?.restore ?? addresses[0];
  const element = byId(address);
  if (!element || element.closest("tr")?.hidden) return;
  goTo(addresses.length > 1 ? columnOf(element) : element, "nearest");
}

/** Enter goes to the next value. Shift+Enter breaks a line. */
export function nextField({ target }) {
  if (target.matches(".add input")) return target.nextElementSibling.click();
  const here = record.contains(target) && fieldAt(target);
  if (!here) return false;
  const stops = [...record.querySelectorAll(".value > [id]:not(.fixed), .list")].filter((each) => !isRemoved(each));
  const next = (isCell(here) ? onward(here) : here.matches(".list") && firstCellOf(here)) || beyond(here, stops) || note;
  goTo((next.matches(".list") && firstCellOf(next)) || next, "nearest");
}

const fieldOf = (button) => (listOf(button) ? current() : button.closest(".field").querySelector(".value > [id]"));

function fillAndShow(value, text) {
  fill(value, text ?? startOf(value));
  goTo(value, "nearest");
}

const BUTTONS = {
  remove: toggle,
  revert: (button) => fillAndShow(fieldOf(button)),
  take: (button) => fillAndShow(fieldOf(button), button.dataset.text),
  append: (button) => addRow(listOf(button), null),
  "insert-above": (button) => insertRow(-1, listOf(button)),
  "insert-below": (button) => insertRow(1, listOf(button)),
  "remove-row": () => toggle(current()),
  column: (button) => goToColumn(listOf(button)),
  "add-item": (button) => add(edits.newAddressIn(button.dataset.in)),
  "add-object": (button) => add(button.dataset.in),
  "add-entry": addEntry,
};

record.addEventListener("click", ({ target, detail }) => {
  const button = target.closest("[data-do]");
  // The second click of a double click would undo the first, or act on whatever has come under the mouse.
  if (button && (detail < 2 || button.dataset.do.match(/append|insert/))) BUTTONS[button.dataset.do](button);
});
record.addEventListener("input", ({ target }) => {
  const value = fieldAt(target);
  if (!isValue(value)) return;
  if (!isRemoved(value)) return edits.type(value.id, textStep(value, target.value));
  setText(value, edits.edits().texts.get(value.id) ?? startOf(value));
  notify("removed", "That has been removed. Restore it before you change it.", { bad: false });
});
// A spreadsheet ends the cell that it copies with a line break.
record.addEventListener("paste", (event) => {
  const pasted = event.clipboardData.getData("text/plain");
  if (!isValue(fieldAt(event.target)) || !pasted.endsWith("\n") || !event.target.setRangeText) return;
  event.preventDefault();
  event.target.setRangeText(pasted.trimEnd(), event.target.selectionStart, event.target.selectionEnd, "end");
  event.target.dispatchEvent(new Event("input", { bubbles: true }));
});
byId("undo").addEventListener("click", () => form.ariaBusy || follow(edits.undo()));
edits.onEdit(() => (byId("undo").disabled = !edits.allSteps().length));
onCurrent(() => dismiss("removed"));
record.addEventListener("focusout", edits.endTyping);
