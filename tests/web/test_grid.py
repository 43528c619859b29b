"""Lists as grids, in Chromium."""

import asyncio
import random
import re
from decimal import Decimal

import pytest
from playwright.async_api import expect

from assay.findings import Code, Finding
from assay.jsonvalues import dumps
from support.browsing import assert_accessible, leave_by
from support.deliveries import ITEM, SUPPLIER, Delivery, plant
from support.files import HEIGHT, WIDTH
from support.pane import click_on, drag_over, highlighted
from support.records import NULLABLE, STRING, closed

KEYS = list(ITEM["properties"])
SHOWN = """() => [...document.querySelectorAll("tbody tr:not(.is-removed)")].map(
    (row) => [...row.querySelectorAll("td")].map((cell) => cell.firstChild?.data ?? "")
)"""


async def opened(site, new_page, *planted, **more):
    id_, page = await plant(site.service, *planted, **more), await new_page()
    await page.goto(f"/review/{id_}")
    await expect(page.locator("#review")).not_to_have_attribute("aria-busy", "true")
    return id_, page


def cell(page, row, key):
    """By the number that its row has now."""
    return page.locator("tbody tr:not(.is-removed)").nth(row - 1).locator("td").nth(KEYS.index(key))


async def press(page, *keys):
    for key in keys:
        await page.keyboard.press(key)


async def is_at(page, name):
    await expect(page.get_by_label(name, exact=True)).to_be_focused()


async def checked(page):
    await expect(page.locator("#standing")).not_to_have_text("Checking…")
    return page.locator("#standing")


async def accept(page, note=None):
    if note:
        await page.get_by_label("Note").fill(note)
    await checked(page)
    await leave_by(page, "Control+Enter")


def sources(extraction, key):
    return [extraction.fields[f"/items/{n}/{key}"].source for n in range(len(extraction.data["items"]))]


async def test_arrows_move_between_cells_and_the_page_follows(site, new_page):
    delivery = Delivery(30)
    id_, page = await opened(site, new_page, delivery.text, delivery.record())
    await cell(page, 2, "description").click()
    for keys, name in [
        (["ArrowDown"], "Description, row 3"),
        (["ArrowRight", "ArrowRight"], "Price, row 3"),
        (["ArrowUp", "ArrowLeft"], "Quantity, row 2"),
        (["PageDown"], "Quantity, row 12"),
        (["Enter", "Tab", "Tab"], "Code, row 13"),
        (["Shift+Tab", "Control+ArrowDown"], "Amount, row 30"),
    ]:
        await press(page, *keys)
        await is_at(page, name)
    await expect(cell(page, 30, "amount")).to_be_in_viewport(ratio=0.9)
    assert await highlighted(page) == [f"{delivery.items[-1]['amount']:,}"]

    await press(page, "ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowLeft", "F2", "ArrowLeft", "x")
    await expect(page.get_by_label("Code, row 30")).to_have_value("HC-103x0")
    await press(page, "Escape")
    await accept(page)
    assert dumps((await site.get(id_)).data) == dumps(delivery.record())


async def test_doubts_are_grouped_and_name_their_rows_and_one_key_goes_to_the_next(site, new_page):
    delivery = Delivery(60)
    changes = {index: {"description": f"Oak oar {index}"} for index in range(3, 60, 4)}
    unsure = {"/items/1/code": 0.4}
    _, page = await opened(site, new_page, delivery.text, delivery.record(changes), confidence=unsure)
    topic = page.locator(".doubt", has_text="Not in the document")
    await expect(topic).to_contain_text(
        "Description, in 15 rows. Row 4 Row 8 Row 12 Row 16 Row 20 and 10 more"
    )
    assert (await page.locator("#doubts").bounding_box())["height"] < 150

    await is_at(page, "Description, row 4")
    await press(page, "Alt+j", "Alt+j", "Alt+k")
    await is_at(page, "Description, row 8")
    await expect(page.get_by_label("Description, row 8")).to_have_accessible_description(
        re.compile("Not in the")
    )
    await topic.get_by_role("button", name="Row 20").click()
    await is_at(page, "Description, row 20")
    await press(page, *["Alt+j"] * 11)
    await is_at(page, "Code, row 2")


