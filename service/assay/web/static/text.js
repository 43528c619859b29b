// The document as text. Offsets count code points, as on the server.

export const pane = document.getElementById("document-text");
const use = document.getElementById("document-use");
pane?.normalize(); // The parser cuts long text into several nodes.
const text = pane?.firstChild;

// JavaScript counts a character beyond U+FFFF as two. These are the offsets of such characters.
const wide = [...(text?.data ?? "").matchAll(/[\u{10000}-\u{10FFFF}]/gu)].map((found, before) => found.index - before);

function position(offset) {
  let [low, high] = [0, wide.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (wide[middle] < offset) low = middle + 1;
    else high = middle;
  }
  return Math.min(offset + low, text.length);
}

/** Highlight spans as `evidence` or `current`. */
export function paint(kind, spans) {
  const highlight = Object.assign(new Highlight(), { priority: kind === "current" ? 1 : 0 });
  for (const { start, end } of spans) {
    const range = new Range();
    range.setStart(text, position(start));
    range.setEnd(text, position(end));
    highlight.add(range);
  }
  CSS.highlights.set(kind, highlight);
  return [...highlight];
}

function selected() {
  const selection = getSelection();
  if (!selection.rangeCount || !pane.contains(selection.anchorNode)) return "";
  // A drag or a triple click can run on past the end of the pane.
  const range = selection.getRangeAt(0);
  const start = range.startContainer === text ? range.startOffset : 0;
  return text.data.slice(start, range.endContainer === text ? range.endOffset : text.length).trim();
}

/** Call back with what is selected: at once for a mouse, and by a button or Enter for touch and caret browsing. */
export function onSelection(callback) {
  const offer = () => selected() && callback(selected());
  pane.addEventListener("pointerdown", ({ pointerType, button }) => {
    if (pointerType !== "mouse" || button !== 0) return;
    // A click on a selection clears it only after the button is up, and is not a new one.
    const before = selected();
    addEventListener("pointerup", () => selected() !== before && offer(), { once: true });
  });
  pane.addEventListener("keydown", (event) => event.key === "Enter" && !event.ctrlKey && !event.metaKey && offer());
  use.addEventListener("pointerdown", (event) => event.preventDefault());
  use.addEventListener("click", offer);
  document.addEventListener("selectionchange", () => (use.hidden = !selected()));
}
