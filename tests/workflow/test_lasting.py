"""What reviews taught one version reaches the others, and never as something false."""

import pytest

from assay.evaluation.cases import parse_cases
from assay.jsonvalues import dumps
from assay.workflow.access.keys import LOCAL_CALLER
from assay.workflow.contracts.policies import Policy
from assay.workflow.learning.examples import Examples
from assay.workflow.learning.labels import Export
from assay.workflow.queue.intake import Submission
from assay.workflow.releases.promotions import NewPromotion
from support import shops
from support.records import NULLABLE, NUMBER, STRING, closed
from support.renames import (
    LINES,
    ORDER,
    QUANTITY,
    QUANTITY_BY_SET,
    RECORD,
    SUPPLIER,
    SUPPLIER_BY_SET,
    SWAPPED,
    changed,
    listing,
    version,
)
from support.scripted import ScriptedEngine, written_with
from support.service import working

TEXT = "Heron sells to Ada of Leith\nTea 2\nSalt 5\nNet 10\nTotal 12"
ROWS = [{"name": "Tea", "quantity": 2}, {"name": "Salt", "quantity": 5}]
AS_SUPPLIER = changed(RECORD, vendor=("supplier", "Heron"))


@pytest.fixture
def engine():
    return ScriptedEngine(RECORD)


@pytest.fixture
async def service(on_sqlite, engine):
    async with working(on_sqlite, engine, own_only=True) as service:
        yield service


async def store(service, *written):
    added = [await service.contracts.add("default", "order", n, each) for n, each in enumerate(written, 1)]
    return [contract for contract, _ in added]


async def teach(service, contract, *reviews, **notes):
    cases = [{"id": n, "text": text, "expected": record} | notes for n, (text, record) in enumerate(reviews)]
    parsed = parse_cases("\n".join(map(dumps, cases)).encode(), contract, "cases", None)
    await service.importer.add(LOCAL_CALLER, contract, parsed, examples_only=True)


async def taught(service, contract):
    found = await Examples(service.database, service.contracts).similar("default", contract, TEXT)
    return [(each.record, list(each.unlabelled)) for each in found]


async def exported(service, contract):
    return [case async for case in Export(service.database, service.contracts, "default", contract).cases()]


async def make_live(service, number):
    await service.promotions.ask(LOCAL_CALLER, "order", NewPromotion(version=number, force=True, reason="."))


async def extract(service, text, contract="order"):
    submitted = await service.submit("default", Submission(contract=contract, content=text))
    return await service.wait("default", submitted)


RENAMES = [
    (SUPPLIER, AS_SUPPLIER),
    (SUPPLIER_BY_SET, AS_SUPPLIER),
    (QUANTITY, RECORD | {"items": ROWS}),
    (QUANTITY_BY_SET, RECORD | {"items": ROWS}),
    (LINES, changed(RECORD, items=("lines", ROWS))),
    (SWAPPED, RECORD | {"net": 12, "total": 10}),
]


@pytest.mark.parametrize("is_backwards", [False, True])
@pytest.mark.parametrize(("written", "record"), RENAMES)
async def test_a_review_follows_a_rename_either_way(service, written, record, is_backwards):
    sides = list(zip(await store(service, ORDER, written), (RECORD, record), strict=True))
    (source, reviewed), (target, expected) = reversed(sides) if is_backwards else sides
    await teach(service, source, (TEXT, reviewed))
    assert dumps(await taught(service, target)) == dumps([(expected, [])])  # The keys' order too.
    [case] = await exported(service, target)
    assert (case["expected"], case.get("unlabelled")) == (expected, None)


def described(net, total):
    return version(net=NUMBER | {"description": net}, total=NUMBER | {"description": total})


