// The page is never left before the document is stored, since a browser can't be given a chosen file back.

import { link } from "./notices.js";
import { ask } from "./server.js";

const byId = (id) => document.getElementById(id);
const form = byId("try");
const { contract, text, file } = form.elements;
let [ownText, sampleText] = ["", null];
let edition = 0; // An answer about an earlier choice of contract or sample is out of date.

function show(page, ...ids) {
  for (const id of ids) byId(id).replaceWith(page.getElementById(id));
}

function complain(words, ...more) {
  const notice = Object.assign(document.createElement("p"), { className: "notice bad", role: "alert" });
  notice.append(words, " ", ...more);
  byId("refusal").replaceChildren(notice);
}

function clearDocumentError() {
  byId("document-error").textContent = "";
  text.ariaInvalid = null;
}

function setFile(chosen) {
  if (!chosen) file.value = "";
  byId("remove").hidden = !chosen;
  clearDocumentError();
}

async function load(query) {
  const asked = (edition += 1);
  const { page, trouble } = await ask(`${form.getAttribute("action")}?${new URLSearchParams(query)}`);
  if (asked !== edition) return null;
  if (page?.getElementById("inputs")) return page;
  complain(trouble);
  return null;
}

const inputs = () => [...byId("inputs").querySelectorAll("[name]")];
const stateOf = (control) => (control.type === "checkbox" ? "checked" : "value");
const typed = new Map(); // By the input's name. Versions of a contract mostly have the same ones.

function rememberInputs() {
  for (const control of inputs()) typed.set(control.name, control[stateOf(control)]);
}

function restoreInputs() {
  for (const control of inputs()) if (typed.has(control.name)) control[stateOf(control)] = typed.get(control.name);
}

contract.addEventListener("change", async () => {
  const page = await load({ contract: contract.value });
  if (!page) return;
  rememberInputs();
  show(page, "inputs", "samples", "refusal");
  restoreInputs();
});

form.addEventListener("click", async (event) => {
  const sample = event.target.closest("#samples a");
  if (!sample) return;
  event.preventDefault();
  const page = await load(sample.search);
  if (!page) return;
  // The visitor's own text and inputs are set aside once, however many samples follow.
  if (text.value !== sampleText) {
    ownText = text.value;
    rememberInputs();
  }
  show(page, "inputs", "refusal");
  sampleText = text.value = page.getElementById("text").value;
  setFile(false);
  byId("put-back").hidden = !ownText;
});

byId("put-back").addEventListener("click", () => {
  text.value = ownText;
  restoreInputs();
  byId("put-back").hidden = true;
  text.focus();
});

text.addEventListener("input", clearDocumentError);
file.addEventListener("change", () => setFile(file.files.length > 0));
byId("remove").addEventListener("click", () => {
  setFile(false);
  file.focus();
});

async function send() {
  const asked = edition;
  const headers = { "X-Requested-With": "fetch" };
  const response = await fetch(form.getAttribute("action"), { method: "POST", body: new FormData(form), headers });
  if (response.status === 204) return location.assign(response.headers.get("Location"));
  const [body, type] = [await response.text(), response.headers.get("Content-Type") ?? ""];
  const page = type.startsWith("text/html") && new DOMParser().parseFromString(body, "text/html");
  if (page && page.getElementById("inputs")) {
    if (asked !== edition) return;
    show(page, "inputs", "refusal", "document-error");
    text.ariaInvalid = page.getElementById("text").ariaInvalid;
    return form.querySelector("[aria-invalid=true]")?.focus();
  }
  const more = response.status === 401 ? [link("Sign in", form.dataset.signIn)] : [];
  complain(type.startsWith("text/plain") ? body : `The server answered with status ${response.status}.`, ...more);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  byId("inputs").inert = true; // A refusal draws them anew, which would drop what was typed meanwhile.
  await send().catch(() => complain("No answer came from Assay. Press Extract again: it won’t be stored twice."));
  form.ariaBusy = null;
  byId("inputs").inert = false;
});

byId("remove").hidden = !file.files.length;
