// The record's form. The server checks and redraws it; this keeps what is being typed, and the focus.

import { ask } from "./server.js";

export const form = document.getElementById("review");
const STORED = `assay-draft ${location.pathname}`;

export const fields = () => Object.fromEntries(new FormData(form));
export const controls = (root = document) => [...root.querySelectorAll("#draft :is(.value [id][name], #record)")];
export const post = (action, given = fields()) => ask(form.getAttribute("action"), { ...given, action });

const names = (root) => controls(root).map((each) => each.name).join();

/** Show the server's answer. Unless `whole` or the fields differ, only what is said about them is replaced. */
export function redraw(page, { whole = false } = {}) {
  if (whole || names(page) !== names(document)) {
    const old = document.getElementById("draft");
    const { id, selectionStart, selectionEnd } = document.activeElement;
    const { scrollTop } = old;
    old.replaceWith(page.getElementById("draft"));
    document.getElementById("draft").scrollTop = scrollTop;
    document.getElementById(id)?.focus({ preventScroll: true });
    document.getElementById(id)?.setSelectionRange?.(selectionStart, selectionEnd);
  }
  for (const part of page.querySelectorAll("[data-live]")) {
    const shown = document.getElementById(part.id);
    if (shown && !shown.isEqualNode(part)) shown.replaceWith(part);
  }
  for (const control of controls()) control.ariaInvalid = isDoubted(control) ? "true" : null;
}

const isMarked = (element, mark) => document.getElementById(`${element.id}-notes`)?.hasAttribute(mark);
export const isDoubted = (element) => isMarked(element, "data-doubted");
export const isUnsure = (element) => isMarked(element, "data-unsure");

// The tab keeps unsaved edits through a reload or a new sign-in, and forgets them when it closes.
export function keep() {
  const { csrf, seen, ...edits } = fields();
  try {
    sessionStorage.setItem(STORED, JSON.stringify(edits));
  } catch {
    // Too large to store. The edits are still in the form.
  }
}

export const kept = () => JSON.parse(sessionStorage.getItem(STORED));
export const forget = () => sessionStorage.removeItem(STORED);
