// The words that the cursor stops at. They go by spaces, so -1,204.50 and 03/04/2026 are each one.

import { line, lineAt, overlaps, textOf } from "./source.js";
import { cellsOf, contentOf } from "./tables.js";

const UNSPACED = "\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
const RUN = new RegExp(`([${UNSPACED}]+)|[^\\s，：；${UNSPACED}]+`, "gu");
const CLOSING = /(?<![.,;:!?،"”])[.,;:!?،"”]+$/;
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

export const isRightToLeft = (span) => /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/.test(textOf(span));

function* wordsIn(span) {
  for (const { 0: run, 1: isUnspaced, index } of textOf(span).matchAll(RUN)) {
    const part = (from, to) => ({ start: span.start + index + from, end: span.start + index + to });
    if (isUnspaced) {
      for (const { segment, index: from, isWordLike } of segmenter.segment(run)) {
        if (isWordLike) yield part(from, from + segment.length);
      }
      continue;
    }
    const [from, to] = [/^["“]/.test(run) ? 1 : 0, run.replace(CLOSING, "").length];
    if (from < to) yield part(from, to);
    // A full stop may be a sentence's or that of "Ltd.", so the reviewer can take it or leave it.
    if (run[to] === ".") yield part(to, to + 1);
  }
}

export function wordsOf(lineNumber) {
  const parts = cellsOf(lineNumber)?.map(contentOf) ?? [line(lineNumber)];
  return parts.flatMap((part) => [...wordsIn(part)]);
}

/** The first and the last word that a span touches, or null if it touches none. */
export function endsOf(span) {
  const lines = [lineAt(span.start), lineAt(span.end - 1)];
  const words = lines.flatMap(wordsOf).filter((word) => overlaps(word, span));
  return words.length ? [words[0], words.at(-1)] : null;
}

export const joined = (one, other) => ({ start: Math.min(one.start, other.start), end: Math.max(one.end, other.end) });
