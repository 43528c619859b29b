// The search box above the document.

import * as cursor from "./cursor.js";
import { MOST_MATCHES, matchesOf } from "./matching.js";
import * as pages from "./pages.js";
import { line } from "./source.js";
import * as views from "./views.js";
import { endsOf, joined } from "./words.js";

const [input, count, previous, next, use] = ["search", "matches", "previous", "next", "use-match"].map((name) =>
  document.getElementById(`document-${name}`),
);
let matches = [];
let index = 0;
let take = null;

export function focus() {
  input?.focus();
  input?.select();
}

async function goTo(wanted) {
  index = (wanted + matches.length) % matches.length || 0;
  const match = matches[index];
  const total = `${matches.length.toLocaleString("en")}${matches.length === MOST_MATCHES ? "+" : ""}`;
  count.textContent = match ? `${(index + 1).toLocaleString("en")} of ${total}` : input.value.trim() && "No match";
  previous.hidden = next.hidden = !match;
  use.hidden = !match || !take;
  views.paint("found", match ? [match] : []);
  if (!match) return;
  await pages.prepare(match);
  if (match === matches[index]) views.reveal([match]);
}

function find() {
  // From where the reviewer is, so that one more letter doesn't go back to the top.
  const from = matches[index]?.start ?? line(views.shown.lineAtTop()).start;
  matches = matchesOf(input.value);
  views.paint("match", matches);
  goTo(Math.max(matches.findIndex((match) => match.start >= from), 0));
}

/** Whole words, so that a search for 7,400 doesn't take a part of 7,400.10. */
function takeMatch() {
  const match = matches[index];
  if (match) take?.(joined(...(endsOf(match) ?? [match, match])));
}

function leave() {
  const match = matches[index];
  input.value = "";
  find();
  if (match) cursor.enter(match);
  else input.focus();
}

/** Call back with a match when the reviewer takes it. */
export function onSelection(callback) {
  take = callback;
}

input?.addEventListener("input", find);
input?.parentElement.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  const isEnter = event.key === "Enter";
  if (event.key === "Escape" && input.value) leave();
  else if (isEnter && event.altKey) takeMatch();
  else if (isEnter && event.target === input && !event.ctrlKey && !event.metaKey) goTo(index + (event.shiftKey ? -1 : 1));
  else return;
  event.preventDefault();
  event.stopPropagation();
});
previous?.addEventListener("click", () => goTo(index - 1));
next?.addEventListener("click", () => goTo(index + 1));
use.addEventListener("click", takeMatch);
