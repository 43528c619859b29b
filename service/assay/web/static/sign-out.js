// Unsaved edits hold a document's values, and the next person at this tab must not get them.

document.querySelector("form.visitor").addEventListener("submit", () => {
  for (const name of Object.keys(sessionStorage)) {
    if (name.startsWith("assay-draft ")) sessionStorage.removeItem(name);
  }
});
