// Keeping the edits on the server as they are made, and bringing them back when the page opens.

import { waysOn } from "./claim.js";
import { load, onEdit } from "./edits.js";
import { byId } from "./fields.js";
import { button, dismiss, notify } from "./notices.js";
import * as outbox from "./outbox.js";
import { form, note, work } from "./work.js";

const KEPT = "Your edits are kept.";
const PAUSE_MS = 350;
const RETRY_MS = 5000;
const MOST_BYTES_ON_LEAVING = 60_000; // Browsers send up to 64 KiB for a page that is closing.

const here = location.pathname;
const onServer = JSON.parse(form.dataset.kept);
// Revisions count on from the one that was loaded. By them the server tells a later page from a stale one.
let loaded = onServer?.revision ?? 0;
let revision = loaded;
let arrived = loaded;
let isHeld = false; // Whether the browser has a copy of what has yet to arrive.
let timer;

const parcel = () => ({ ...work(), page: form.dataset.page, loaded, revision });
const say = (words) => (byId("kept").textContent = words);

function keep() {
  revision += 1;
  isHeld = outbox.hold(here, parcel());
  if (!isHeld) outbox.drop(here);
  say("Keeping your edits…");
  clearTimeout(timer);
  timer = setTimeout(send, PAUSE_MS);
}

export async function send({ isLeaving = false } = {}) {
  clearTimeout(timer);
  if (arrived === revision) return;
  const sent = parcel();
  const keepalive = isLeaving && String(new URLSearchParams(sent)).length < MOST_BYTES_ON_LEAVING;
  const { status, json, trouble } = await outbox.deliver(here, sent, { keepalive });
  if (status === 204) arrived = Math.max(arrived, sent.revision);
  if (arrived === revision) {
    dismiss("elsewhere");
    return say(KEPT);
  }
  if (sent.revision !== revision) return;
  isHeld &&= outbox.mayGoBetter(status);
  say(isHeld ? "Your last edits are kept only in this browser." : "Your last edits are only on this page.");
  if (status === 412) return askWhichToKeep(json);
  if (status >= 400 && status < 500) notify("claim", trouble, { more: waysOn(form, status) });
  if (outbox.mayGoBetter(status)) timer = setTimeout(send, RETRY_MS);
}

function askWhichToKeep(theirs) {
  const keepThese = button("Keep these", () => {
    loaded = theirs;
    revision = Math.max(revision, theirs);
    keep();
  });
  const showThose = button("Show those", () => {
    forget();
    location.reload();
  });
  notify("elsewhere", "You have also edited this record in another tab or browser.", { more: [keepThese, showThose] });
}

/** The edits are decided, or given up. */
export function forget() {
  clearTimeout(timer);
  arrived = revision;
  outbox.drop(here);
}

/** The reviewer's latest edits to this record, if they have any. */
function latest() {
  const { basis, person } = work();
  const unsent = outbox.waitingFor(here);
  if (unsent?.person === person && unsent.basis === basis) {
    const isSamePage = onServer?.page === unsent.page;
    if (!isSamePage || unsent.revision > onServer.revision) {
      // If some other page has stored edits meanwhile, the server will say so, and the reviewer chooses.
      loaded = isSamePage || loaded <= unsent.loaded ? unsent.revision : unsent.loaded;
      revision = Math.max(revision, unsent.revision);
      return { ...JSON.parse(unsent.work), isUnsent: true };
    }
  }
  outbox.drop(here);
  return onServer?.basis === basis ? JSON.parse(onServer.content) : {};
}

export function resume() {
  const { steps = [], note: words = "", isUnsent } = latest();
  note.value = words;
  if (steps.length) load(steps);
  onEdit(keep);
  note.addEventListener("input", keep);
  if (isUnsent) keep();
  if (!steps.length && !words) return;
  if (!isUnsent) say(KEPT);
  const discard = button("Discard them", () => {
    note.value = "";
    load([]);
    dismiss("resumed");
  });
  notify("resumed", "Your unsaved edits are back.", { bad: false, more: [discard] });
  onEdit(() => dismiss("resumed"));
}

document.addEventListener("visibilitychange", () => document.hidden && send({ isLeaving: true }));
addEventListener("beforeunload", (event) => arrived !== revision && !isHeld && event.preventDefault());
