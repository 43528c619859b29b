// What the checks say of each field: its doubts, and the values that are offered in its place.

import { byId, columnOf, isCell, record } from "./fields.js";

let remarks = new Map();

/** Take in the page's `#remarks`, and mark the fields that they are about. */
export function readRemarks() {
  remarks = new Map();
  for (const remark of byId("remarks").content.children) {
    for (const address of remark.dataset.about.split(" ")) remarks.set(address, [...(remarks.get(address) ?? []), remark]);
  }
  const isDoubted = ({ id }) => remarks.get(id)?.some((remark) => remark.matches(".why")) ?? false;
  for (const element of [...record.querySelectorAll(".is-doubted"), ...[...remarks.keys()].map(byId)]) {
    element?.classList.toggle("is-doubted", isDoubted(element));
    const control = element?.matches(".value > :not(.fixed)") ? element : element?.querySelector(":scope > .editor");
    if (control) control.ariaInvalid = isDoubted(element) ? "true" : null;
  }
}

/** Those on a cell include the ones on its row and its column. */
export function remarksOn(element) {
  const addresses = isCell(element) ? [element.id, element.parentElement.id, columnOf(element).id] : [element.id];
  return [...new Set(addresses.flatMap((address) => remarks.get(address) ?? []))];
}
