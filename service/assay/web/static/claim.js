// Keeping the claim while someone is at the page, and saying so when it is lost.

import { dismiss, link, notify } from "./notices.js";
import { ask } from "./server.js";

const RENEW_MS = 30_000;
const IDLE_MS = 600_000;

export function keepClaim(form) {
  let activeAt = Date.now();
  let stopped = false;
  const isIdle = () => Date.now() - activeAt > IDLE_MS;

  async function renew() {
    if (stopped) return;
    const { status, trouble } = await ask(`${location.pathname}/claim`, { csrf: form.elements.csrf.value });
    if (stopped) return;
    if (status === 204) dismiss("claim");
    else notify("claim", `${trouble} Your edits are kept.`, { more: waysOn(form, status) });
  }

  function wake() {
    const wasIdle = isIdle();
    activeAt = Date.now();
    if (wasIdle) renew();
  }

  for (const event of ["keydown", "pointerdown", "wheel"]) addEventListener(event, wake, { passive: true });
  document.addEventListener("visibilitychange", () => document.hidden || renew());
  setInterval(() => isIdle() || renew(), RENEW_MS);
  renew();
  return () => (stopped = true);
}

/** Links to offer beside a refusal. */
export function waysOn(form, status) {
  if (status === 401) return [link("Sign in", form.dataset.signIn)];
  return status === 409 ? [link("See how it stands", form.dataset.extraction)] : [];
}
