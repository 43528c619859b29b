"""Finding and selecting in the document pane, in Chromium."""

import pytest
from axe_playwright_python.async_playwright import Axe
from playwright.async_api import expect

from assay.documents.document import Document
from assay.web.selections import selected
from assay.workflow.refusals import Invalid
from support.files import HEIGHT, WIDTH, at, mail, pdf, table
from support.pane import click_on, drag_over, highlighted, place_of
from support.records import STRING, closed

CONTRACT = {"schema": closed(vendor=STRING, agent=STRING), "max_repairs": 0}
ROWS = [["Item", "Depot", "Price"], ["Hemp rope", "Pune", "12.50"], ["Lamp", "Café Zoë", "7,400.10"]]
PDF = pdf(
    at(40, 40, "Bill from Zanzibar Traders") + table(ROWS, lefts=(40, 200, 400), top=80),
    *[at(40, 40, "Terms apply.")] * 4,
    at(40, 600, "Pay at the CAFÉ Central"),
)
WATCH = """async () => {
    window.pane = await import("/static/document.js");
    window.selections = [];
    pane.onSelection((selection) => selections.push(selection));
}"""


@pytest.fixture
def review(site, new_page):
    """Opens the review of a document, with the focus in its first field."""

    async def open_review(document, vendor="Nobody Printed"):
        id_ = await site.add({"vendor": vendor, "agent": "Not Printed"}, document, CONTRACT)
        page = await new_page()
        await page.goto(f"/review/{id_}")
        await vendor_of(page).focus()
        return page

    return open_review


def vendor_of(page):
    return page.get_by_role("textbox", name="Vendor")


async def press(page, *keys):
    for key in keys:
        await page.keyboard.press(key)


async def cursor_after(page, keys, words):
    await press(page, *keys.split())
    await expect(page.locator("#document-cursor")).to_have_text(words)


async def test_search_ignores_case_accents_and_line_breaks_and_its_match_fills_a_field(review):
    filler = "Terms apply. 😀\n" * 3000
    page = await review(f"Große Cafe\u0301\nBar\n{filler}ﬁne CAFÉ bar, 7,400.10\n{filler}")
    search, count = page.get_by_role("searchbox"), page.locator("#document-matches")

    await press(page, "Alt+f")
    await page.keyboard.type("cafe bar")
    await expect(count).to_have_text("1 of 2")
    assert await highlighted(page, "match") == ["Cafe\u0301\nBar", "CAFÉ bar"]
    await press(page, "Enter")
    await expect(count).to_have_text("2 of 2")
    await expect(page.get_by_text("CAFÉ bar")).to_be_in_viewport()
    await press(page, "Enter", "Shift+Enter", "Alt+Enter")
    await expect(vendor_of(page)).to_have_value("CAFÉ bar")

    for query, found in [("GROSSE", ["Große"]), ("fine", ["ﬁne"]), ("(.*", [])]:
        await search.fill(query)
        assert await highlighted(page, "found") == found
    await expect(count).to_have_text("No match")

    await search.fill("7,400")
    await page.get_by_role("button", name="Use match").click()
    await expect(vendor_of(page)).to_have_value("7,400.10")


async def test_search_boxes_its_matches_on_the_pages_and_escape_leaves_the_cursor_there(review):
    page = await review(mail("The cafe is shut.", bill=PDF).as_bytes(), vendor="The cafe")
    number, found = page.get_by_label("Go to page"), page.locator(".box.found")
    await page.evaluate("addEventListener('keydown', ({key}) => (window.bubbled = key))")

    await page.get_by_role("searchbox").fill("cafe")
    await expect(page.get_by_text("The cafe is shut.")).to_be_visible()
    await press(page, "Enter")
    await expect(found).to_be_in_viewport()
    await expect(number).to_have_value("1")
    await press(page, "Enter")
    await expect(page.locator(".sheet").last.locator(found)).to_be_in_viewport()
    await expect(number).to_have_value("6")

    await cursor_after(page, "Escape", "CAFÉ")
    await expect(page.locator(".box.match, .box.found")).to_have_count(0)
    assert await page.evaluate("window.bubbled") != "Escape"
    await press(page, "Shift+ArrowRight", "Enter")
    await expect(vendor_of(page)).to_have_value("CAFÉ Central")
    await press(page, "Alt+f", "Escape")
    assert await page.evaluate("window.bubbled") == "Escape"


