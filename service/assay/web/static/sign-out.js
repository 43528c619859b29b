// Unsaved edits hold a document's values, and the next person at this tab must not get them.

function forgetDrafts() {
  for (const name of Object.keys(sessionStorage)) {
    if (name.startsWith("assay-draft ")) sessionStorage.removeItem(name);
  }
}

// Not before the page is left, since a check that is under way would store its draft again.
document.querySelector("form.visitor").addEventListener("submit", () => addEventListener("pagehide", forgetDrafts));
