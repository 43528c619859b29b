// The elements of a record. A value is a control, or a cell of a grid; its id is its address.

export const byId = (id) => document.getElementById(id);
export const record = byId("record");

export const isCell = (element) => element?.tagName === "TD";
export const isColumn = (element) => Boolean(element?.matches("thead th[id]"));
export const isValue = (element) => Boolean(element?.matches("td, .value > [id]:not(.fixed)"));
export const isRemoved = (element) => Boolean(element.closest(".is-removed"));

/** The value, column, list or group that an event's target is in. */
export const fieldAt = (target) => target.closest("td, thead th[id], .value > [id]") ?? (target.matches(".list, .group") ? target : null);

/** The row, entry or group that can be removed with the element in it. */
export const holderOf = (element) => element?.closest("[data-address]");

export const columnOf = (cell) => cell.closest("table").tHead.rows[0].cells[cell.cellIndex];
export const editorIn = (cell) => cell.querySelector(".editor");

export function nameOf(element) {
  if (isColumn(element)) return element.firstChild.textContent;
  if (!isCell(element)) return (element.labels?.[0] ?? byId(`${element.id}:name`))?.textContent ?? "";
  const row = isRemoved(element) ? "removed row" : `row ${element.parentElement.firstChild.textContent}`;
  return `${nameOf(columnOf(element))}, ${row}`;
}

const wordsIn = (cell) => (cell.firstChild instanceof Text ? cell.firstChild : null);

export const textOf = (value) => (isCell(value) ? (value.dataset.text ?? wordsIn(value)?.data ?? "") : value.value);

/** The text that a value had before any edit. */
export function startOf(value) {
  if (isCell(value)) return value.dataset.start ?? textOf(value);
  return value.defaultValue ?? value.querySelector("[selected]").value;
}

/** A text as it is read: for a choice, its option's words. */
export function wordsFor(value, text) {
  const control = isCell(value) ? columnOf(value).lastChild.content.firstElementChild : value;
  return (text && [...(control.options ?? [])].find((option) => option.value === text)?.textContent) || text;
}

export function showIn(control, text) {
  if (control.value === text) return; // Setting it would move the caret.
  control.value = text;
  // A choice that the schema doesn't allow is still what the record holds.
  if (control.options && control.value !== text) control.add(new Option(text, text, false, true));
}

export function setText(value, text) {
  const control = isCell(value) ? editorIn(value) : value;
  if (isCell(value)) {
    Object.assign(value.dataset, { start: startOf(value), text });
    if (!wordsIn(value)) value.prepend("");
    wordsIn(value).data = wordsFor(value, text);
  }
  if (control) showIn(control, text);
  value.classList.toggle("is-changed", text !== startOf(value));
}

/** The first of the elements that lies after `here` or, with a step of -1, the last before it. */
export function beyond(here, elements, step = 1) {
  const side = step > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  return elements[step > 0 ? "find" : "findLast"]((each) => !here || here.compareDocumentPosition(each) & side);
}
