// The words beside a field, or under a grid for its cell in use: doubts, offers, source and earlier value.

import { byId, isCell, isColumn, isRemoved, isValue, nameOf, record, startOf, wordsFor } from "./fields.js";
import { listOf } from "./grid.js";
import { keyLabel } from "./keys.js";
import { remarksOn } from "./remarks.js";

const MOST_REMARKS = 3;

function offerButton({ textContent, dataset }, index) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "rival", tabIndex: -1 });
  Object.assign(button.dataset, { do: "take", text: dataset.text });
  button.append("Take ", Object.assign(document.createElement("bdi"), { textContent }));
  if (index === 0) button.append(" ", keyLabel("Alt+V"));
  return button;
}

export function describe(element) {
  const list = listOf(element);
  const notes = byId(`${(list ?? element).id}:notes`);
  const isChanged = element.classList.contains("is-changed");
  const remarks = remarksOn(element);

  const shown = notes.firstElementChild;
  const fresh = shown.cloneNode();
  const doubts = remarks.filter((each) => each.matches(".why")).slice(0, MOST_REMARKS);
  const offers = remarks.filter((each) => each.matches(".rival"));
  fresh.append(...doubts.map((each) => each.cloneNode(true)), ...offers.map(offerButton));
  // A button that is replaced between the press and the release is never clicked.
  if (!shown.isEqualNode(fresh)) shown.replaceWith(fresh);

  notes.querySelector(".source").textContent = isChanged ? "" : (element.dataset.source ?? "");
  const was = notes.querySelector(".was");
  if (was) {
    was.hidden = !isChanged || Boolean(element.closest(".is-new"));
    if (isValue(element)) was.querySelector("bdi").textContent = wordsFor(element, startOf(element)) || "empty";
  }
  if (!list) return;
  const [where, confidence] = notes.previousElementSibling.children;
  where.textContent = isColumn(element) ? `${nameOf(element)} column` : nameOf(element);
  const remove = list.lastElementChild.querySelector("[data-do=remove-row]");
  if (remove) {
    remove.disabled = !isCell(element);
    remove.firstChild.textContent = isRemoved(element) ? "Restore" : "Remove";
  }
  confidence.hidden = !isCell(element) || isChanged || !element.dataset.confidence;
  confidence.textContent = `Confidence ${element.dataset.confidence}`;
  confidence.classList.toggle("is-low", element.classList.contains("is-unsure"));
}

export function describeAll() {
  for (const element of record.querySelectorAll(".value > [id], .group")) describe(element);
  for (const list of record.querySelectorAll(".list")) describe(list.querySelector(":is(td, th).is-current") ?? list);
}