@pytest.mark.parametrize(
    ("later", "changes", "unlabelled"),
    [
        ([version({"set": {"/note": "'none'"}}, note=STRING)], {}, ["/note"]),
        ([version(note=NULLABLE)], {}, ["/note"]),
        ([version(items=listing(name=STRING, qty=NUMBER, unit=NULLABLE))], {}, ["/items/*/unit"]),
        (
            [
                version(
                    {"set": {"/items": "data.items.map(i, {'name': i.name, 'qty': i.qty, 'unit': 'kg'})"}},
                    items=listing(name=STRING, qty=NUMBER, unit=STRING),
                )
            ],
            {},
            ["/items/*/unit"],
        ),
        ([version(net=None)], {"net": None}, []),
        ([version(vendor=("supplier", STRING))], {"vendor": None}, ["/supplier"]),
        ([version(total=STRING)], {"total": None}, ["/total"]),
        ([version(kind={"enum": ["wares", "service"]})], {"kind": None}, ["/kind"]),
        (
            [
                version(
                    {"set": {"/kind": "data.kind == 'goods' ? 'wares' : data.kind"}},
                    kind={"enum": ["wares", "service"]},
                )
            ],
            {"kind": "wares"},
            [],
        ),
        (
            [version({"rename": {"/total": "/gross"}, "set": {"/total": "0"}}, gross=NUMBER)],
            {"total": ("gross", 12)},
            ["/total"],
        ),
        (
            [version({"remove": ["/net"]}, net=None), version({"from": 2, "set": {"/net": "0"}})],
            {"net": None},
            ["/net"],
        ),
        (
            [
                version({"set": {"/tax": "0"}}, tax=NUMBER),
                version(
                    {"from": 2, "rename": {"/tax": "/vat"}, "set": {"/net": "12 - data.tax"}}, vat=NUMBER
                ),
            ],
            {"net": None},
            ["/vat", "/net"],
        ),
        (
            [described("Before tax.", "After tax."), described("After tax.", "Before tax.")],
            {"net": None, "total": None},
            ["/net", "/total"],
        ),
        ([described("Before tax.", "After tax."), described("Without tax.", "With tax.")], {}, []),
    ],
)
async def test_a_review_teaches_only_what_it_still_says(service, later, changes, unlabelled):
    first, *_, last = await store(service, ORDER, *later)
    await teach(service, first, (TEXT, RECORD))
    assert await taught(service, last) == [(changed(RECORD, **changes), unlabelled)]


async def test_a_version_with_no_migration_descends_from_the_one_that_it_is_like(service):
    reworded = {"schema": SUPPLIER["schema"], "prompt": "Be brief."}
    first, second, third, undone = await store(service, ORDER, SUPPLIER, reworded, ORDER | {"prompt": "Hi."})
    await teach(service, first, (TEXT, RECORD))
    await teach(service, second, (f"{TEXT} again", AS_SUPPLIER))
    assert await taught(service, third) == [(AS_SUPPLIER, [])] * 2
    assert await taught(service, undone) == [(RECORD, [])] * 2


async def test_a_copy_of_a_version_with_its_migration_keeps_the_new_fields_labels(service):
    noted = version({"set": {"/note": "null"}}, note=NULLABLE)
    _, second, third = await store(service, ORDER, noted, noted | {"prompt": "Be brief."})
    await teach(service, second, (TEXT, RECORD | {"note": "Ada"}))
    assert await taught(service, third) == [(RECORD | {"note": "Ada"}, [])]


async def test_an_earlier_version_learns_nothing_of_a_field_that_a_later_one_redefined(service):
    first, second = await store(service, ORDER, version({"set": {"/total": "data.total * 100"}}))
    await teach(service, second, (TEXT, RECORD | {"total": 1200}))
    assert await taught(service, first) == [(changed(RECORD, total=None), ["/total"])]


async def test_a_review_teaches_nothing_until_the_chain_is_whole(service):
    [first] = await store(service, ORDER)
    again = version({"from": 2, "rename": {"/supplier": "/seller"}}, vendor=("seller", STRING))
    third, _ = await service.contracts.add("default", "order", 3, again)
    await teach(service, first, (TEXT, RECORD))
    assert await taught(service, third) == []
    await service.contracts.add("default", "order", 2, SUPPLIER)
    assert await taught(service, third) == [(changed(RECORD, vendor=("seller", "Heron")), [])]


async def test_a_cases_notes_follow_a_rename(service):
    first, second = await store(service, ORDER, LINES)
    await teach(
        service, first, (TEXT, RECORD), unlabelled=["/items/*/qty"], normalized={"/items/1/name": "S"}
    )
    [case] = await exported(service, second)
    assert (case["unlabelled"], case["normalized"]) == (["/lines/*/quantity"], {"/lines/1/name": "S"})


async def test_a_renamed_input_is_given_under_its_new_name(service):
    given = STRING | {"x-assay-origin": "input"}
    renaming = version(SUPPLIER["migrate"], vendor=("supplier", given))
    first, second = await store(service, version(vendor=given), renaming)
    await teach(service, first, (TEXT, RECORD), inputs={"vendor": "Heron"})
    [case] = await exported(service, second)
    assert case["inputs"] == {"supplier": "Heron"}


def with_supplier(members):
    return changed(members, shop=("supplier", members["shop"]))


