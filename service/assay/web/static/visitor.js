// On every page: what it shows and what was typed in it belong to one person, and don't outlast their sign-in.

import { deliverAll, dropAll, parcels } from "./outbox.js";

const UNSENT = "Some of your edits have not been stored yet, and signing out discards them. Sign out all the same?";

const { person } = document.querySelector(".top").dataset;
const tabs = new BroadcastChannel(`assay-visitor ${import.meta.url}`);

function startOver() {
  document.body.hidden = true;
  location.reload();
}

deliverAll(person, location.pathname);
tabs.postMessage(person);
tabs.addEventListener("message", ({ data }) => data !== person && startOver());
// Back and Forward can bring a page out of the browser's memory as it was left: since decided, or erased.
addEventListener("pageshow", ({ persisted }) => persisted && startOver());

document.querySelector("form.visitor")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  await deliverAll(person);
  if (parcels().some((parcel) => parcel.person === person) && !confirm(UNSENT)) return;
  // Not before the page is left, since the sign-out may fail.
  addEventListener("pagehide", () => {
    dropAll();
    tabs.postMessage(null);
  });
  event.target.submit();
});
