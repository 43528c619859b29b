// The document pane: it shows evidence in the text or on the pages, and says what is selected.
// A span is `{start, end, boxes}`. Its offsets count code points here, as on the server, and UTF-16 units in pane/.

import { onKeys } from "./keys.js";
import * as cursor from "./pane/cursor.js";
import * as pages from "./pane/pages.js";
import * as paging from "./pane/paging.js";
import * as searching from "./pane/search.js";
import { toPoints, toUnits } from "./pane/source.js";
import * as text from "./pane/text.js";
import * as views from "./pane/views.js";

const footer = document.querySelector(".document > footer");
const inUnits = (spans) => spans.map(({ start, end, boxes }) => ({ start: toUnits(start), end: toUnits(end), boxes }));

/** Faintly mark the evidence of every field. */
export function markAll(spans) {
  views.paint("evidence", inUnits(spans));
}

/** Put a faint band on the lines that hold these spans. */
export function markRow(spans) {
  views.paint("band", inUnits(spans));
}

/** Highlight one field's evidence, and bring it into view. */
export function markCurrent(spans, { reveal: isRevealed = true } = {}) {
  views.paint("current", inUnits(spans));
  views.aimAt(inUnits(spans));
  if (isRevealed) reveal(spans);
}

/** Bring the first of these spans into view. */
export function reveal(spans) {
  views.reveal(inUnits(spans));
}

export function hint(words) {
  document.getElementById("document-hint").textContent = words;
}

/** Take the focus. False if the pane has it already. */
export function enter() {
  if (!text.pane || document.activeElement === views.shown.pane) return false;
  cursor.enter();
  return true;
}

/** Call back with the form fields that say what is selected: `start` and `end`, or `area` and `slack`. */
export function onSelection(callback) {
  if (!text.pane) return;
  footer.hidden = false;
  const take = ({ start, end }) => callback({ start: String(toPoints(start)), end: String(toPoints(end)) });
  for (const part of [text, cursor, searching]) part.onSelection(take);
  if (pages.pane) pages.onSelection((area, slack) => callback({ area: JSON.stringify(area), slack: String(slack) }));
}

/** While on, a plain click in the text selects the word or cell under it, as one on a page always does. */
export function pointing(isOn) {
  text.pointing(isOn);
  pages.pane?.classList.toggle("is-pointing", isOn);
}

export const { switchView, zoom } = views;

onKeys({ "Alt+F": searching.focus, "Alt+G": paging.focus });
