// The review page: moving through the fields, filling them from the document, and deciding.

import { keepClaim, waysOn } from "./claim.js";
import * as pane from "./document.js";
import { controls, fields, forget, form, isDoubted, isUnsure, keep, kept, post, redraw } from "./draft.js";
import { showEvidence, showEvidenceOf } from "./evidence.js";
import { onKeys } from "./keys.js";
import { button, dismiss, notify } from "./notices.js";
import { ask } from "./server.js";

const PAUSE_MS = 350;
const byId = (id) => document.getElementById(id);
const [note, confirmation] = [byId("note"), byId("confirm")];
const stopClaiming = keepClaim(form);

let currentId = null; // The field that a selection fills. It stays so while the focus is in the document.
let edition = 0; // An answer to an earlier edition of the form is out of date.
let pause;
let filling = Promise.resolve(); // Selections are read in turn, and a decision waits for them.

function show(page, options) {
  redraw(page, options);
  showEvidence();
  if (byId(currentId)) choose(byId(currentId), { reveal: document.activeElement.id === currentId });
}

function choose(control, options) {
  currentId = control.id;
  form.querySelector(".is-current")?.classList.remove("is-current");
  control.closest(".field").classList.add("is-current");
  showEvidenceOf(control.id, options);
  pane.hint(`Select text to fill “${control.labels[0].textContent}”`);
}

function goTo(element) {
  const target = element?.matches(".group") ? (element.querySelector(".value [name], .add button") ?? element) : element;
  target?.focus();
  if (target instanceof HTMLInputElement) target.select();
}

const doubtful = () => [...form.querySelectorAll(".value [id][name], .group")].filter((each) => isDoubted(each) || isUnsure(each));

function stepThroughDoubts(step) {
  const all = doubtful();
  const here = all.findLastIndex((each) => each.contains(document.activeElement));
  goTo(all.at(here < 0 && step < 0 ? -1 : (here + step) % all.length));
}

function edited(wait = PAUSE_MS) {
  edition += 1;
  keep();
  clearTimeout(pause);
  pause = setTimeout(check, wait);
}

async function check() {
  const asked = edition;
  const { page } = await post("check");
  if (asked === edition && page?.getElementById("draft")) show(page);
}

function fill(id, text) {
  dismiss("selection");
  byId(id).value = text;
  edited(0);
}

async function fillFromSelection(id, selection) {
  if (!byId(id) || byId("draft").inert) return;
  const { json: readings, trouble } = await ask(`${location.pathname}/readings`, { ...fields(), field: id, ...selection });
  if (!byId(id)) return;
  const label = byId(id).labels[0].textContent;
  if (!readings) notify("selection", trouble);
  else if (readings.length === 1) fill(id, readings[0]);
  else if (!readings.length) notify("selection", `What you selected holds no value for “${label}”.`);
  else {
    const more = readings.map((text) => button(text, () => fill(id, text)));
    notify("selection", `Which is meant for “${label}”?`, { bad: false, more });
  }
}

/** Send the form with one of its buttons' actions. Whatever goes wrong, the edits stay. */
async function act(action) {
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  await filling;
  const isDecision = action === "accept" || action === "reject";
  const focused = document.activeElement;
  let asked, answer;
  // The answer replaces the form, so it is asked for again if it lacks what was typed meanwhile.
  do {
    clearTimeout(pause);
    asked = edition += 1;
    answer = await post(action);
  } while (!isDecision && answer.page && asked !== edition);
  if (answer.location) {
    if (action !== "skip") forget();
    stopClaiming();
    return location.assign(answer.location);
  }
  form.ariaBusy = null;
  const page = answer.page?.getElementById("draft") && answer.page;
  const trouble = page ? page.getElementById("trouble")?.textContent : answer.trouble;
  dismiss("save");
  if (trouble) {
    dismiss("claim");
    notify("save", `${isDecision ? "Not saved. " : ""}${trouble} Your edits are kept.`, { more: waysOn(form, answer.status) });
  }
  if (!page || asked !== edition) return;
  const hasMovedOn = !isDecision && document.activeElement !== focused;
  show(page, { whole: !isDecision });
  if (!isDecision) keep();
  if (trouble || hasMovedOn) return;
  if (isDecision && byId("standing").dataset.standing === "overriding") note.focus();
  else goTo(byId(!isDecision && byId("draft").dataset.focus) ?? firstToLookAt());
}

const firstToLookAt = () => doubtful().find(isDoubted) ?? doubtful()[0] ?? controls()[0] ?? note;

const discard = () =>
  button("Discard them", () => {
    forget();
    location.reload();
  });

async function resume(edits) {
  // Until the edits are shown, nothing may be typed over them or decided without them.
  form.ariaBusy = "true";
  byId("draft").inert = note.readOnly = true;
  note.value = edits.note;
  clearTimeout(pause);
  edition += 1;
  const { page, trouble } = await post("check", { ...edits, csrf: form.elements.csrf.value });
  if (!page?.getElementById("draft")) {
    const again = button("Try again", () => location.reload());
    return notify("draft", `${trouble} Your unsaved edits are kept.`, { more: [again, discard()] });
  }
  form.ariaBusy = null;
  note.readOnly = false;
  show(page, { whole: true });
  keep();
  goTo(firstToLookAt());
  notify("draft", "Your unsaved edits are back.", { bad: false, more: [discard()] });
}

/** Edits to an earlier state of the record would undo another reviewer's work, so they are only offered. */
function offer(edits) {
  const more = [button("Bring them back", () => resume(edits)), discard()];
  notify("draft", "The record has changed since your unsaved edits.", { bad: false, more });
}

function nextField({ target }) {
  if (target.matches("[data-key]")) return target.nextElementSibling.click();
  if (!target.matches("#draft :is(input, select)")) return false;
  goTo(controls()[controls().indexOf(target) + 1] ?? note);
}

form.addEventListener("focusin", ({ target }) => target.matches(".value [id][name]") && choose(target));
form.addEventListener("input", ({ target }) => {
  if (target === note || target.matches("[data-key]")) keep();
  else edited(target instanceof HTMLSelectElement ? 0 : PAUSE_MS);
});
form.addEventListener("click", (event) => {
  const { for: id, fill: text } = event.target.dataset;
  if (id) fill(id, text);
  const about = event.target.closest(".about a");
  if (about) event.preventDefault();
  if (id || about) goTo(byId(id ?? about.hash.slice(1)));
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.submitter.value !== "reject") return act(event.submitter.value);
  confirmation.returnValue = "";
  confirmation.showModal();
});
confirmation.addEventListener("close", () => confirmation.returnValue && act("reject"));
// Back and Forward can bring the page out of the browser's cache as it was left: decided, and busy.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

pane.onSelection((selection) => {
  const id = currentId;
  filling = filling.then(() => fillFromSelection(id, selection));
});
onKeys({
  "Ctrl+Enter": () => byId("accept").click(),
  "Alt+S": () => byId("skip").click(),
  "Alt+R": () => byId("reject").click(),
  "Alt+N": () => note.focus(),
  "Alt+J": () => stepThroughDoubts(1),
  "Alt+K": () => stepThroughDoubts(-1),
  "Alt+U": () => form.querySelector(`[data-for="${currentId}"]`)?.click(),
  "Alt+O": () => void (pane.enter() || goTo(byId(currentId))),
  "Alt+T": pane.switchView,
  "Alt+Z": pane.zoom,
  Enter: nextField,
});

showEvidence();
goTo(firstToLookAt());
if (kept()) (kept().basis === form.elements.basis.value ? resume : offer)(kept());
