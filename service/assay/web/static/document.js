// The document pane: it shows evidence in the text or on the pages, and says what is selected.

import * as pages from "./pages.js";
import * as text from "./text.js";

const views = [text, pages].filter((view) => view.pane);
const [viewButton, zoomButton] = ["view", "zoom"].map((name) => document.getElementById(`document-${name}`));

let shown = text;
let wantsText = false;
let current = new Map(); // In each view, the first mark of the current evidence.

function show(view) {
  if (!pages.pane) return;
  const hadFocus = document.activeElement === shown.pane;
  shown = view;
  for (const each of views) each.pane.hidden = each !== view;
  viewButton.hidden = false;
  viewButton.textContent = view === text ? "Show the pages" : "Show the text";
  zoomButton.hidden = view === text;
  if (hadFocus) view.pane.focus();
}

function scrollToCurrent() {
  if (!current.get(shown)) return;
  const [place, frame] = [current.get(shown), shown.pane].map((each) => each.getBoundingClientRect());
  if (place.top < frame.top || place.bottom > frame.bottom) shown.pane.scrollBy(0, place.top - frame.top - frame.height / 3);
  if (place.left < frame.left || place.right > frame.right) shown.pane.scrollBy(place.left - frame.left - frame.width / 5, 0);
}

/** Faintly mark the evidence of every field. */
export function markAll(spans) {
  for (const view of views) view.paint("evidence", spans);
}

/** Highlight one field's evidence, and bring it into view. */
export function markCurrent(spans, { reveal = true } = {}) {
  current = new Map(views.map((view) => [view, view.paint("current", spans)[0]]));
  if (!reveal || !spans.length) return;
  // A mail's own words lie on no page of its attachment.
  show(current.get(pages) && !wantsText ? pages : text);
  scrollToCurrent();
}

export function switchView() {
  wantsText = shown === pages;
  show(wantsText ? text : pages);
  scrollToCurrent();
}

export function zoom() {
  if (shown !== pages) return;
  zoomButton.ariaPressed = pages.zoom();
  scrollToCurrent();
}

export function hint(words) {
  document.getElementById("document-hint").textContent = words;
}

/** Take the focus. False if the pane has it already. */
export function enter() {
  if (!shown.pane || document.activeElement === shown.pane) return false;
  shown.pane.focus();
  return true;
}

/** Call back with the form fields that say what is selected. */
export function onSelection(callback) {
  if (text.pane) text.onSelection((selection) => callback({ selection }));
  if (pages.pane) pages.onSelection((area) => callback({ area: JSON.stringify(area) }));
}

if (pages.pane) {
  viewButton.addEventListener("click", switchView);
  zoomButton.addEventListener("click", zoom);
  show(pages.comeFirst ? pages : text);
}
