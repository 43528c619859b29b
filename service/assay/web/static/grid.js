// Lists as grids. Each has one control, its editor, which moves to the cell in use.

import { byId, columnOf, editorIn, isCell, isColumn, isRemoved, nameOf, record, showIn, textOf } from "./fields.js";

const PAGE_ROWS = 10;
const editors = new WeakMap(); // By list. Searching 10,000 cells for one would take longer than the rest of a move.

export const listOf = (element) => element.closest(".list");
export const rowsOf = (list) => [...list.querySelector("table").rows].slice(1);
export const firstCellOf = (list) => rowsOf(list).find((row) => !isRemoved(row))?.cells[1];

/** The cell that was last in use. */
export function lastCellOf(list) {
  const cell = editors.get(list)?.parentElement;
  return cell?.isConnected && !cell.parentElement.hidden ? cell : undefined;
}

/** The cell of this column, in the row that was last in use. */
export const cellUnder = (column) => lastCellOf(listOf(column))?.parentElement.cells[column.cellIndex];

function moveEditorTo(cell) {
  if (!editorIn(cell)) {
    editors.get(listOf(cell))?.remove();
    const editor = columnOf(cell).lastChild.content.firstElementChild.cloneNode(true);
    showIn(editor, textOf(cell));
    cell.append(editor);
    editors.set(listOf(cell), editor);
  }
  editorIn(cell).ariaLabel = nameOf(cell);
  editorIn(cell).ariaInvalid = cell.classList.contains("is-doubted") ? "true" : null;
  return editorIn(cell);
}

/** Focus a cell or a column. `scroll` is how: not at all, as little as will do, or to the middle. */
export function enter(target, scroll = "nearest") {
  const control = isCell(target) ? moveEditorTo(target) : target;
  control.focus({ preventScroll: true });
  control.select?.();
  if (!scroll) return;
  // A heading is always in view, and scrolling to it would lose the row.
  const shown = isCell(target) ? target : (cellUnder(target) ?? target);
  shown.scrollIntoView({ block: scroll, inline: "nearest" });
  listOf(target).scrollIntoView({ block: "nearest" });
}

/** Add a blank row to the grid that its address is in. If that is no grid, the server draws the item. */
export function insertRow(address, before) {
  const list = byId(address.slice(0, address.lastIndexOf("/")));
  if (!list?.matches(".list")) return;
  const row = list.querySelector("template.blank").content.firstElementChild.cloneNode(true);
  for (const each of [row, ...row.cells]) if (each.id) each.id = address + each.id.slice(row.dataset.address.length);
  row.dataset.address = address;
  row.classList.add("is-new");
  const next = byId(before)?.closest("tr");
  if (next) next.before(row);
  else list.querySelector("tbody:last-child").append(row);
}

/** Bring each grid's row numbers and editor up to date with its rows. */
export function arrange() {
  for (const list of record.querySelectorAll(".list")) {
    const widths = [...list.querySelectorAll("th[data-width]")].map(({ dataset }) => dataset.width);
    list.style.setProperty("--columns", widths.map((width) => `minmax(calc(${width}ch + 1.2rem), ${width}fr)`).join(" "));
    let count = 0;
    for (const row of rowsOf(list)) {
      const [number, button] = row.firstChild.children;
      const words = row.classList.contains("is-removed") ? "–" : String((count += 1));
      if (number.textContent === words) continue;
      number.textContent = words;
      if (button) button.ariaLabel = words === "–" ? "Restore the removed row" : `Remove row ${words}`;
    }
    list.querySelector(".count").textContent = `${count.toLocaleString("en")} row${count === 1 ? "" : "s"}`;
    const cell = lastCellOf(list) ?? firstCellOf(list);
    if (cell) moveEditorTo(cell);
  }
}

/** The cell so many rows down, or as far as there are rows. Above the first row is the heading. */
function down(cell, count) {
  const rows = rowsOf(listOf(cell)).filter((row) => !row.hidden);
  const place = rows.indexOf(cell.parentElement);
  if (place === 0 && count === -1) return columnOf(cell);
  return rows[Math.min(Math.max(place + count, 0), rows.length - 1)].cells[cell.cellIndex];
}

const beside = (cell, step) => (cell.cellIndex + step > 0 && cell.parentElement.cells[cell.cellIndex + step]) || null;

/** The row under this one or, with a step of -1, over it. */
export function rowBeside(row, step = 1) {
  return row.rowIndex + step > 0 ? row.closest("table").rows[row.rowIndex + step] : undefined;
}

export function keptRowBeside(row, step) {
  do row = rowBeside(row, step);
  while (row && isRemoved(row));
  return row;
}

/** The next cell in reading order, or the one before. Removed rows are passed over. */
export function onward(cell, step = 1) {
  if (beside(cell, step) && !isRemoved(cell)) return beside(cell, step);
  const row = keptRowBeside(cell.parentElement, step);
  return row?.cells[step > 0 ? 1 : row.cells.length - 1];
}

/** Where a key leads from a cell. While the caret is within the text, the arrows move the caret. */
function destination(cell, editor, { key, ctrlKey, metaKey, shiftKey }) {
  const { selectionStart = 0, selectionEnd = editor.value.length, value } = editor;
  const isWhole = selectionStart === 0 && selectionEnd === value.length;
  if (key === "Tab") return editor.readOnly ? null : onward(cell, shiftKey ? -1 : 1);
  if (shiftKey) return null;
  if (ctrlKey || metaKey) return { ArrowUp: () => down(cell, -Infinity), ArrowDown: () => down(cell, Infinity) }[key]?.();
  if (key === "ArrowLeft" && (isWhole || selectionEnd === 0)) return beside(cell, -1) ?? cell;
  if (key === "ArrowRight" && (isWhole || selectionStart === value.length)) return beside(cell, 1) ?? cell;
  if (key === "ArrowUp" && !value.slice(0, selectionStart).includes("\n")) return down(cell, -1);
  if (key === "ArrowDown" && !value.slice(selectionEnd).includes("\n")) return down(cell, 1);
  return { PageUp: () => down(cell, -PAGE_ROWS), PageDown: () => down(cell, PAGE_ROWS) }[key]?.();
}

record.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.isComposing || event.altKey) return;
  let next = null;
  if (target.matches(".editor")) {
    if (key === "F2") target.setSelectionRange?.(target.value.length, target.value.length);
    next = destination(target.parentElement, target, event);
  } else if (isColumn(target)) {
    next = { ArrowLeft: beside(target, -1), ArrowRight: beside(target, 1), ArrowDown: cellUnder(target) }[key];
  } else if (target.matches(".list") && key === "ArrowDown") next = firstCellOf(target);
  if (!next) return;
  event.preventDefault();
  enter(next);
});

// Nothing scrolls under the mouse, or the second half of a double click would land on another row.
record.addEventListener("mousedown", (event) => {
  const { target } = event;
  const cell = target.closest("tbody th")?.nextElementSibling ?? target.closest("td, thead th[id]");
  if (!cell || event.button !== 0 || target === document.activeElement || target.matches("option")) return;
  event.preventDefault();
  enter(cell, null);
});
