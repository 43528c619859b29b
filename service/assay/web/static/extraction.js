import { showEvidence, showEvidenceOf } from "./evidence.js";
import { ask } from "./server.js";

showEvidence();
document.getElementById("outcome").addEventListener("focusin", ({ target }) => showEvidenceOf(target.id));

async function awaitOutcome() {
  const { status } = await ask(location.href);
  if (status === 0 || status === 202 || status >= 500) setTimeout(awaitOutcome, 1000);
  else location.reload();
}

if (document.getElementById("pending")) awaitOutcome();
