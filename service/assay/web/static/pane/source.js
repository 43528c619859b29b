// The document's text, and its lines. Offsets in this folder count UTF-16 units, as JavaScript does.

export const text = document.getElementById("document-text")?.textContent ?? "";

/** The first index under `length` of which `isPast` holds, or else `length`. It must hold of all later ones. */
export function firstWhere(length, isPast) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isPast(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

// The server counts code points, and a character beyond U+FFFF is two units. These are where such characters are.
const pairs = Array.from(text.matchAll(/[\ud800-\udbff]/g), (found) => found.index);

export const toUnits = (points) => Math.min(points + firstWhere(pairs.length, (at) => pairs[at] - at >= points), text.length);
export const toPoints = (units) => units - firstWhere(pairs.length, (at) => pairs[at] >= units);

const LONGEST_LINE = 4000; // A longer one counts as several, so that no line is slow to lay out.

function endOfLine(start) {
  const most = text.slice(start, start + LONGEST_LINE);
  if (most.length < LONGEST_LINE) return start + (most.indexOf("\n") + 1 || most.length);
  return start + (most.indexOf("\n") + 1 || most.lastIndexOf(" ") + 1 || most.replace(/[\ud800-\udbff]$/, "").length);
}

const starts = [0];
while (starts.at(-1) < text.length) starts.push(endOfLine(starts.at(-1)));

export const lineCount = starts.length - 1;
/** A line's offsets, with its line break. The first line is 0. */
export const line = (number) => ({ start: starts[number], end: starts[number + 1] });
export const lineAt = (offset) => firstWhere(lineCount - 1, (number) => starts[number + 1] > offset);
export const textOf = ({ start, end }) => text.slice(start, end);
export const overlaps = (one, other) => one.start < other.end && other.start < one.end;

export function trimmed(span) {
  const start = span.end - textOf(span).trimStart().length;
  return { start, end: start + textOf(span).trim().length };
}
