"""The document pane, as a mouse finds it."""

_PLACE = """(wanted) => {
    const pane = document.getElementById("document-text");
    const start = pane.textContent.indexOf(wanted);
    if (start < 0) throw new Error(`The document lacks ${wanted}.`);
    function pointAt(offset, isEnd) {
        const nodes = document.createTreeWalker(pane, NodeFilter.SHOW_TEXT);
        while (nodes.nextNode().length + isEnd <= offset) offset -= nodes.currentNode.length;
        return [nodes.currentNode, offset];
    }
    function measure() {
        const range = new Range();
        range.setStart(...pointAt(start, false));
        range.setEnd(...pointAt(start + wanted.length, true));
        return range.getBoundingClientRect();
    }
    // The pane lays out what comes into view, which moves it.
    for (let turn = 0; turn < 3; turn += 1) {
        const [place, frame] = [measure(), pane.getBoundingClientRect()];
        const isAside = place.left < frame.left || place.right > frame.left + pane.clientWidth;
        pane.scrollBy(isAside ? place.left - frame.left - 30 : 0, place.top - frame.top - frame.height / 3);
        pane.dispatchEvent(new Event("scroll"));
    }
    return measure().toJSON();
}"""


async def place_of(page, text):
    """Scroll the text view to where this first stands, on one line, and give its rectangle on the screen."""
    await page.locator("#document-text.is-divided").wait_for()
    return await page.evaluate(_PLACE, text)


async def drag_over(page, text):
    place = await place_of(page, text)
    middle = place["top"] + place["height"] / 2
    await page.mouse.move(place["left"] + 1, middle)
    await page.mouse.down()
    await page.mouse.move(place["right"] - 1, middle)
    await page.mouse.up()


async def click_on(page, text):
    place = await place_of(page, text)
    await page.mouse.click(place["left"] + place["width"] / 2, place["top"] + place["height"] / 2)


async def highlighted(page, kind="current"):
    """The words that the text view marks as `current`, `evidence`, `match`, `found` or `cursor`."""
    return await page.evaluate("kind => [...(CSS.highlights.get(kind) ?? [])].map(String)", kind)
