// Reporting a record as wrong. The page stays until the report is stored, so that a refusal loses no words.

import { link } from "./notices.js";
import { ask, isLost } from "./server.js";

const form = document.getElementById("report");

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const { location: next, status, trouble } = await ask(form.getAttribute("action"), Object.fromEntries(new FormData(form)));
  if (next) return location.assign(next);
  form.ariaBusy = null;
  const notice = Object.assign(document.createElement("p"), { className: "notice bad" });
  notice.append(isLost(status) ? `${trouble} It may or may not have been reported. It is safe to report again.` : `Not reported. ${trouble}`);
  if (status === 401) notice.append(" ", link("Sign in", form.dataset.signIn));
  form.querySelector("[role=alert]").replaceChildren(notice);
});
