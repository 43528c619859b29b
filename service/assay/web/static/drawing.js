// Making the form show the edits. Nothing else changes a value or a row, so what is shown is what is stored.

import { current, goTo } from "./current.js";
import { edits, noEdits, onEdit } from "./edits.js";
import { byId, holderOf, isCell, isValue, setText, startOf } from "./fields.js";
import { arrange, insertRow, keptRowBeside, listOf } from "./grid.js";
import { spellKeys } from "./keys.js";
import { describe } from "./notes.js";

let shown = noEdits();

const difference = (one, other) => [...one.keys()].filter((key) => !other.has(key));

function takeOut(address) {
  const holder = holderOf(byId(address));
  if (holder?.dataset.address !== address) return;
  // Only the server can draw anything but a row again.
  if (!holder.matches("tr")) byId("fields").dataset.outline = "";
  holder.remove();
}

function markRemoved(address, isRemoved, { texts }) {
  const holder = holderOf(byId(address));
  if (holder?.dataset.address !== address) return;
  holder.classList.toggle("is-removed", isRemoved);
  if (holder.matches("tr")) {
    // A removed row stays in sight, struck out, so that no other moves under the mouse. A blank one needn't.
    holder.hidden = isRemoved && holder.matches(".is-new") && ![...holder.cells].some(({ id }) => texts.has(id));
  } else {
    const button = holder.querySelector(".remove");
    button.ariaLabel = button.ariaLabel.replace(/^\w+/, isRemoved ? "Restore" : "Remove");
  }
}

export function draw() {
  const wanted = edits();
  // After the record is typed as JSON, addresses mean other rows until the server has drawn it.
  byId("fields").inert = wanted.json !== shown.json;
  if (byId("fields").inert) return;

  const inUse = current();
  const list = isCell(inUse) && listOf(inUse);
  const neighbour = list && (keptRowBeside(inUse.parentElement, 1) ?? keptRowBeside(inUse.parentElement, -1));
  const [gone, come] = [difference(shown.added, wanted.added), difference(wanted.added, shown.added)];
  const toggled = [...difference(shown.removed, wanted.removed), ...difference(wanted.removed, shown.removed)];
  for (const address of gone) takeOut(address);
  for (const address of come) if (!byId(address)) insertRow(address, wanted.added.get(address));
  for (const address of new Set([...shown.texts.keys(), ...wanted.texts.keys()])) {
    const value = shown.texts.get(address) !== wanted.texts.get(address) && byId(address);
    if (!value || !isValue(value)) continue;
    setText(value, wanted.texts.get(address) ?? startOf(value));
    if (!isCell(value)) describe(value);
  }
  for (const address of toggled) markRemoved(address, wanted.removed.has(address), wanted);
  shown = wanted;

  if (gone.length || come.length || toggled.length) arrange();
  const hasVanished = list && (!inUse.isConnected || inUse.parentElement.hidden);
  if (hasVanished) goTo(neighbour?.cells[inUse.cellIndex] ?? list, "nearest");
  else if (current()) describe(current());
}

/** Put in the fields that the server drew from `json`, keeping the focus, the caret and the place. */
export function redraw(fields, json) {
  const old = byId("fields");
  const hadFocus = old.contains(document.activeElement);
  const { selectionStart, selectionEnd } = document.activeElement;
  const places = [...old.querySelectorAll(".frame")].map((frame) => [frame.parentElement.id, frame.scrollTop]);
  old.replaceWith(fields);
  spellKeys(fields);
  shown = noEdits(json);
  draw();
  arrange();
  for (const [address, top] of places) byId(address)?.querySelector(".frame")?.scrollTo({ top });
  if (!hadFocus || !current()) return;
  goTo(current(), null);
  document.activeElement.setSelectionRange?.(selectionStart, selectionEnd);
}

onEdit(draw);
