// The document as pictures of its pages. A box's edges are fractions of its page.

import { ask } from "../server.js";
import { partAt, partsNear } from "./scrolling.js";
import { firstWhere, lineAt, overlaps, toUnits } from "./source.js";
import { isRightToLeft } from "./words.js";

export const pane = document.getElementById("document-pages");
/** How many pixels a click may be off a word. */
export const SLACK = 10;
const JITTER = 4; // A press that moves fewer pixels is a click.

const figures = [...(pane?.children ?? [])];
export const pages = figures.map((figure, index) => ({
  number: index + 1,
  start: toUnits(Number(figure.dataset.start)),
  end: toUnits(Number(figure.dataset.end)),
  figure,
  sheet: figure.querySelector(".sheet"),
}));
for (const { figure, sheet } of pages) sheet.style.aspectRatio = figure.dataset.aspect;

const marks = new Map(); // The spans of each kind. They are drawn only on the pages that are near the view.
let near = [];
let isLoading = false;

// The server draws each page afresh. One at a time, a long scroll neither swamps it nor holds up a save.
async function loadPictures() {
  if (isLoading) return;
  isLoading = true;
  for (let page; (page = near.find((each) => !each.picture)); ) {
    page.picture = Object.assign(new Image(), { src: page.figure.dataset.image, alt: "" });
    await page.picture.decode().then(
      () => page.sheet.append(page.picture),
      () => page.figure.querySelector("figcaption").append(" can’t be shown. Reload, or read its text."),
    );
  }
  isLoading = false;
}

async function fetchWords(page) {
  const { json } = await ask(`${page.figure.dataset.image}/words`);
  page.asked = null; // After a failure, the next need asks again.
  if (!json) return;
  page.words = json.map((word) => ({ ...word, start: toUnits(word.start), end: toUnits(word.end) }));
  if (near.includes(page)) drawAll(page);
}

const loadWords = (page) => page.words ?? (page.asked ??= fetchWords(page));

function pagesOf({ start, end }) {
  const first = firstWhere(pages.length, (index) => pages[index].end > start);
  return pages.slice(first, firstWhere(pages.length, (index) => pages[index].start >= end));
}

/** A span that comes without boxes has no place until this is done. False if the server didn't answer. */
export async function prepare(span) {
  await Promise.all(pagesOf(span).map(loadWords));
  return pagesOf(span).every((page) => page.words);
}

/** A whole line of Chinese may be one word of the page, so a part of a word gets its share of the width. */
function partOf(word, { start, end }) {
  if (isRightToLeft(word)) return word;
  const edge = (offset) => word.left + ((word.right - word.left) * (offset - word.start)) / (word.end - word.start);
  return { ...word, left: edge(Math.max(start, word.start)), right: edge(Math.min(end, word.end)) };
}

/** One for each cell or line that the span touches. */
function boxesOn(page, span) {
  if (span.boxes) return span.boxes.filter((box) => box.page === page.number);
  if (!overlaps(page, span)) return [];
  loadWords(page);
  const words = page.words ?? [];
  const first = firstWhere(words.length, (index) => words[index].end > span.start);
  const touched = words.slice(first, firstWhere(words.length, (index) => words[index].start >= span.end));
  const cells = Map.groupBy(touched.map((word) => partOf(word, span)), (word) => word.cell);
  return [...cells.values()].map((cell) => {
    const edges = (side) => cell.map((word) => word[side]);
    const [left, top] = [Math.min(...edges("left")), Math.min(...edges("top"))];
    return { left, top, right: Math.max(...edges("right")), bottom: Math.max(...edges("bottom")) };
  });
}

function draw({ sheet }, kind, boxes) {
  for (const earlier of sheet.querySelectorAll(`.${kind}`)) earlier.remove();
  for (const box of boxes) {
    const { left, top, right, bottom } = kind === "band" ? { ...box, left: 0, right: 1 } : box;
    const mark = Object.assign(document.createElement("div"), { className: `box ${kind}` });
    mark.style.inset = [top, 1 - right, 1 - bottom, left].map((edge) => `${edge * 100}%`).join(" ");
    sheet.append(mark);
  }
}

const drawMarks = (page, kind) => draw(page, kind, marks.get(kind).flatMap((span) => boxesOn(page, span)));
const drawAll = (page) => marks.forEach((_, kind) => drawMarks(page, kind));

export function paint(kind, spans) {
  marks.set(kind, spans);
  for (const page of near) drawMarks(page, kind);
}

/** Catch up with what is now in view. */
export function refresh() {
  const before = near;
  near = partsNear(pane, figures).map((index) => pages[index]);
  for (const page of before) if (!near.includes(page)) marks.forEach((_, kind) => draw(page, kind, []));
  for (const page of near) if (!before.includes(page)) drawAll(page);
  // Later, since opening the page may go straight on to some evidence.
  queueMicrotask(loadPictures);
}

/** Where a span starts on the screen, or null if it is on no page. */
export function placeOf(span) {
  // A page with no text has no offsets to be found by.
  for (const page of span.boxes ? span.boxes.map((box) => pages[box.page - 1]) : pagesOf(span)) {
    const [box] = boxesOn(page, span);
    if (!box) continue;
    const { x, y, width, height } = page.sheet.getBoundingClientRect();
    return new DOMRect(x + box.left * width, y + box.top * height, (box.right - box.left) * width, (box.bottom - box.top) * height);
  }
  return null;
}

export const pageAt = (share) => partAt(pane, figures, share) + 1;
export const startOfPage = (number) => figures[number - 1];
/** A line that is not below the first one in view. */
export const lineAtTop = () => lineAt(pages[pageAt(0) - 1].start);

/** In or out, keeping the place. True if it is now in. */
export function zoom() {
  const place = pane.scrollTop / pane.scrollHeight;
  const isZoomed = pane.classList.toggle("is-zoomed");
  pane.scrollTop = place * pane.scrollHeight;
  return isZoomed;
}

/** Call back with the area that was dragged over, or the point that was clicked and its slack. A swipe only scrolls. */
export function onSelection(callback) {
  pane.classList.add("is-selectable");
  pane.addEventListener("pointerdown", (down) => {
    const page = pages.find(({ sheet }) => sheet === down.target);
    if (!page || down.button !== 0) return;
    const { sheet } = page;
    const pointOf = ({ clientX, clientY }) => {
      const { left, top, width, height } = sheet.getBoundingClientRect();
      return [(clientX - left) / width, (clientY - top) / height];
    };
    const [x, y] = pointOf(down);
    const areaTo = (event) => {
      const [toX, toY] = pointOf(event);
      const [left, right, top, bottom] = [Math.min(x, toX), Math.max(x, toX), Math.min(y, toY), Math.max(y, toY)];
      return { page: page.number, left, top, right, bottom };
    };
    const drag = new AbortController();
    const on = (type, listener) => sheet.addEventListener(type, listener, { signal: drag.signal });
    on("pointermove", (event) => draw(page, "drawn", [areaTo(event)]));
    on("pointerup", (up) => {
      const { left, top, right, bottom } = areaTo(up);
      const isClick = Math.hypot((right - left) * sheet.clientWidth, (bottom - top) * sheet.clientHeight) < JITTER;
      if (isClick) callback({ page: page.number, left: x, top: y, right: x, bottom: y }, SLACK / sheet.clientWidth);
      else callback(areaTo(up), 0);
    });
    on("lostpointercapture", () => {
      drag.abort();
      draw(page, "drawn", []);
    });
    sheet.setPointerCapture(down.pointerId);
  });
}
