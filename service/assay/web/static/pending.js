// A notice that says why work is waiting, for as long as it is.

import { ask } from "./server.js";

const notice = document.getElementById("pending");
const pauseMs = Number(notice.dataset.pauseMs ?? 1000);

async function refresh() {
  if (document.hidden) return setTimeout(refresh, pauseMs);
  const { status, trouble: words } = await ask(notice.dataset.from);
  if (status === 204) return location.reload();
  // A screen reader reads out each change, so the same words are left as they are.
  if (notice.textContent !== words) notice.textContent = words;
  if (status !== 404) setTimeout(refresh, pauseMs);
}

refresh();
