// Shortcuts that work from inside any field. On a Mac, Option alone types letters, so they take Control too.

const isMac = /Mac|iPad|iPhone/.test(navigator.platform);
const spelt = (keys) => (isMac ? keys.replace("Ctrl+", "⌘").replace("Alt+", "⌃⌥").replace("Shift+", "⇧") : keys);

export function spellKeys(root) {
  for (const label of root.querySelectorAll("[data-keys]")) label.textContent = spelt(label.dataset.keys);
  for (const button of root.querySelectorAll("button[title]")) button.title = spelt(button.title);
}

export const keyLabel = (keys) => Object.assign(document.createElement("kbd"), { textContent: spelt(keys), ariaHidden: "true" });

function nameOf(event) {
  // On a layout with another alphabet, a letter goes by its place.
  const key = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.startsWith("Key") ? event.code.slice(3) : event.key;
  const shift = event.shiftKey ? "Shift+" : "";
  if (event.altKey) return event.ctrlKey === isMac && !event.metaKey ? `Alt+${shift}${key}` : null;
  return `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${shift}${key}`;
}

/** A key that is held down must not go on to decide the next extraction unseen, nor add 30 rows. */
export const once = (action) => (event) => event.repeat || action(event);

/** An action that returns false leaves the key to the browser. */
export function onKeys(actions) {
  addEventListener("keydown", (event) => {
    if (!event.key || event.isComposing || event.defaultPrevented || document.querySelector("dialog[open]")) return;
    const action = actions[nameOf(event)];
    if (action && action(event) !== false) event.preventDefault();
  });
}

spellKeys(document);
