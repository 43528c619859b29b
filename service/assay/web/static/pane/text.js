// The document as text.

import { chunks, elementOfLine, elements, linesOf, offsetOf, pane, rangeOf } from "./chunks.js";
import { SLACK } from "./pages.js";
import { partAt, partsNear } from "./scrolling.js";
import { lineAt, overlaps, trimmed } from "./source.js";
import { cellsOf, contentOf } from "./tables.js";
import { wordsOf } from "./words.js";

export { pane };

const KINDS = ["evidence", "match", "current", "found", "cursor"]; // A later one is painted over an earlier.
// The browser goes over every highlight when one changes, so of many spans only those near the view get one.
const FEW = 20;
const NOTHING = { start: 0, end: 0 };

const use = document.getElementById("document-use");
const marks = new Map();
let near = [];
let banded = [];
let isPointing = false;

function band(spans, stretch) {
  for (const element of banded) element.classList.remove("is-row");
  banded = spans.flatMap(({ start, end }) => {
    const [first, last] = [lineAt(Math.max(start, stretch.start)), lineAt(Math.min(end, stretch.end) - 1)];
    return Array.from({ length: last - first + 1 }, (_, index) => elementOfLine(first + index));
  });
  for (const element of banded) element.classList.add("is-row");
}

export function paint(kind, spans) {
  marks.set(kind, spans);
  const stretch = near.length ? { start: near[0].start, end: near.at(-1).end } : NOTHING;
  const nearby = spans.filter((span) => overlaps(span, stretch));
  if (kind === "band") return band(nearby, stretch);
  const highlight = Object.assign(new Highlight(), { priority: KINDS.indexOf(kind) });
  for (const span of spans.length <= FEW ? spans : nearby) highlight.add(rangeOf(span));
  CSS.highlights.set(kind, highlight);
}

/** Catch up with what is now in view. */
export function refresh() {
  const before = near;
  // Laying a chunk out corrects the guess at its height, which may bring another one near.
  for (let isSettled = false; !isSettled; ) {
    near = partsNear(pane, elements).map((index) => chunks[index]);
    const fresh = near.filter(({ element }) => !element.classList.contains("is-near"));
    for (const chunk of fresh) {
      linesOf(chunk);
      chunk.element.classList.add("is-near");
    }
    isSettled = !fresh.length;
  }
  if (near[0] === before[0] && near.at(-1) === before.at(-1)) return;
  for (const chunk of before) if (!near.includes(chunk)) chunk.element.classList.remove("is-near");
  marks.forEach((spans, kind) => paint(kind, spans));
}

/** Every span has a place in the text at once. */
export const prepare = () => true;

/** Where a span starts on the screen. */
export function placeOf(span) {
  const range = rangeOf(span);
  range.startContainer.parentElement.closest(".chunk").classList.add("is-near");
  return range.getClientRects()[0] ?? range.startContainer.parentElement.getBoundingClientRect();
}

/** Undefined for a mail's own words, before its attachment. */
export const pageAt = (share) => chunks[partAt(pane, elements, share)].page;
export const startOfPage = (number) => (chunks.find((chunk) => chunk.page >= number) ?? chunks.at(-1)).element;
/** A line that is not below the first one in view. */
export const lineAtTop = () => chunks[partAt(pane, elements, 0)].firstLine;

/** What the mouse has selected, or null. It may be empty. */
export function selected() {
  const selection = getSelection();
  if (!selection.rangeCount || !pane.contains(selection.anchorNode)) return null;
  const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
  return trimmed({ start: offsetOf(startContainer, startOffset), end: offsetOf(endContainer, endOffset) });
}

const hasSelection = (span = selected()) => Boolean(span) && span.start < span.end;

/** The cell under the pointer, or else the nearest word on its line. */
function pointedAt({ target, clientX: x, clientY: y }) {
  if (!target.closest(".line")) return NOTHING;
  const offset = offsetOf(target, 0);
  const cells = cellsOf(lineAt(offset));
  if (target.matches(".cell")) return contentOf(cells.find((cell) => cell.start === offset));
  let [nearest, least] = [NOTHING, SLACK];
  for (const span of cells?.map(contentOf) ?? wordsOf(lineAt(offset))) {
    for (const { left, top, right, bottom } of rangeOf(span).getClientRects()) {
      const distance = Math.hypot(Math.max(left - x, x - right, 0), Math.max(top - y, y - bottom, 0));
      if (distance < least) [nearest, least] = [span, distance];
    }
  }
  return nearest;
}

export function pointing(isOn) {
  if (!pane || isOn === isPointing) return;
  isPointing = isOn;
  pane.classList.toggle("is-pointing", isOn);
  paint("cursor", []);
}

/** Call back with the span that is selected: at once for a mouse, and by a button or Enter for touch. */
export function onSelection(callback) {
  const offer = () => hasSelection() && callback(selected());
  let isOffered = false;
  pane.addEventListener("pointerdown", ({ pointerType, button }) => {
    isOffered = false;
    if (pointerType !== "mouse" || button !== 0) return;
    // A click on a selection clears it only after the button is up, and is not a new one.
    const before = JSON.stringify(selected());
    const release = () => {
      isOffered = hasSelection() && JSON.stringify(selected()) !== before;
      if (isOffered) offer();
    };
    addEventListener("pointerup", release, { once: true });
  });
  // The browser's idea of a word leaves out a minus sign, and runs on from one cell of a CSV into the next.
  pane.addEventListener("mousedown", (event) => {
    const span = event.detail === 2 ? pointedAt(event) : NOTHING;
    if (span.start === span.end) return;
    event.preventDefault();
    getSelection().removeAllRanges();
    getSelection().addRange(rangeOf(span));
  });
  pane.addEventListener("click", (event) => isPointing && !isOffered && callback(pointedAt(event)));
  pane.addEventListener("pointermove", (event) => isPointing && paint("cursor", [pointedAt(event)]));
  pane.addEventListener("pointerleave", () => isPointing && paint("cursor", []));
  pane.addEventListener("keydown", (event) => event.key === "Enter" && !event.ctrlKey && !event.metaKey && offer());
  use.addEventListener("pointerdown", (event) => event.preventDefault());
  use.addEventListener("click", offer);
  document.addEventListener("selectionchange", () => (use.hidden = !hasSelection()));
}