async def test_the_page_in_view_is_shown_and_another_can_be_asked_for_in_both_views(review):
    page = await review(PDF)
    number = page.get_by_label("Go to page")
    await expect(number).to_have_value("1")
    await press(page, "Alt+g", "4", "Enter")
    await expect(page.get_by_text("Page 4 of 6")).to_be_in_viewport()
    await press(page, "End")
    await expect(number).to_have_value("6")
    await press(page, "Alt+g", "7", "Enter")
    await expect(page.locator("#document-page:invalid")).to_be_focused()

    await page.set_viewport_size({"width": 360, "height": 640})
    await page.get_by_role("button", name="Show the text").click()
    await press(page, "Alt+g", "1", "Enter")
    await expect(page.get_by_text("Bill from")).to_be_in_viewport()
    await press(page, "Alt+g", "6", "Enter")
    await expect(page.get_by_text("Pay at the")).to_be_in_viewport()
    await expect(number).to_have_value("6")


async def test_a_click_a_few_pixels_off_a_word_takes_it_at_any_zoom(review):
    page = await review(PDF, vendor="Zanzibar")
    box = await page.locator(".box.current").bounding_box()
    await vendor_of(page).fill("")
    await page.mouse.click(box["x"] + box["width"] / 2, box["y"] - 6)
    await expect(vendor_of(page)).to_have_value("Zanzibar")

    await press(page, "Alt+z")
    sheet = await page.locator(".sheet").first.bounding_box()
    x, y = sheet["x"] + sheet["width"] * 200 / WIDTH, sheet["y"] + sheet["height"] * 91 / HEIGHT
    await page.mouse.click(x - 6, y)
    await expect(vendor_of(page)).to_have_value("Pune")
    await page.mouse.click(x - 30, y)
    await expect(page.get_by_role("alert")).to_contain_text("No text was read there.")


@pytest.mark.parametrize("view", ["pages", "text"])
async def test_the_arrow_keys_select_from_the_evidence_on_and_keep_to_a_column(review, view):
    page = await review(PDF, vendor="Pune")
    if view == "text":
        await press(page, "Alt+t")
    await cursor_after(page, "Alt+o", "Pune")
    await expect(page.get_by_text("Shift extends")).to_be_visible()
    await cursor_after(page, "ArrowRight ArrowDown", "7,400.10")
    await cursor_after(page, "ArrowRight", "Terms")
    await cursor_after(page, "ArrowLeft ArrowLeft Shift+ArrowLeft", "Café Zoë")
    if view == "text":
        assert await highlighted(page, "cursor") == ["Café Zoë"]
    else:
        await expect(page.locator(".box.cursor")).to_be_in_viewport()
    assert not (await Axe().run(page)).violations_count
    await press(page, "Enter")
    await expect(vendor_of(page)).to_have_value("Café Zoë")


async def test_the_cursor_goes_by_words_in_any_script_and_follows_page_down(review):
    page = await review("شركة الميناء للتجارة\n📦東京の会社は-1,200円\n" + "Terms\n" * 200, vendor="الميناء")
    await cursor_after(page, "Alt+o ArrowRight", "شركة")
    await cursor_after(page, "Shift+ArrowLeft", "شركة الميناء")
    await cursor_after(page, "ArrowLeft ArrowLeft ArrowRight", "東京")
    await cursor_after(page, "ArrowRight ArrowRight", "会社")
    await press(page, "ArrowRight", "ArrowRight", "Enter")
    await expect(vendor_of(page)).to_have_value("-1,200")
    await press(page, "PageDown")
    await expect(page.get_by_text("東京")).not_to_be_in_viewport()
    await cursor_after(page, "ArrowDown", "Terms")


