// The link from a record's fields to the document pane.

import * as pane from "./document.js";
import { beyond, byId, isCell, isColumn, record } from "./fields.js";
import { cellUnder, listOf, rowsOf } from "./grid.js";
import { remarksOn } from "./remarks.js";

const ROWS_AROUND = 40; // So much of a column is highlighted, on each side of the row in use.

let typed = {}; // By address, the evidence that the last check found for edited values.

const boxOf = ([page, left, top, right, bottom]) => ({ page, left, top, right, bottom });
const unpack = (packed) => JSON.parse(packed ?? "[]").map(([start, end, ...boxes]) => ({ start, end, boxes: boxes.map(boxOf) }));

function spansOf(element) {
  const stored = element.classList.contains("is-changed") ? null : element.dataset.spans;
  return unpack(stored ?? typed[element.id]);
}

const spansIn = (holder) => [...holder.querySelectorAll("td, .value > [id]")].flatMap(spansOf);

/** Faintly mark the values outside grids. Of a grid only the row in use is marked, or the whole table would be. */
export function showEvidence() {
  typed = JSON.parse(byId("remarks").dataset.evidence);
  pane.markAll([...record.querySelectorAll(".value > [id]")].flatMap(spansOf));
}

function spansOfColumn(column) {
  const rows = rowsOf(listOf(column));
  const here = Math.max(rows.indexOf(cellUnder(column)?.parentElement), 0);
  const near = [...rows.slice(here, here + ROWS_AROUND), ...rows.slice(Math.max(here - ROWS_AROUND, 0), here)];
  return near.flatMap((row) => spansOf(row.cells[column.cellIndex]));
}

/** Where a value with no evidence would be: in its row or group, or else by the row above or below. */
function spansAround(element) {
  if (element.matches(".list")) return spansAround(rowsOf(element).at(-1)?.cells[1] ?? element.parentElement);
  const holder = isCell(element) ? element.parentElement : element.closest(".group");
  if (!holder) return [];
  if (spansIn(holder).length || !isCell(element)) return spansIn(holder);
  const cited = rowsOf(listOf(element)).filter((row) => row.querySelector("[data-spans]"));
  const neighbour = beyond(holder, cited, -1) ?? cited[0];
  return neighbour ? spansIn(neighbour) : [];
}

export function showEvidenceOf(element, { reveal = true } = {}) {
  const own = isColumn(element) ? spansOfColumn(element) : spansOf(element);
  const named = remarksOn(element).flatMap((remark) => unpack(remark.dataset.spans));
  const cell = isColumn(element) ? cellUnder(element) : element;
  pane.markRow([...(isCell(cell) ? spansIn(cell.parentElement) : []), ...named]);
  pane.markCurrent(own, { reveal });
  if (reveal && !own.length) pane.reveal(named.length ? named : spansAround(cell ?? element));
}
