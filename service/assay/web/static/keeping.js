// Keeping the edits on the server as they are made, and bringing them back when the page opens.

import { waysOn } from "./claim.js";
import { allSteps, load, onEdit } from "./edits.js";
import { byId } from "./fields.js";
import { button, dismiss, notify } from "./notices.js";
import * as outbox from "./outbox.js";
import { form, note, work } from "./work.js";

const KEPT = "Your edits are kept.";
const PAUSE_MS = 350;
const RETRY_MS = 5000;
const MOST_BYTES_ON_LEAVING = 60_000; // Browsers send up to 64 KiB for a page that is closing.

const here = { path: location.pathname, page: form.dataset.page };
const onServer = JSON.parse(form.dataset.kept);
// Revisions count on from the one that was loaded. By them the server tells a later page from a stale one.
let loaded = onServer?.revision ?? 0;
let revision = loaded;
let arrived = loaded;
let isHeld = false; // Whether the browser has a copy of what has yet to arrive.
let timer;

const parcel = () => ({ ...work(), ...here, loaded, revision, at: Date.now() });
const say = (words) => (byId("kept").textContent = words);

function keep() {
  revision += 1;
  isHeld = outbox.hold(parcel());
  dismiss("resumed");
  say("Keeping your edits…");
  clearTimeout(timer);
  timer = setTimeout(send, PAUSE_MS);
}

export async function send({ isLeaving = false } = {}) {
  clearTimeout(timer);
  if (arrived === revision) return;
  const sent = parcel();
  const keepalive = isLeaving && String(new URLSearchParams(sent)).length < MOST_BYTES_ON_LEAVING;
  const { status, json, trouble } = await outbox.deliver(sent, { keepalive });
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

/** The latest edits to this record that one of the reviewer's pages left in the browser, and that never arrived. */
function takeUnsent() {
  const { basis, person } = work();
  const left = outbox.parcels().filter((each) => each.path === here.path && each.person === person);
  for (const unsent of left.sort((one, other) => other.at - one.at)) {
    outbox.drop(unsent);
    const isSamePage = onServer?.page === unsent.page;
    if (unsent.basis !== basis || (isSamePage && unsent.revision <= onServer.revision)) continue;
    // If some other page has stored edits meanwhile, the server will say so, and the reviewer chooses.
    loaded = isSamePage || loaded <= unsent.loaded ? unsent.revision : unsent.loaded;
    revision = Math.max(revision, unsent.revision);
    return unsent.work;
  }
  return null;
}

export function resume() {
  const unsent = takeUnsent();
  const { steps = [], note: words = "" } = JSON.parse(unsent ?? (onServer?.basis === work().basis ? onServer.content : "{}"));
  note.value = words;
  if (steps.length) load(steps);
  onEdit(keep);
  note.addEventListener("input", keep);
  if (unsent) keep();
  if (!steps.length && !words) return;
  if (!unsent) say(KEPT);
  offerToDiscard();
}

function offerToDiscard() {
  const replace = (steps, words) => {
    note.value = words;
    load(steps);
  };
  const discard = button("Discard them", () => {
    const discarded = [allSteps(), note.value];
    replace([], "");
    notify("resumed", "Your edits are discarded.", { bad: false, more: [button("Bring them back", () => replace(...discarded))] });
  });
  notify("resumed", "Your unsaved edits are back.", { bad: false, more: [discard] });
}

document.addEventListener("visibilitychange", () => document.hidden && send({ isLeaving: true }));
addEventListener("beforeunload", (event) => arrived !== revision && !isHeld && event.preventDefault());
