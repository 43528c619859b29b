// Which lines of the text are a table's rows, and how wide its columns are. This decides only how they look.

import { line, lineCount, text, textOf, trimmed } from "./source.js";

// A pattern's group is the delimiter. What else it matches is passed over: a quoted cell, or an amount such as 1,204.50.
const TAB = { pattern: /(\t)/g, fewestCells: 2, fewestRows: 1 };
const BAR = { pattern: /(\|)/g, fewestCells: 3, fewestRows: 2 };
const SEMICOLON = { pattern: /"[^"]*"|(;)(?! )/g, fewestCells: 2, fewestRows: 3 };
const COMMA = { pattern: /"[^"]*"|(?<![^\s(-])[^\w,]?\d{1,3}(?:[.,]\d{2,3})+(?![^\s)])|(,)(?! )/g, fewestCells: 2, fewestRows: 3 };
// Spaces have aligned these already. Two after punctuation are no gap.
const GAP = { pattern: /(?<=\S)( {3,}|(?<![.,;!?]) {2})(?=\S)/g, fewestCells: 2, fewestRows: 2 };

const MOST_LINES_BETWEEN_ROWS = 8; // A note, or the foot of one page and the head of the next.
const LONGEST_PHRASE = 100; // A line with more between two commas or gaps is prose, unless it is in a table already.
// In characters. A cell that is longer than its column wraps within it.
const [NARROWEST_WRAPPED, WIDEST_COLUMN, GUTTER] = [28, 60, 2];
const ROWS_THAT_TELL_NUMBERS = 20;
const DOUBLE_WIDTH = /[\u1100-\u115f\u2e80-\ud7a3\uf900-\ufaff\uff00-\uff60]/g;
const NUMBER = /^\P{L}*\d\P{L}*$/u;

/** Each cell keeps the delimiter after it, so together they are the row. */
function split(row, { pattern }) {
  const cells = [];
  let start = 0;
  for (let found; (found = pattern.exec(row)); ) {
    if (found[1]) cells.push(row.slice(start, (start = pattern.lastIndex)));
  }
  cells.push(row.slice(start));
  return cells;
}

const isProse = (cells) => cells.some((cell) => cell.trim().length > LONGEST_PHRASE || cell.includes("。"));

function fits(table, row, cells, isNext) {
  // A rule of dashes has no gaps.
  if (table.delimiter === GAP) return (cells.length > 1 && !isProse(cells)) || (isNext && /^\s*[-=_+─]{3}/.test(row));
  const [fewer, more] = [Math.min(cells.length, table.columns.length), Math.max(cells.length, table.columns.length)];
  // A sheet's rows may leave out the empty cells at their ends.
  return fewer === more || (table.delimiter === TAB && isNext && fewer > 1 && 2 * fewer >= more);
}

function addRow(table, number, cells) {
  table.rowCount += 1;
  // Lines of one form may be chance, unless several stand together, with at most one line between them.
  table.rowsTogether = number - table.lastLine <= 2 ? table.rowsTogether + 1 : 1;
  table.isSure ||= table.rowsTogether >= table.delimiter.fewestRows;
  table.lastLine = number;
  if (table.delimiter === GAP) return;
  cells.forEach((cell, index) => {
    const column = (table.columns[index] ??= { width: 0, leadOfNumbers: 0 });
    const width = cell.length + (cell.match(DOUBLE_WIDTH)?.length ?? 0) - (/[\t\n]$/.test(cell) ? 1 : 0);
    column.width = Math.min(Math.max(column.width, width), WIDEST_COLUMN);
    if (table.rowCount > ROWS_THAT_TELL_NUMBERS) return;
    if (NUMBER.test(cell)) column.leadOfNumbers += 1;
    else if (/\p{L}/u.test(cell)) column.leadOfNumbers -= 1;
  });
}

/** The table that a line goes on with, or the one that it may start. */
function tableFor(number, open) {
  const row = textOf(line(number));
  const hasTab = row.includes("\t");
  for (const table of open) {
    if (hasTab !== (table.delimiter === TAB)) continue;
    const cells = split(row, table.delimiter);
    if (fits(table, row, cells, table.lastLine === number - 1)) return [table, cells];
  }
  // A tab that only indents a line starts no table.
  const start = row.trimStart();
  const delimiter = [TAB, BAR, GAP, SEMICOLON, COMMA].find((each) => split(start, each).length >= each.fewestCells);
  const cells = delimiter && split(row, delimiter);
  if (!cells || (delimiter !== TAB && isProse(cells))) return [];
  return [{ delimiter, columns: [], rowCount: 0, rowsTogether: 0, isSure: false }, cells];
}

const tables = new Array(lineCount);
for (let number = 0, open = []; number < lineCount; number += 1) {
  const [table, cells] = tableFor(number, open);
  if (table) addRow((tables[number] = table), number, cells);
  open = open.filter((each) => number - each.lastLine <= MOST_LINES_BETWEEN_ROWS);
  if (table?.rowCount === 1) open.unshift(table);
}

/** Each column's width, in CSS. The wide ones give way so that the table fits the pane, as far as they can. */
function widthsOf({ columns }) {
  const sum = (widths) => widths.reduce((total, width) => total + width, 0);
  const whole = sum(columns.map(({ width }) => width + GUTTER));
  const spare = sum(columns.map(({ width }) => Math.max(width - NARROWEST_WRAPPED, 0)));
  return columns.map(({ width }) => {
    if (width <= NARROWEST_WRAPPED) return `${width}.1ch`; // A tenth more, or rounding would wrap the longest cell.
    const share = (width - NARROWEST_WRAPPED) / spare;
    return `clamp(${NARROWEST_WRAPPED}ch, ${width}.1ch - ${share} * (${whole + 1}ch + 2 * var(--inset) - 100cqi), ${width}.1ch)`;
  });
}

/** A line's cells, with their delimiters, or null if it is no row. Each has a `width` unless spaces align it. */
export function cellsOf(number) {
  const table = tables[number];
  if (!table?.isSure) return null;
  table.widths ??= widthsOf(table);
  let { start } = line(number);
  return split(textOf(line(number)), table.delimiter).map((cell, index, { length }) => ({
    start,
    end: (start += cell.length),
    isDelimited: index < length - 1,
    width: table.widths[index],
    isNumber: table.columns[index]?.leadOfNumbers > 0,
  }));
}

/** What a cell states, without its delimiter and quotes. */
export function contentOf(cell) {
  const { start, end } = trimmed({ start: cell.start, end: cell.isDelimited ? cell.end - 1 : cell.end });
  return end - start > 1 && text[start] === '"' && text[end - 1] === '"' ? { start: start + 1, end: end - 1 } : { start, end };
}