@pytest.mark.parametrize(
    "migrate", [{"rename": {"/shop": "/supplier"}}, {"set": {"/supplier": "data.shop"}, "remove": ["/shop"]}]
)
async def test_a_renamed_field_reads_as_well_as_before(service, engine, migrate):
    bills = [shops.bill(shop, seed) for shop in shops.LAYOUTS for seed in range(17)]
    text, right = shops.bill("Quill & Sons", "new")
    answers = dict(bills) | {text: right | {"shop": "Stationery since forever"}}

    def answer(request):
        record = next(each for text, each in answers.items() if text in request.messages[-1].content)
        return written_with(with_supplier(record) if "supplier" in request.messages[0].content else record)

    engine.script = [answer]
    second = {"schema": closed(**with_supplier(shops.SCHEMA["properties"])), "migrate": {"from": 1} | migrate}
    first, _ = await store(service, shops.SCHEMA, second)
    await teach(service, first, *bills)
    await service.calibration.run("default", "order", engine)
    before = await extract(service, text)
    await make_live(service, 2)
    engine.requests.clear()
    await service.calibration.run("default", "order", engine)
    after = await extract(service, text)

    assert (before.data, after.data, after.calibrated) == (right, with_supplier(right), True)
    assert after.fields["/supplier"].source == before.fields["/shop"].source == "layout"
    assert after.confidence == pytest.approx(before.confidence, abs=0.005)
    assert all(len(request.messages) > 2 for request in engine.requests)  # Each had an example.


def table(*rows):
    lines = [f"{name:<12}{first:>8}{second:>8}" for name, first, second in [("Ware", "Alfa", "Beta"), *rows]]
    return "Packing list\n\n" + "\n".join(lines)


@pytest.mark.parametrize("written", [QUANTITY, QUANTITY_BY_SET])
async def test_a_renamed_column_is_read_as_a_review_showed_with_no_model(service, engine, written):
    def only_items(each):
        return each | {"schema": closed(items=each["schema"]["properties"]["items"])}

    first, _ = await store(service, only_items(ORDER), only_items(written))
    reviewed = [("Tea", 31, 2), ("Salt", 47, 5), ("Rice", 12, 9), ("Oats", 85, 4)]
    await teach(
        service, first, (table(*reviewed), {"items": [{"name": n, "qty": q} for n, _, q in reviewed]})
    )
    rows = [("Figs", 64, 7), ("Nuts", 28, 3), ("Peas", 93, 6), ("Corn", 56, 8)]
    read = await extract(service, table(*rows), "order@2")
    assert read.data == {"items": [{"name": name, "quantity": quantity} for name, _, quantity in rows]}
    assert engine.requests == []


async def counted(service):
    return (await service.contracts.policy("default", "order")).counted_paths


async def test_counted_paths_follow_a_promotion_and_a_roll_back(service):
    await store(service, ORDER, LINES)
    await service.contracts.change_policy("default", "order", Policy(counted_paths=["/items/*/qty", "/net"]))
    await make_live(service, 2)
    assert await counted(service) == ["/lines/*/quantity", "/net"]
    await service.promotions.ask(LOCAL_CALLER, "order", NewPromotion(roll_back=True))
    assert await counted(service) == ["/items/*/qty", "/net"]


async def test_a_version_that_lacks_a_counted_field_counts_all_of_its_own(service, engine):
    await store(service, ORDER, SUPPLIER)
    await service.contracts.change_policy("default", "order", Policy(counted_paths=["/vendor"]))
    engine.script = [written_with(AS_SUPPLIER, supplier=0.02)]
    read = await extract(service, TEXT, "order@2")
    assert read.confidence <= read.fields["/supplier"].confidence < 0.6


@pytest.mark.parametrize(
    "paths", [["/buyer", "/items/*/qty"], ["/buyer", "/city", "/lines/*/quantity"], ["/buyer", "/*/*/qty"]]
)
async def test_a_field_is_redacted_under_each_of_its_names(service, engine, paths):
    renames = LINES["migrate"]["rename"] | {"/buyer/city": "/city"}
    lines = "lines", LINES["schema"]["properties"]["lines"]
    await store(
        service, ORDER, version({"rename": renames}, items=lines, buyer=closed(name=STRING), city=NULLABLE)
    )
    later = changed(RECORD, items=("lines", ROWS), buyer={"name": "Ada"}, city="Leith")
    first, second = [await service.contracts.find("default", f"order@{n}") for n in (1, 2)]
    await teach(service, first, (TEXT, RECORD))
    await teach(service, second, (f"{TEXT} again", later))
    await service.contracts.change_policy("default", "order", Policy(retention_days=0, redact_paths=paths))
    await service.retention.sweep()
    new, old = [each.candidate for each in (await service.records.page("default")).items]
    assert (old["buyer"], old["items"][1], old["vendor"]) == (None, {"name": "Salt", "qty": None}, "Heron")
    assert (new["buyer"], new["city"], new["lines"][1]["quantity"]) == (None, None, None)