@pytest.mark.parametrize("form", ["text", "pdf"])
async def test_a_wrong_column_is_settled_by_one_click_on_the_right_one(site, new_page, form):
    delivery = Delivery(50)
    id_, page = await opened(site, new_page, getattr(delivery, form), delivery.with_list_prices())
    await expect(page.get_by_role("columnheader", name="Price")).to_be_focused()
    await expect(page.locator(".doubt")).to_have_count(1)

    async def pick():
        if form == "text":
            return await click_on(page, f"{delivery.items[2]['price']:,}")
        frame = await page.locator(".sheet").first.bounding_box()
        x, y = frame["width"] * 440 / WIDTH, frame["height"] * 152 / HEIGHT
        return await page.mouse.click(frame["x"] + x, frame["y"] + y)

    await pick()
    await expect(page.get_by_role("alert")).to_contain_text("Filled all 50 rows from “Price”.")
    await expect(await checked(page)).to_contain_text("It passes the checks.")
    await press(page, "Control+z")
    await expect(cell(page, 50, "price")).to_have_text(str(delivery.list_prices[-1]))
    await press(page, "Control+Shift+z")
    await accept(page)
    stored = await site.get(id_)
    assert dumps(stored.data) == dumps(delivery.record())
    assert (set(sources(stored, "price")), set(sources(stored, "amount"))) == ({"reviewer"}, {"model"})


async def test_picking_the_column_that_was_read_settles_a_doubt_about_it_too(site, new_page):
    delivery = Delivery(12)
    paths = tuple(f"/items/{index}/price" for index in range(12))
    doubt = Finding(code=Code.CONFLICT, message="“List price” may as well be meant.", paths=paths)
    id_, page = await opened(site, new_page, delivery.text, delivery.record(), doubt)
    await page.get_by_role("button", name="Pick the right column").click()
    await click_on(page, f"{delivery.items[5]['price']:,}")
    await expect(page.locator(".doubt")).to_have_count(0)
    await accept(page)
    assert set(sources(await site.get(id_), "price")) == {"model"}


async def test_a_check_sends_the_edits_and_the_doubts_but_not_the_list(site, new_page):
    delivery = Delivery(150)
    _, page = await opened(site, new_page, delivery.text, delivery.record())
    await cell(page, 3, "price").click()
    async with page.expect_response("**/check") as asked:
        await press(page, "Alt+x")
    answer = await asked.value
    assert len(answer.request.post_data) + len(await answer.body()) < 4000


async def test_a_row_keeps_its_doubts_its_earlier_value_and_its_source_whatever_happens_above(site, new_page):
    delivery = Delivery(6)
    record = delivery.record()
    record["items"].insert(1, delivery.items[0] | {"code": "HC-9"})
    doubt = Finding(code=Code.CONFLICT, message="It may be 7.", paths=("/items/5/quantity",))
    id_, page = await opened(site, new_page, delivery.text, record, doubt)

    await cell(page, 2, "code").click()
    await press(page, "Alt+x")
    await is_at(page, "Code, removed row")
    await checked(page)
    await expect(page.locator(".doubt")).to_have_text(re.compile(r"It may be 7\.\s+Quantity, row 5"))
    await expect(cell(page, 5, "quantity")).to_have_class(re.compile("is-doubted"))

    await page.get_by_role("button", name="Add a row to Items").click()
    await is_at(page, "Code, row 7")
    await cell(page, 4, "code").click()
    await page.keyboard.type("slip")
    await page.get_by_role("button", name="Undo", exact=True).click()
    await expect(cell(page, 4, "code")).to_contain_text("HC-1004")
    await cell(page, 7, "code").click()
    await press(page, "Alt+x")
    await is_at(page, "Code, row 6")
    await accept(page)

    stored = await site.get(id_)
    assert dumps(stored.data) == dumps(delivery.record())
    assert {field.source for field in stored.fields.values()} == {"model"}
    await page.goto(f"/extractions/{id_}")
    await expect(page.locator(".history code")).to_have_text(["/items/1"])


async def test_a_click_after_a_removal_overwrites_nothing(site, new_page):
    delivery = Delivery(5)
    _, page = await opened(site, new_page, delivery.text, delivery.record())
    before = await page.evaluate(SHOWN)
    await page.get_by_role("button", name="Remove row 3").click()
    await drag_over(page, "Delivery note")
    await checked(page)
    assert await page.evaluate(SHOWN) == before[:2] + before[3:]


