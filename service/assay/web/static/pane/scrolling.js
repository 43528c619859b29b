// What a scrolling pane has in view. Its `parts` are elements that stand one under another.

import { firstWhere } from "./source.js";

/** The index of the part at this share of the pane's height: 0 is its top edge, and 1 its bottom. */
export function partAt(pane, parts, share) {
  const { top, height } = pane.getBoundingClientRect();
  return firstWhere(parts.length - 1, (index) => parts[index].getBoundingClientRect().bottom > top + height * share);
}

/** The indexes of the parts that are in view, or nearly. */
export function partsNear(pane, parts) {
  if (pane.hidden) return [];
  const [first, last] = [partAt(pane, parts, -0.15), partAt(pane, parts, 1.15)];
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

export function isInView(pane, place) {
  const { top } = pane.getBoundingClientRect();
  return Boolean(place) && place.bottom > top && place.top < top + pane.clientHeight;
}

/** Scroll to a place on the screen, unless it is in view with a little room around it. */
export function scrollTo(pane, place) {
  const { top, left } = pane.getBoundingClientRect();
  const [width, height] = [pane.clientWidth, pane.clientHeight];
  const room = Math.min(place.height, height / 8);
  if (place.top - room < top || place.bottom + room > top + height) pane.scrollBy(0, place.top - top - height / 3);
  // As little as will do, which keeps the most of a row's first cells in view.
  const pastRight = place.right + width / 10 - left - width;
  if (place.left < left || place.right > left + width) pane.scrollBy(Math.min(pastRight, place.left - left), 0);
}
