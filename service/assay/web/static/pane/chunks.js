// The elements that hold the text. Together they hold every character once, in order, and nothing else.
// A chunk is plain text until it is needed. Then it gets an element for each line, and for each cell of a row.

import { pages } from "./pages.js";
import { firstWhere, line, lineAt, lineCount, text, textOf } from "./source.js";
import { cellsOf } from "./tables.js";

export const pane = document.getElementById("document-text");

// A small chunk is quick to lay out, but each one costs a little at every scroll.
const MOST_LINES = Math.max(16, lineCount / 1000);
const MOST_CHARACTERS = Math.max(3000, text.length / 1000);
const CHARACTERS_ACROSS = 80; // For a guess at the height of a chunk that was never in view.

const create = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });

function divide() {
  const pageOnLine = new Map(pages.map((page) => [lineAt(page.start), page.number]));
  const all = [];
  for (let number = 0, chunk; number < lineCount; number += 1) {
    const { start, end } = line(number);
    if (!chunk || pageOnLine.has(number) || chunk.lineCount >= MOST_LINES || end - chunk.start > MOST_CHARACTERS) {
      const page = pageOnLine.get(number) ?? chunk?.page;
      chunk = { start, firstLine: number, lineCount: 0, height: 0, page, startsPage: pageOnLine.has(number) };
      all.push(chunk);
    }
    chunk.end = end;
    chunk.lineCount += 1;
    chunk.height += Math.ceil((end - start) / CHARACTERS_ACROSS);
  }
  return all;
}

export const chunks = divide();
for (const chunk of chunks) {
  chunk.element = create("div", "chunk", textOf(chunk));
  chunk.element.style.containIntrinsicHeight = `auto ${chunk.height}lh`;
  if (chunk.startsPage) chunk.element.dataset.caption = `Page ${chunk.page.toLocaleString("en")} of ${pages.length.toLocaleString("en")}`;
}
export const elements = chunks.map((chunk) => chunk.element);
pane?.replaceChildren(...elements);
pane?.classList.add("is-divided");

function createLine(number) {
  const cells = cellsOf(number);
  if (cells?.[0].width === undefined) return create("div", cells ? "line is-tabular" : "line", textOf(line(number)));
  const row = create("div", "line is-tabular", "");
  for (const cell of cells) {
    row.appendChild(create("span", cell.isNumber ? "cell is-number" : "cell", textOf(cell))).style.width = cell.width;
  }
  return row;
}

export function linesOf(chunk) {
  if (!chunk.lines) {
    chunk.lines = Array.from({ length: chunk.lineCount }, (_, index) => createLine(chunk.firstLine + index));
    chunk.element.replaceChildren(...chunk.lines);
    chunk.element.classList.add("has-lines");
  }
  return chunk.lines;
}

export function elementOfLine(number) {
  const chunk = chunks[firstWhere(chunks.length, (index) => chunks[index].firstLine > number) - 1];
  return linesOf(chunk)[number - chunk.firstLine];
}

/** The text node that holds the character at this offset, and the offset of its first. */
function nodeAt(offset) {
  const number = lineAt(offset);
  const nodes = document.createTreeWalker(elementOfLine(number), NodeFilter.SHOW_TEXT);
  let { start } = line(number);
  while (start + nodes.nextNode().length <= Math.min(offset, text.length - 1)) start += nodes.currentNode.length;
  return [nodes.currentNode, start];
}

export function rangeOf({ start, end }) {
  const [[first, firstStart], [last, lastStart]] = [nodeAt(start), nodeAt(Math.max(start, end - 1))];
  const range = new Range();
  range.setStart(first, start - firstStart);
  range.setEnd(last, end - lastStart);
  return range;
}

/** The offset of a point of the page, such as a selection's end. One outside the text counts as at its edge. */
export function offsetOf(node, offset) {
  if (node === pane) return chunks[offset]?.start ?? text.length;
  const chunk = chunks.find(({ element }) => element.contains(node));
  const before = new Range();
  before.selectNodeContents(chunk?.element ?? pane);
  if (!chunk) return before.comparePoint(node, offset) < 0 ? 0 : text.length;
  before.setEnd(node, offset);
  return chunk.start + before.toString().length;
}
