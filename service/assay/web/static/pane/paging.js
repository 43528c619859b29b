// The page number: it says which page is in view, and goes to the one that is typed.

import * as cursor from "./cursor.js";
import * as views from "./views.js";

const input = document.getElementById("document-page");

export function focus() {
  input?.focus();
  input?.select();
}

const showNumber = () => (input.value = views.pageInView() ?? "");

if (input) {
  views.events.addEventListener("move", () => document.activeElement !== input && showNumber());
  input.addEventListener("focus", () => input.select());
  input.addEventListener("blur", showNumber);
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (!input.reportValidity()) return;
    views.scrollToPage(input.valueAsNumber);
    cursor.enter();
  });
}
