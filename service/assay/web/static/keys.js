// Shortcuts that work from inside any field. On a Mac, Option alone types letters, so they take Control too.

const isMac = /Mac|iPad|iPhone/.test(navigator.platform);

if (isMac) {
  for (const label of document.querySelectorAll("[data-keys]")) {
    label.textContent = label.dataset.keys.replace("Ctrl+", "⌘").replace("Alt+", "⌃⌥");
  }
}

function nameOf(event) {
  if (event.shiftKey) return null;
  if (event.key === "Enter" && !event.altKey) return event.ctrlKey || event.metaKey ? "Ctrl+Enter" : "Enter";
  if (!event.altKey || event.ctrlKey !== isMac || event.metaKey) return null;
  // On a layout with another alphabet, the key goes by its place.
  return `Alt+${/^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace("Key", "")}`;
}

/** An action that returns false leaves the key to the browser. */
export function onKeys(actions) {
  addEventListener("keydown", (event) => {
    const name = event.isComposing || document.querySelector("dialog[open]") ? null : nameOf(event);
    // A key that is held down must not go on to decide the next extraction unseen.
    if (actions[name] && (event.repeat || actions[name](event) !== false)) event.preventDefault();
  });
}
