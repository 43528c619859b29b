// The link from a record's fields to the document pane.

import { markAll, markCurrent } from "./document.js";

const spansIn = (notes) => JSON.parse(notes?.dataset.spans ?? "[]");

export function showEvidence() {
  markAll([...document.querySelectorAll("[data-spans]")].flatMap(spansIn));
}

export function showEvidenceOf(id, options) {
  markCurrent(spansIn(document.getElementById(`${id}-notes`)), options);
}