@pytest.mark.parametrize("row", ["{}\t{}\t{}", '{},"{}",{}', "{};{};{}", "| {} | {} | {} |", "{:<9}{:<90}{}"])
async def test_columns_line_up_while_prose_wraps_and_a_click_can_point_at_a_cell(review, row):
    prose = "It goes on,  and on. " * 30
    cells = [
        ("Id", "Name", "Depot"),
        ("1", "Hemp rope, " + "long " * 5 + "ish", "Pune"),
        ("2222", "Oil", "Agra"),
    ]
    text = "\n".join([f"😀 {prose}End", "", *(row.format(*each) for each in cells)])
    page = await review(text)
    assert await page.locator("#document-text").text_content() == text
    await place_of(page, "End")
    assert await page.get_by_text("It goes on").evaluate("line => line.offsetHeight") > 100
    rows = await page.locator(".is-tabular").evaluate_all("rows => rows.map((row) => row.offsetHeight)")
    assert len(rows) == 3
    assert max(rows) < 30
    assert (await place_of(page, "Pune"))["left"] == (await place_of(page, "Agra"))["left"]

    await drag_over(page, "Agra")
    await expect(vendor_of(page)).to_have_value("Agra")
    await page.evaluate(WATCH)
    await click_on(page, "Oil")
    await page.evaluate("pane.pointing(true)")
    for word in ("Hemp", "End"):
        await click_on(page, word)
    taken = [selected(Document(text), each).text for each in await page.evaluate("selections")]
    assert taken == [cells[1][1], "End"]


async def test_only_what_is_near_the_view_is_laid_out_and_marked(review):
    rows = [f"{number}\tRope {number}\t{number}.50\n" for number in range(2000)]
    text = "".join(rows)
    page = await review(text)
    await page.evaluate(WATCH)
    spans = [{"start": text.index(row), "end": text.index(row) + len(row) - 1, "boxes": []} for row in rows]
    await page.evaluate("spans => { pane.markAll(spans); pane.markRow([spans[1500]]); }", spans)
    await page.evaluate("span => pane.markCurrent([span])", spans[1500])

    await expect(page.locator(".line.is-row")).to_have_text(rows[1500])
    await expect(page.locator(".line.is-row")).to_be_in_viewport(ratio=1)
    assert await highlighted(page) == [rows[1500].strip()]
    assert rows[1501].strip() in (evidence := await highlighted(page, "evidence"))
    assert len(evidence) < 100
    assert await page.locator(".line").count() < 200


def test_a_selection_is_read_without_the_space_around_it():
    span = selected(Document("😀 a  b \n"), {"start": "1", "end": "8", "field": "vendor"})
    assert (span.start, span.end, span.text) == (2, 6, "a  b")


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({}, "not a place"),
        ({"start": "one", "end": "2"}, "not a place"),
        ({"start": "-1", "end": "2"}, "not a place"),
        ({"start": "3", "end": "2"}, "not a place"),
        ({"start": "0", "end": "99999"}, "not a place"),
        ({"area": "[1]"}, "not a place"),
        ({"area": '{"page": 1, "left": 0, "top": 0, "right": 1, "bottom": 1}'}, "No text was read"),
        ({"start": "0", "end": "2"}, "No text was read"),
        ({"start": "0", "end": "10003"}, "over 10,000 characters"),
    ],
)
def test_a_selection_that_gives_no_words_is_refused(form, message):
    with pytest.raises(Invalid, match=message):
        selected(Document("  " + "a" * 10_001), form)


@pytest.mark.parametrize(
    "text",
    ["Paid -1.351,38 in March.", "Date;Amount;Balance\n01.03.;-1.351,38;2.461,57\n02.03.;5,00;2.466,57"],
)
async def test_a_double_click_takes_a_number_with_its_sign_and_no_more(review, text):
    page = await review(text)
    place = await place_of(page, "351")
    await page.mouse.dblclick(place["left"] + place["width"] / 2, place["top"] + place["height"] / 2)
    await expect(vendor_of(page)).to_have_value("-1.351,38")
