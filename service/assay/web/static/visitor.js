// On every page: edits that a closed page left unsent go to the server, and none stay for the next person.

import { deliverAll, dropAll } from "./outbox.js";

const { person } = document.querySelector(".top").dataset;

deliverAll(person, location.pathname);

document.querySelector("form.visitor")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  await deliverAll(person);
  // Not before the page is left, since the sign-out may fail.
  addEventListener("pagehide", dropAll);
  event.target.submit();
});
