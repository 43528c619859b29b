// Keeping the claim while someone is at the page, giving it up when they leave, and saying when it is lost.

import { button, dismiss, link, notify } from "./notices.js";
import { ask, isLost } from "./server.js";

const RENEW_MS = 30_000;
const IDLE_MS = 600_000;
export const HELD_ELSEWHERE = 423; // Under the same key, in another browser.

let takeOver = null; // A function, for as long as the claim is held elsewhere.

/** `stop` is for when the extraction has been decided or skipped. `renew` gives the answer's status. */
export function keepClaim(form) {
  const here = location.pathname;
  const sender = () => ({ csrf: form.elements.csrf.value, person: form.elements.person.value });
  // The tabs of one browser share a claim, so one that leaves tells the others to renew it.
  const tabs = new BroadcastChannel(`assay-claim ${here}`);
  let activeAt = Date.now();
  let stopped = false;
  let asked = 0;
  let until = null;
  let wasRefused = false;
  const isIdle = () => Date.now() - activeAt > IDLE_MS;

  async function renew(more = {}) {
    if (stopped) return;
    const turn = (asked += 1);
    const { status, json, trouble } = await ask(`${here}/claim`, { ...sender(), ...more });
    if (stopped || turn !== asked) return status;
    takeOver = status === HELD_ELSEWHERE ? () => renew({ take_over: "" }) : null;
    if (status === 200 && json) {
      until = json.until;
      for (const topic of wasRefused ? ["claim", "save"] : ["claim"]) dismiss(topic);
      wasRefused = false;
      return status;
    }
    const words = isLost(status) ? `${trouble} Until it answers, someone else may claim this extraction.` : trouble;
    wasRefused ||= !isLost(status);
    notify("claim", words, { more: waysOn(form, status) });
    return status;
  }

  function wake() {
    const wasIdle = isIdle();
    activeAt = Date.now();
    if (wasIdle) renew();
  }

  function leave() {
    if (stopped || until === null) return;
    navigator.sendBeacon(`${here}/release`, new URLSearchParams({ ...sender(), until }));
    tabs.postMessage("left");
  }

  for (const event of ["keydown", "pointerdown", "wheel"]) addEventListener(event, wake, { passive: true });
  document.addEventListener("visibilitychange", () => document.hidden || renew());
  for (const event of ["focus", "online"]) addEventListener(event, () => isIdle() || renew());
  tabs.addEventListener("message", () => isIdle() || renew());
  addEventListener("pagehide", leave);
  setInterval(() => isIdle() || renew(), RENEW_MS);
  renew();
  return { renew, stop: () => (stopped = true) };
}

/** Links and buttons to offer beside a refusal. */
export function waysOn(form, status) {
  if (status === 401) return [link("Sign in", form.dataset.signIn)];
  if (status !== 409 && status !== HELD_ELSEWHERE) return [];
  return [takeOver ? button("Take it over", takeOver) : link("See how it stands", form.dataset.extraction)];
}
