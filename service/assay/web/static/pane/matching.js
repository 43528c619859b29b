// Finding words in the text, whatever their case and accents, and whatever white space is between them.

import { firstWhere, text } from "./source.js";

export const MOST_MATCHES = 10_000;

const NOT_ASCII = /[^\0-\x7f]/gu;
// Accents, Hebrew and Arabic vowel points, and what is invisible. The vowel signs of Indic scripts are letters.
const IGNORED = /[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u0655\ufe00-\ufe0f\p{Cf}]/gu;
// Unicode doesn't take these apart.
const PLAIN = { ø: "o", ł: "l", đ: "d", æ: "ae", œ: "oe", "‘": "'", "’": "'", "“": '"', "”": '"', "‐": "-", "–": "-", "−": "-" };
const folds = new Map();

function foldCharacter(character) {
  if (!folds.has(character)) {
    const bare = character.normalize("NFKD").replace(IGNORED, "").normalize("NFC").toUpperCase().toLowerCase();
    folds.set(character, PLAIN[bare] ?? bare);
  }
  return folds.get(character);
}

/** The folded text, and where its offsets part from the original's: after each character that changed length. */
function fold(original) {
  const [ends, shifts] = [[], []];
  let shift = 0;
  const folded = original.replace(NOT_ASCII, (character, offset) => {
    const plain = foldCharacter(character);
    if (plain.length !== character.length) {
      ends.push(offset - shift + plain.length);
      shifts.push((shift += character.length - plain.length));
    }
    return plain;
  });
  const toOriginal = (offset) => offset + (shifts[firstWhere(ends.length, (index) => ends[index] > offset) - 1] ?? 0);
  return { folded: folded.toLowerCase(), toOriginal };
}

let searched; // Made at the first search.

/** The spans that match, in order. */
export function matchesOf(query) {
  const words = fold(query).folded.match(/\S+/g);
  if (!words) return [];
  const { folded, toOriginal } = (searched ??= fold(text));
  const pattern = new RegExp(words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("\\s+"), "g");
  const matches = [];
  for (const found of folded.matchAll(pattern)) {
    // A match may start or end within what one character became, such as the ss of ß.
    const [first, end] = [toOriginal(found.index), toOriginal(found.index + found[0].length)];
    const start = Math.min(first, end - 1);
    if (matches.push({ start, end: Math.min(end, text.length) }) === MOST_MATCHES) break;
  }
  return matches;
}
