// Messages above the note. Each topic has at most one.

const board = document.getElementById("notices");

export function dismiss(topic) {
  board.querySelector(`[data-topic="${topic}"]`)?.remove();
}

/** `more` are links and buttons to go after the words. */
export function notify(topic, words, { bad = true, more = [] } = {}) {
  const notice = Object.assign(document.createElement("p"), { className: bad ? "notice bad" : "notice" });
  notice.dataset.topic = topic;
  notice.append(words, ...more);
  const earlier = board.querySelector(`[data-topic="${topic}"]`);
  // A screen reader reads out each change, so the same notice is left as it is.
  if (earlier?.textContent === notice.textContent) return;
  earlier?.remove();
  board.append(notice);
}

export function button(words, onclick) {
  return Object.assign(document.createElement("button"), { type: "button", textContent: words, onclick });
}

/** It opens in another tab, which leaves the edits in this one. */
export function link(words, href) {
  return Object.assign(document.createElement("a"), { href, target: "_blank", textContent: words });
}