async def test_a_double_click_removes_one_row_and_tab_then_enter_removes_nothing(site, new_page):
    delivery = Delivery(5)
    written = closed(supplier=STRING, items={"type": "array", "items": ITEM}) | {"required": ["supplier"]}
    _, page = await opened(site, new_page, delivery.text, delivery.record(), written=written)
    before = await page.evaluate(SHOWN)
    await page.get_by_role("button", name="Remove row 2").dblclick()
    assert await page.evaluate(SHOWN) == before[:1] + before[2:]
    await page.get_by_role("button", name="Restore the removed row").click()

    await page.get_by_label("Supplier").focus()
    await press(page, "Tab", "Enter", "Tab", "Enter")
    await checked(page)
    assert await page.evaluate(SHOWN) == before


async def test_a_row_is_inserted_where_it_is_missing_and_the_page_opens_there(site, new_page):
    delivery = Delivery(80)
    record = delivery.record({69: {"quantity": None}})
    del record["items"][70]
    id_, page = await opened(site, new_page, delivery.pdf, record)
    await page.locator(".doubt", has_text="A value is missing").get_by_role("button").click()
    await is_at(page, "Quantity, row 70")
    await expect(page.locator(".box.band").first).to_be_in_viewport()
    await page.keyboard.type(str(delivery.items[69]["quantity"]))
    await press(page, "Alt+i")
    await is_at(page, "Code, row 71")
    await page.keyboard.type("\n".join(map(str, delivery.items[70].values())))
    await accept(page)
    stored = await site.get(id_)
    assert dumps(stored.data) == dumps(delivery.record())
    assert sources(stored, "code")[69:72] == ["model", "reviewer", "model"]


async def test_the_page_opens_at_the_row_of_a_missing_value(site, new_page):
    delivery = Delivery(80)
    _, page = await opened(site, new_page, delivery.pdf, delivery.record({69: {"quantity": None}}))
    await is_at(page, "Quantity, row 70")
    await expect(page.locator(".sheet").last.locator(".box.band").first).to_be_in_viewport()


async def test_a_rival_value_is_taken_with_one_key(site, new_page):
    delivery = Delivery(8)
    record = delivery.record({4: {"price": delivery.list_prices[4]}})
    id_, page = await opened(site, new_page, delivery.text, record)
    await expect(page.get_by_role("button", name=f"Take {delivery.items[4]['price']}")).to_be_visible()
    await press(page, "Alt+v")
    await accept(page)
    assert dumps((await site.get(id_)).data) == dumps(delivery.record())


async def test_rows_that_were_not_read_stay_a_finding_whatever_else_is_changed(site, new_page):
    delivery = Delivery(30)
    unread = Finding(
        code=Code.INCOMPLETE, message="No reply got to the end of this field.", paths=("/items",)
    )
    record = delivery.record(items=delivery.items[:12], supplier="Harbour")
    id_, page = await opened(site, new_page, delivery.text, record, unread)
    await page.get_by_label("Supplier").fill(SUPPLIER)
    await press(page, "Control+Enter")
    await expect(page.locator("#standing")).to_contain_text("Not saved.")
    await expect(page.locator("#doubts")).to_contain_text("Part of it was not read.")
    await is_at(page, "Note")
    await accept(page, "Only the first 12 were delivered.")
    assert "incomplete" in {finding.code for finding in (await site.get(id_)).findings}


async def test_a_grid_can_be_read_and_walked_on_an_extractions_page_and_passes_axe(site, new_page):
    delivery = Delivery(8)
    id_, page = await opened(site, new_page, delivery.text, delivery.record({2: {"code": "HC-77"}}))
    await press(page, "ArrowDown", "Alt+x", "Alt+i")
    for path in (None, f"/extractions/{id_}"):
        if path:
            await page.goto(path)
        await assert_accessible(page)
    await cell(page, 1, "code").click()
    await press(page, "ArrowDown", "x")
    await expect(page.get_by_label("Code, row 2")).to_have_value("HC-1002")
    assert await highlighted(page) == ["HC-1002"]


