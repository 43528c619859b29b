// The whole record as JSON, in place of the form.

import { isChecked, whenChecked } from "./checking.js";
import { firstStop, goTo } from "./current.js";
import { allSteps, onEdit, type } from "./edits.js";
import { byId, record } from "./fields.js";
import { dismiss, notify } from "./notices.js";
import { form, post } from "./work.js";

const [text, toggle] = [byId("json"), byId("json-toggle")];

const isShown = () => form.classList.contains("is-json");

function show(json) {
  form.classList.toggle("is-json", json !== null);
  toggle.textContent = json === null ? "Edit as JSON" : "Edit as a form";
  if (json !== null) text.value = json;
}

function isWellFormed(json) {
  try {
    return Boolean(JSON.parse(json));
  } catch {
    return false;
  }
}

async function open() {
  const asked = JSON.stringify(allSteps());
  const typed = allSteps().at(-1)?.json;
  const { json, trouble } = typed === undefined ? await post("json") : { json: typed };
  // What was typed in the meantime would be missing from it.
  if (asked !== JSON.stringify(allSteps())) return open();
  if (typeof json !== "string") return notify("json", trouble);
  show(json);
  text.focus();
  text.setSelectionRange(0, 0);
}

async function close() {
  await whenChecked();
  if (!isChecked() && byId("fields").inert) return text.focus(); // The line under it says why.
  show(null);
  goTo(firstStop() ?? record.querySelector(".value > [id]"));
}

toggle.addEventListener("click", () => {
  dismiss("json");
  if (isShown()) close();
  else open();
});
text.addEventListener("input", () => type("json", { json: text.value.toWellFormed() }));

// JSON that comes back after a reload, or by Undo, may be half written, and no form could show it.
onEdit(() => {
  const typed = allSteps().at(-1)?.json ?? null;
  if (isShown() ? text.value !== typed : typed !== null && !isWellFormed(typed)) show(typed);
});
