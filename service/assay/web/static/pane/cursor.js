// Selecting by keyboard. The cursor is on a word, and moves by where the words stand in the view that is shown.
// So the left arrow goes left in any script, and the down arrow keeps to a table's column.

import { isInView } from "./scrolling.js";
import { line, lineAt, lineCount, textOf } from "./source.js";
import * as text from "./text.js";
import * as views from "./views.js";
import { endsOf, isRightToLeft, joined, wordsOf } from "./words.js";

const ARROWS = { ArrowLeft: [across, -1], ArrowRight: [across, 1], ArrowUp: [down, -1], ArrowDown: [down, 1] };
const KEYS = "Arrows move · Shift extends · Enter takes";
const LONGEST_SPOKEN = 200;

const [keys, spoken] = ["keys", "cursor"].map((name) => document.getElementById(`document-${name}`));
let isEnabled = false;
let ends = null; // The word where the selection started, and the one that moves.
let column = null; // How far from the document's left edge a run of ups and downs started.
let turns = Promise.resolve(); // A move may wait for a page's words, and later keys wait for it.

class Unplaced extends Error {}

function inTurn(step) {
  turns = turns.then(step).catch((error) => {
    if (error instanceof Unplaced) keys.textContent = "This page’s words didn’t load. Try again, or show the text.";
    else reportError(error);
  });
}

const middleOf = ({ place }) => place.left + place.width / 2;

/** A line's words as they stand on the screen: in rows from the top, and each row from the left. */
async function rowsOf(number) {
  const view = views.shown;
  if (!(await view.prepare(line(number)))) throw new Unplaced();
  const words = wordsOf(number).map((word) => ({ ...word, place: view.placeOf(word) }));
  const rows = [];
  for (const word of words.filter(({ place }) => place).sort((one, other) => one.place.top - other.place.top)) {
    const isLevel = rows.length && word.place.top + word.place.height / 2 < rows.at(-1)[0].place.bottom;
    if (isLevel) rows.at(-1).push(word);
    else rows.push([word]);
  }
  return rows.map((row) => row.sort((one, other) => middleOf(one) - middleOf(other)));
}

/** A word's row, its index there, and a function that gives the row after (1) or before (-1). */
async function around(word) {
  const rows = await rowsOf(lineAt(word.start));
  const isWord = (each) => each.start === word.start;
  const at = rows.findIndex((row) => row.some(isWord));
  async function beyond(step) {
    if (rows[at + step]) return rows[at + step];
    for (let number = lineAt(word.start) + step; number >= 0 && number < lineCount; number += step) {
      const row = (await rowsOf(number)).at(step > 0 ? 0 : -1);
      if (row) return row;
    }
  }
  return at < 0 ? null : { row: rows[at], index: rows[at].findIndex(isWord), beyond };
}

async function across({ row, index, beyond }, step) {
  column = null;
  if (row[index + step]) return row[index + step];
  // Past the end of a row comes the next in reading order, which is on the left in Arabic.
  const runsLeft = row.length > 1 ? row[0].start > row.at(-1).start : isRightToLeft(row[0]);
  const onward = runsLeft ? -step : step;
  return (await beyond(onward))?.toSorted((one, other) => one.start - other.start).at(onward > 0 ? 0 : -1);
}

async function down({ row, index, beyond }, step) {
  const { scrollLeft } = views.shown.pane;
  column ??= middleOf(row[index]) + scrollLeft;
  const distance = ({ place }) => Math.max(place.left + scrollLeft - column, column - place.right - scrollLeft);
  return (await beyond(step))?.reduce((best, word) => (distance(word) < distance(best) ? word : best));
}

async function firstInView() {
  const { pane, lineAtTop } = views.shown;
  const { top, bottom } = pane.getBoundingClientRect();
  for (let number = lineAtTop(); number < lineCount; number += 1) {
    const word = (await rowsOf(number)).find(([{ place }]) => place.top >= top)?.[0];
    if (word) return word.place.top < bottom ? word : null;
  }
}

function set(words) {
  ends = views.all.some(({ pane }) => pane === document.activeElement) ? words : null;
  const spans = ends ? [joined(...ends)] : [];
  if (ends && text.selected()) getSelection().removeAllRanges(); // Enter must take only one of the two.
  views.paint("cursor", spans);
  keys.textContent = KEYS;
  spoken.textContent = ends ? textOf(spans[0]).slice(-LONGEST_SPOKEN) : "";
}

/** On the words of a span if it is in view, or else on the first word that is. */
async function start(span) {
  column = null;
  if (span) await views.shown.prepare(span);
  const words = views.isVisible(span) && endsOf(span);
  const first = words ? null : await firstInView();
  set(words || (first ? [first, first] : null));
}

async function move(key, isExtending) {
  const [anchor, moving] = ends ?? [];
  const here = moving && (await around(moving));
  // After Page Down, say, the cursor comes to where the reviewer now is.
  if (!here || !isInView(views.shown.pane, here.row[here.index].place)) {
    const clicked = views.shown === text && text.selected();
    return start(clicked ? { start: clicked.start, end: Math.max(clicked.end, clicked.start + 1) } : views.target);
  }
  const [go, step] = ARROWS[key];
  // As in any editor, a plain move starts from the end of the selection that it goes towards.
  const onward = go === across && isRightToLeft(moving) ? -step : step;
  const isFromAnchor = !isExtending && (anchor.start - moving.start) * onward > 0;
  const word = (await go((isFromAnchor && (await around(anchor))) || here, step)) ?? moving;
  set([isExtending ? anchor : word, word]);
  views.scrollToSpan(word);
}

/** Give the focus to the view that is shown, with the cursor on this span. */
export function enter(span = views.target) {
  views.shown.pane.focus();
  if (isEnabled) inTurn(() => start(span));
}

/** Turn the cursor on, and call back with its span at Enter. Until then, the arrow keys scroll. */
export function onSelection(callback) {
  isEnabled = true;
  keys.textContent = KEYS;
  for (const { pane } of views.all) {
    pane.addEventListener("focus", () => pane.matches(":focus-visible") && inTurn(() => start(views.target)));
    pane.addEventListener("blur", () => set(null));
    pane.addEventListener("pointerdown", () => inTurn(() => set(null)));
    pane.addEventListener("keydown", (event) => {
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      if (event.key in ARROWS) inTurn(() => move(event.key, event.shiftKey));
      else if (event.key === "Enter") inTurn(() => ends && !event.repeat && callback(joined(...ends)));
      else return;
      event.preventDefault();
    });
  }
}