async def test_choices_and_lists_of_words_have_cells_and_other_items_are_forms_of_their_own(site, new_page):
    words = {"type": "array", "items": STRING}
    part = closed(name=STRING, kind={"enum": ["rope", "chain"]}, colours=words)
    crate = closed(mark=NULLABLE, parts={"type": "array", "items": part})
    written = closed(crates={"type": "array", "items": crate}, ports=words)
    line = {"name": "Line", "kind": "rope", "colours": ["red"]}
    record = {"crates": [{"mark": "A1", "parts": []}, {"mark": "B2", "parts": [line]}], "ports": ["Pune"]}
    id_, page = await opened(site, new_page, "A1 B2 Line red blue Pune Goa", record, written=written)

    await page.get_by_role("gridcell", name="rope").click()
    await page.get_by_label("Kind, row 1").select_option(label="chain")
    await press(page, "ArrowRight", "F2", "Shift+Enter")
    await page.keyboard.type("blue")
    await page.get_by_role("button", name="Remove Crates #1").click()
    await page.get_by_role("button", name="Add a row to Ports").click()
    await page.keyboard.type("Goa")
    await accept(page, "As packed.")

    stored = await site.get(id_)
    part = line | {"kind": "chain", "colours": ["red", "blue"]}
    assert stored.data == {"crates": [{"mark": "B2", "parts": [part]}], "ports": ["Pune", "Goa"]}
    by_reviewer = {path for path, field in stored.fields.items() if field.source == "reviewer"}
    assert by_reviewer == {"/crates/0/parts/0/kind", "/crates/0/parts/0/colours/1", "/ports/1"}


async def test_the_row_tools_stay_under_the_mouse_and_a_blank_row_is_one_doubt(site, new_page):
    delivery = Delivery(40)
    _, page = await opened(site, new_page, delivery.text, delivery.record())
    await cell(page, 3, "price").click()
    await press(page, "ArrowDown")
    tool = page.get_by_role("button", name="Insert below")
    place = await tool.bounding_box()
    await tool.click(click_count=2)
    await is_at(page, "Code, row 6")
    await expect(page.locator(".doubt", has_text="A value is missing")).to_have_text(re.compile("in 2 rows"))
    assert await tool.bounding_box() == place


async def test_a_double_click_picks_a_column_once_the_page_stays_and_a_button_undoes_it(site, new_page):
    delivery = Delivery(100)
    _, page = await opened(site, new_page, delivery.pdf, delivery.with_list_prices())
    sheet, alert = page.locator(".sheet").first, page.get_by_role("alert")
    frame = await sheet.bounding_box()
    x, y = frame["width"] * 440 / WIDTH, frame["height"] * 152 / HEIGHT
    await page.mouse.dblclick(frame["x"] + x, frame["y"] + y)
    await expect(page.locator("#standing")).to_contain_text("It passes the checks.")
    await expect(alert).to_contain_text("Filled all 100 rows")
    assert await sheet.bounding_box() == frame
    await page.get_by_role("button", name="Undo the last edit").click()
    await expect(cell(page, 2, "price")).to_have_text(str(delivery.list_prices[1]))
    await expect(alert).to_be_empty()


async def test_a_late_reading_does_not_replace_what_was_typed_and_a_pasted_cell_is_one_line(site, new_page):
    delivery, held = Delivery(5), asyncio.Queue()
    _, page = await opened(site, new_page, delivery.text, delivery.record())
    await page.route("**/readings", held.put, times=1)
    await cell(page, 2, "code").click()
    await drag_over(page, "HC-1004")
    reading = await held.get()
    await press(page, "Escape")
    await page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    await page.evaluate("navigator.clipboard.writeText('Pasted\\r\\n')")
    await press(page, "Control+v")
    await reading.continue_()
    await cell(page, 3, "code").click()
    await drag_over(page, "HC-1005")
    await expect(page.get_by_label("Code, row 3")).to_have_value("HC-1005")
    assert (await page.evaluate(SHOWN))[1][0] == "Pasted"


async def test_an_inner_lists_heading_removes_nothing_and_a_new_entry_takes_typing_at_once(site, new_page):
    crates = {"type": "array", "items": closed(parts={"type": "array", "items": closed(name=STRING)})}
    written = closed(crates=crates, marks={"type": "object", "additionalProperties": STRING})
    record, held = {"crates": [{"parts": [{"name": "Line"}]}], "marks": {}}, asyncio.Queue()
    id_, page = await opened(site, new_page, "Line. Weight: heavy", record, written=written)
    await page.get_by_role("gridcell", name="Line").click()
    await press(page, "ArrowUp", "Alt+x")

    await page.route("**/check", held.put, times=1)
    await page.get_by_label("Name of a new entry in Marks").focus()
    await page.keyboard.type("Weight\nhea")
    await (await held.get()).continue_()
    await is_at(page, "Weight")
    await page.keyboard.type("vy")
    await accept(page, "As marked.")
    assert (await site.get(id_)).data == record | {"marks": {"Weight": "heavy"}}


