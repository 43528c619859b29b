// The pane's two views, the text and the pages: which is shown, and where it stands.

import * as pages from "./pages.js";
import { isInView, scrollTo } from "./scrolling.js";
import * as text from "./text.js";

export const all = [text, pages].filter((view) => view.pane);
export let shown = text;
/** The span that the reviewer is concerned with: the current evidence, or a match. */
export let target = null;
/** It fires `move` when what is in view may have changed. */
export const events = new EventTarget();

const [viewButton, zoomButton] = ["view", "zoom"].map((name) => document.getElementById(`document-${name}`));
let wantsText = false;
let landing = null; // The page that was asked for. The last ones may be too short to reach the top of the pane.

function refresh() {
  shown.refresh();
  events.dispatchEvent(new Event("move"));
}

function show(view) {
  if (!pages.pane) return;
  const hadFocus = document.activeElement === shown.pane;
  shown = view;
  for (const each of all) each.pane.hidden = each !== view;
  viewButton.hidden = false;
  viewButton.textContent = view === text ? "Show the pages" : "Show the text";
  zoomButton.hidden = view === text;
  if (hadFocus) view.pane.focus();
}

/** Mark spans in both views, in place of the earlier ones of that kind. */
export function paint(kind, spans) {
  for (const view of all) view.paint(kind, spans);
}

export const isVisible = (span) => Boolean(span) && isInView(shown.pane, shown.placeOf(span));

export function scrollToSpan(span) {
  // Twice, because the text above it has only a guessed height until it is near the view.
  for (let turn = 0; turn < 2; turn += 1) {
    const place = shown.placeOf(span);
    if (place) scrollTo(shown.pane, place);
    refresh();
  }
}

export function aimAt(spans) {
  target = spans.find(pages.placeOf) ?? spans[0] ?? null;
}

/** Bring the first span into view: on its page, unless the text was asked for. */
export function reveal(spans) {
  if (!text.pane || !spans.length) return;
  aimAt(spans);
  // A mail's own words lie on no page of its attachment.
  const view = pages.placeOf(target) && !wantsText ? pages : text;
  if (view !== shown) show(view);
  scrollToSpan(target);
}

export function scrollToPage(number) {
  const { pane } = shown;
  if (shown === text) pane.scrollLeft = 0;
  for (let turn = 0; turn < 2; turn += 1) {
    pane.scrollBy(0, shown.startOfPage(number).getBoundingClientRect().top - pane.getBoundingClientRect().top);
    landing = { number, pane, top: pane.scrollTop };
    refresh();
  }
}

export function pageInView() {
  const { scrollTop, clientHeight, scrollHeight } = shown.pane;
  if (landing?.pane === shown.pane && Math.abs(landing.top - scrollTop) < 1) return landing.number;
  const isAtEnd = scrollTop + clientHeight >= scrollHeight - 1;
  return shown.pageAt(scrollTop === 0 ? 0 : isAtEnd ? 1 : 0.4);
}

/** To the other view, at the same place. */
export async function switchView() {
  if (!pages.pane) return;
  const [span, page] = [isVisible(target) && target, pageInView()];
  wantsText = shown === pages;
  show(wantsText ? text : pages);
  scrollToPage(page ?? 1);
  if (!span) return;
  if (!span.boxes) await shown.prepare(span);
  scrollToSpan(span);
}

export function zoom() {
  if (shown !== pages) return;
  const wasVisible = isVisible(target);
  zoomButton.ariaPressed = pages.zoom();
  if (wasVisible) scrollToSpan(target);
  else refresh();
}

if (pages.pane) {
  viewButton.addEventListener("click", switchView);
  zoomButton.addEventListener("click", zoom);
  show(pages.pages[0].start === 0 ? pages : text);
}
for (const { pane } of all) {
  pane.addEventListener("scroll", refresh);
  new ResizeObserver(refresh).observe(pane, { box: "border-box" });
}
