// Accepting, rejecting and skipping. Whatever goes wrong, the edits stay, and the message says only what is known.

import { outline, showRefusal } from "./checking.js";
import { HELD_ELSEWHERE, keepClaim, waysOn } from "./claim.js";
import { firstStop, goTo } from "./current.js";
import { byId, record } from "./fields.js";
import { whenFilled } from "./filling.js";
import { forget, send } from "./keeping.js";
import { dismiss, notify } from "./notices.js";
import { ask, isLost } from "./server.js";
import { form, note, work } from "./work.js";

const SLOW_MS = 400;
const confirmation = byId("confirm");
const claim = keepClaim(form);

/** What is typed after a decision is sent would not be in it, so nothing can be. */
export function freeze(isFrozen) {
  form.ariaBusy = isFrozen ? "true" : null;
  record.inert = note.readOnly = isFrozen;
}

async function act(action) {
  if (form.ariaBusy) return;
  const focused = document.activeElement;
  const { seen } = byId("standing").dataset;
  freeze(true);
  dismiss("save");
  const slow = setTimeout(notify, SLOW_MS, "save", "Saving… The form is locked until Assay answers.", { bad: false });
  await whenFilled();
  if (action === "skip") await send();
  const request = () => ask(form.getAttribute("action"), { ...work(), action, seen, outline: outline() });
  const first = await request();
  // It may be the answer that was lost. The server knows a decision that it has stored, so it is safe to ask again.
  const answer = isLost(first.status) ? await request() : first;
  clearTimeout(slow);
  dismiss("save");
  if (answer.location) {
    if (action !== "skip") forget();
    claim.stop();
    return location.assign(answer.location);
  }

  freeze(false);
  focused.focus({ preventScroll: true });
  if (answer.page?.getElementById("standing")) {
    showRefusal(answer.page);
    return byId("standing").dataset.standing === "overriding" ? note.focus() : goTo(firstStop());
  }
  // The claim knows whether it can be taken over, and takes this notice down once it is held again.
  if ([401, 409].includes(answer.status) && (await claim.renew()) === HELD_ELSEWHERE) return notify("save", "Not saved.");
  dismiss("claim");
  const isUnknown = isLost(answer.status) || (isLost(first.status) && answer.status !== 409);
  const words = isUnknown
    ? `${answer.trouble} It may or may not have been saved. It is safe to ${action} again.`
    : `Not saved. ${answer.trouble}`;
  notify("save", action === "skip" ? `Not skipped. ${answer.trouble}` : words, { more: waysOn(form, answer.status) });
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const action = event.submitter?.value;
  if (action === "accept" || action === "skip") act(action);
  if (action !== "reject" || form.ariaBusy) return;
  confirmation.returnValue = "";
  confirmation.showModal();
});
confirmation.addEventListener("close", () => confirmation.returnValue && act("reject"));