class Reviewer:
    """Edits a grid at random, and keeps their own account of it: each row's stored item, texts and state."""

    def __init__(self, page, items, seed):
        self.page, self.chance = page, random.Random(seed)
        self.rows = [
            {"item": item, "texts": [str(each) for each in item.values()], "kept": True} for item in items
        ]
        self.done, self.undone = [], []

    def remember(self):
        self.done.append([row | {"texts": list(row["texts"])} for row in self.rows])
        self.undone = []

    def fresh_text(self, column):
        return str(self.chance.randint(100_000, 999_999)) if column > 1 else f"T{self.chance.random():.6f}"

    async def go_to(self, index, column=0):
        await self.page.locator("tbody tr").nth(index).locator("td").nth(column).dispatch_event("mousedown")
        await self.page.evaluate("document.activeElement.select()")

    def any_row(self, *, kept=True):
        return self.chance.choice([n for n, row in enumerate(self.rows) if row["kept"] or not kept])

    async def type(self):
        index, column = self.any_row(), self.chance.randrange(len(KEYS))
        await self.write(index, column)

    async def write(self, index, column):
        await self.page.get_by_label("Note").focus()  # Each visit to a cell is one step.
        await self.go_to(index, column)
        self.remember()
        self.rows[index]["texts"][column] = self.fresh_text(column)
        await self.page.keyboard.insert_text(self.rows[index]["texts"][column])

    async def revert(self):
        index, column = self.any_row(), self.chance.randrange(len(KEYS))
        row = self.rows[index]
        stored = str(row["item"][KEYS[column]]) if row["item"] else ""
        await self.go_to(index, column)
        if row["texts"][column] != stored:
            self.remember()
            row["texts"][column] = stored
        await press(self.page, "Alt+u")

    async def insert(self):
        index, is_below = self.any_row(), self.chance.random() < 0.5
        await self.go_to(index)
        self.remember()
        self.rows.insert(index + is_below, {"item": None, "texts": [""] * len(KEYS), "kept": True})
        await press(self.page, "Alt+i" if is_below else "Alt+a")

    async def toggle(self):
        index = self.any_row(kept=sum(row["kept"] for row in self.rows) > 20)
        row = self.rows[index]
        is_out_of_sight = not (row["kept"] or row["item"] or any(row["texts"]))
        if not is_out_of_sight and sum(each["kept"] for each in self.rows) > 2:
            await self.go_to(index)
            self.remember()
            row["kept"] = not row["kept"]
            await press(self.page, "Alt+x")

    async def undo(self):
        await self.step_back(self.done, self.undone, "Control+z")

    async def redo(self):
        await self.step_back(self.undone, self.done, "Control+Shift+z")

    async def step_back(self, source, target, key):
        await self.go_to(self.any_row())
        if source:
            target.append(self.rows)
            self.rows = source.pop()
        await press(self.page, key)

    async def reload(self):
        await self.page.reload()
        await expect(self.page.locator("#review")).not_to_have_attribute("aria-busy", "true")
        self.undone = []

    async def work(self, steps):
        actions = [self.type, self.revert, self.insert, self.toggle, self.undo, self.redo, self.reload]
        for action in self.chance.choices(actions, [5, 2, 3, 5, 4, 2, 1], k=steps):
            await action()
            assert await self.page.evaluate(SHOWN) == [row["texts"] for row in self.rows if row["kept"]], (
                action
            )
        for index, row in enumerate(self.rows):  # The schema takes no blank.
            for column, text in enumerate(row["texts"]):
                if row["kept"] and not text:
                    await self.write(index, column)


@pytest.mark.parametrize("seed", range(4))
async def test_after_any_edits_undos_and_reloads_what_the_grid_shows_is_stored(site, new_page, seed):
    delivery = Delivery(6)
    delivery.items[4] = delivery.items[1]  # Two rows that only their identity tells apart.
    id_, page = await opened(site, new_page, delivery.text, delivery.record())
    reviewer = Reviewer(page, delivery.items, seed)
    await reviewer.work(steps=45)
    shown = await page.evaluate(SHOWN)
    await accept(page, "Edited at random.")

    stored = await site.get(id_)
    assert [[str(item[key]) for key in KEYS] for item in stored.data["items"]] == shown
    assert all(isinstance(item["price"], int | Decimal) for item in stored.data["items"])
    kept = [row for row in reviewer.rows if row["kept"]]
    for column, key in enumerate(KEYS):
        is_as_read = [row["item"] and str(row["item"][key]) == row["texts"][column] for row in kept]
        assert sources(stored, key) == ["model" if each else "reviewer" for each in is_as_read]
