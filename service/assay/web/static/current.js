// The field in use, and the ways to another. It stays in use while the focus is in the document.

import { showEvidence, showEvidenceOf } from "./evidence.js";
import { beyond, byId, fieldAt, isCell, isColumn, isRemoved, record } from "./fields.js";
import { arrange, enter, listOf } from "./grid.js";
import { onKeys } from "./keys.js";
import { describe, describeAll } from "./notes.js";
import { readRemarks } from "./remarks.js";

const panel = record.parentElement;
const listeners = [];
let address = null;
let lit = []; // The field in use, and what holds it.
let lastStop = null; // The doubt that was last stepped to, and whether it was only an unsure value.

export const current = () => byId(address);
export const onCurrent = (listener) => listeners.push(listener);

/** With null, no field is in use, and a selection in the document fills none. */
export function choose(element, options) {
  const previous = current();
  address = element?.id ?? null;
  for (const each of lit) each.classList.remove("is-current");
  lit = element ? [element, element.closest(".field, tbody tr"), element.closest("tbody")].filter(Boolean) : [];
  for (const each of lit) each.classList.add("is-current");
  const left = previous && listOf(previous);
  if (left && !left.contains(element)) describe(left);
  if (element) {
    describe(element);
    showEvidenceOf(element, options);
  }
  for (const listener of listeners) listener(element);
}

export function goTo(element, scroll = "center") {
  const target = element?.matches("tr") ? element.cells[1] : element;
  if (isCell(target) || isColumn(target)) return enter(target, scroll);
  target?.focus();
  target?.select?.();
  if (target?.matches(".list")) target.scrollIntoView({ block: "nearest" });
}

/** Show the page's latest remarks and evidence. */
export function refresh() {
  readRemarks();
  showEvidence();
  if (address) choose(current(), { reveal: false });
  describeAll();
}

/** Doubts come first, and then the values of low confidence. */
function stops() {
  const standing = (mark) => [...record.getElementsByClassName(mark)].filter((each) => !isRemoved(each));
  return [standing("is-doubted"), standing("is-unsure").filter((each) => !each.matches(".is-doubted, .is-changed"))];
}

export const firstStop = () => stops().flat()[0];

function stepThroughDoubts(step) {
  const rounds = stops();
  // Once a value is corrected it is in neither round, so the last stop says which one is under way.
  const hasStayed = lastStop?.address === address;
  const here = (hasStayed && byId(lastStop.id)) || current();
  const round = hasStayed ? lastStop.round : Number(rounds[1].includes(here));
  const end = step > 0 ? 0 : -1;
  const next = beyond(here, rounds[round], step) ?? rounds[1 - round].at(end) ?? rounds[round].at(end);
  if (!next) return;
  goTo(next);
  lastStop = { id: next.id, round: Number(rounds[1].includes(next)), address };
}

record.addEventListener("focusin", ({ target }) => {
  // On a button in the form, as in the note, nothing on screen says which field a selection would fill.
  choose(fieldAt(target));
});
panel.addEventListener("mousedown", (event) => event.target.closest("button[tabindex='-1']") && event.preventDefault());
panel.addEventListener("click", ({ target }) => goTo(byId(target.closest("[data-go]")?.dataset.go)));
onKeys({ "Alt+J": () => stepThroughDoubts(1), "Alt+K": () => stepThroughDoubts(-1) });

arrange();
refresh();
