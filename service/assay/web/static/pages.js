// The document as pictures of its pages. A box's edges are fractions of its page.

export const pane = document.getElementById("document-pages");
/** Whether the document starts on a page, and not with the words of a mail. */
export const comeFirst = pane?.hasAttribute("data-first");

const sheets = [...(pane?.querySelectorAll(".sheet") ?? [])];
const wanted = new Set(); // In view, or nearly, and with no picture yet.
let isLoading = false;

// The server draws each page afresh. One at a time, a long scroll neither swamps it nor holds up a save.
async function load() {
  if (isLoading) return;
  isLoading = true;
  for (const sheet of wanted) {
    const figure = sheet.parentElement;
    const caption = figure.querySelector("figcaption");
    const image = Object.assign(new Image(), { src: figure.dataset.image, alt: "" });
    await image.decode().then(
      () => sheet.append(image),
      () => caption.append(" can’t be shown. Reload, or read its text."),
    );
    watcher.unobserve(sheet);
    wanted.delete(sheet);
  }
  isLoading = false;
}

const watcher = new IntersectionObserver(
  (changes) => {
    for (const { target, isIntersecting } of changes) {
      if (isIntersecting) wanted.add(target);
      else wanted.delete(target);
    }
    load();
  },
  { root: pane, rootMargin: "25% 0%" },
);

for (const sheet of sheets) {
  sheet.style.aspectRatio = sheet.parentElement.dataset.aspect;
  watcher.observe(sheet);
}

function draw(kind, boxes) {
  for (const earlier of pane.querySelectorAll(`.box.${kind}`)) earlier.remove();
  return boxes.map(({ page, left, top, right, bottom }) => {
    const mark = Object.assign(document.createElement("div"), { className: `box ${kind}` });
    mark.style.inset = [top, 1 - right, 1 - bottom, left].map((edge) => `${edge * 100}%`).join(" ");
    return sheets[page - 1].appendChild(mark);
  });
}

/** Mark the boxes of spans as `evidence` or `current`. */
export const paint = (kind, spans) => draw(kind, spans.flatMap((span) => span.boxes));

/** In or out, keeping the place. True if it is now in. */
export function zoom() {
  const place = pane.scrollTop / pane.scrollHeight;
  const isZoomed = pane.classList.toggle("is-zoomed");
  pane.scrollTop = place * pane.scrollHeight;
  return isZoomed;
}

/** Call back with the area that was dragged over, or the point that was clicked. A swipe only scrolls. */
export function onSelection(callback) {
  pane.classList.add("is-selectable");
  pane.addEventListener("pointerdown", (down) => {
    const sheet = down.target;
    if (!sheets.includes(sheet) || down.button !== 0) return;
    const pointOf = ({ clientX, clientY }) => {
      const { left, top, width, height } = sheet.getBoundingClientRect();
      return [(clientX - left) / width, (clientY - top) / height];
    };
    const [x, y] = pointOf(down);
    const areaTo = (event) => {
      const [toX, toY] = pointOf(event);
      const [left, right, top, bottom] = [Math.min(x, toX), Math.max(x, toX), Math.min(y, toY), Math.max(y, toY)];
      return { page: sheets.indexOf(sheet) + 1, left, top, right, bottom };
    };
    const drag = new AbortController();
    const on = (type, listener) => sheet.addEventListener(type, listener, { signal: drag.signal });
    on("pointermove", (event) => draw("drawn", [areaTo(event)]));
    on("pointerup", (event) => callback(areaTo(event)));
    on("lostpointercapture", () => {
      drag.abort();
      draw("drawn", []);
    });
    sheet.setPointerCapture(down.pointerId);
  });
}
