"""Searching what is stored, on both databases."""

from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import update

from assay.jsonvalues import loads
from assay.store import extractions, files
from assay.store.columns import first_id_at, new_id
from assay.store.database import open_database
from assay.store.queue import Lane
from assay.store.reach import Reach
from assay.store.search import Scope
from assay.store.tables import extractions as table
from assay.workflow.records import matching, search
from assay.workflow.records.matching import Words, folded
from assay.workflow.records.search import Passage, Search

FILLER = "Terms apply — € 12. " * 5000
WHOLE = Scope(reach=Reach("t"))


@pytest.fixture
async def database(on_each_database):
    async with open_database(on_each_database) as database:
        yield database


async def add(database, text, *, tenant="t", name=None, record=None, metadata=None, at=None, **columns):
    id_ = first_id_at(at) if at else new_id()

    def store(connection):
        own = {"id": id_, "contract_name": "bill", "contract_version": 1, "contract_digest": "d"}
        sent = {"metadata": metadata or {}, "inputs": {}, "text": text}
        extractions.add(connection, tenant, own, sent, lane=Lane.BACKGROUND, delay=0)
        if changes := columns | ({"created_at": at.timestamp()} if at else {}):
            connection.execute(update(table).where(table.c.id == id_).values(changes))
        if name:
            files.add_name(connection, id_, name)
        if record:
            extractions.add_result(connection, id_, {"record": record, "findings": [], "fields": {}})

    await database.write(store)
    return id_


async def page(database, query, scope=WHOLE, cursor=None, limit=50):
    return await Search(database).page(scope, Words(query), cursor, limit)


async def found(database, query, scope=WHOLE):
    return [item.id for item in (await page(database, query, scope)).items]


def marks(text, query):
    return [part.text for part in Words(query).marked(text) if part.is_match]


ALIKE = [
    ("Café", "cafe"),
    ("cafe", "CAFÉ"),
    ("Cafe\u0301", "café"),
    ("STRASSE", "Straße"),
    ("Straße", "strasse"),
    ("İSTANBUL", "istanbul"),
    ("Diyarbak\u0131r", "DIYARBAKIR"),
    ("ΟΔΟΣ", "οδός"),
    ("Łódź", "lodz"),
    ("\uff11\uff12\uff13", "123"),
    ("१२३", "123"),
    ("O\u2019Brien", "o'brien"),
    ("Rech\u00adnung", "rechnung"),
    ("ﬁnal", "final"),
    ("مُحَمَّد", "محمد"),
    ("請求\n書", "請求書"),
    ("ｶｰﾄﾞ", "カード"),
    ("ใบแจ้ง\u200bหนี้", "แจ้งหนี้"),
    ("a.*(\\", "A.*(\\"),
]
UNLIKE = [
    ("काल", "कल"),
    ("कुल", "कल"),
    ("ข้าว", "ขาว"),
    ("カード", "カート"),
    ("한", "하"),
    ("ca fe", "cafe"),
    ("a", "%"),
]


async def test_case_and_accents_are_folded_and_other_marks_are_not(database):
    for pairs, is_found in ((ALIKE, True), (UNLIKE, False)):
        for text, query in pairs:
            id_ = await add(database, f"前{text}後")
            assert (id_ in await found(database, query)) is is_found, (text, query)


def test_a_text_folds_as_its_characters_do_alone():
    characters = [chr(code) for code in range(0x20000) if not 0xD800 <= code <= 0xDFFF]
    for size in (20, 2000):
        for start in range(0, len(characters), size):
            some = characters[start : start + size]
            assert folded("".join(some)) == "".join(map(folded, some)) == folded(folded("".join(some)))


def test_a_match_is_marked_as_the_document_spells_it():
    assert marks("Maße im Cafe\u0301, ﬁne café", "cafe fine masse") == ["Maße", "Cafe\u0301", "ﬁne", "café"]
    assert "".join(part.text for part in Words("abc bcd b").marked("xabcdx")) == "xabcdx"


def test_a_word_is_found_wherever_a_piece_of_the_text_ends():
    words = Words("カード münchen")
    for shift in range(-30, 500):
        text = "x" * (matching._PIECE_BYTES + shift) + " カード Mu\u0308nchen " + "y" * 600
        occurrences = words.occurrences(text.encode(), words.patterns)
        assert len(occurrences) == 2
        assert not Words("カート").occurrences(text.encode(), Words("カート").patterns)


async def test_each_word_may_be_anywhere_in_the_document_its_name_record_or_metadata(database):
    record = loads('{"rows": [{"price": 7400.10}], "paid": true}') | {"notes": FILLER}
    text = f"Opening\0 {FILLER} the Zanzibar clause {FILLER}"
    id_ = await add(database, text, name="März.pdf", record=record, metadata={"batch": ["B-77"]})
    await add(database, "Zanzibar")
    hit = await page(database, "marz zanzibar clause 7400.10 b-77")
    assert [item.id for item in hit.items] == [id_]
    in_document, in_record, in_metadata = hit.passages[id_]
    assert in_document.text.startswith("…")
    assert "12. the Zanzibar clause Terms" in in_document.text
    assert (in_record.text[:7], in_metadata) == ("7400.10", Passage("metadata", "B-77"))
    for key in ("price", "batch", "true", "findings"):
        assert await found(database, key) == []


async def test_a_search_stays_within_reach(database):
    await add(database, "secret", tenant="other")
    own, _ = (
        await add(database, "secret", submitted_by="ada"),
        await add(database, "secret", contract_name="b"),
    )
    for query in ("secret", ""):
        for reach in (Reach("t", frozenset(["bill", "c"])), Reach("t", submitter="ada")):
            assert await found(database, query, Scope(reach=reach)) == [own]
        assert await found(database, query, Scope(reach=Reach("t", frozenset()))) == []


@pytest.mark.parametrize(("seconds", "limit"), [(0, 50), (60, 2), (0, 1)])
async def test_going_on_from_each_stop_finds_every_hit_once(database, monkeypatch, seconds, limit):
    monkeypatch.setattr(search, "_SECONDS", seconds)
    monkeypatch.setattr(search, "_AT_ONCE", 3)
    texts = [
        "rope",
        "lamp",
        f"{FILLER} rope",
        "rope",
        None,
        FILLER,
        "rope",
        "lamp",
        "rope",
        "rope",
        "",
        "lamp",
    ]
    ids = [await add(database, text) for text in texts]
    pages = [await page(database, "rope", limit=limit)]
    while pages[-1].next_cursor:
        pages.append(await page(database, "rope", cursor=pages[-1].next_cursor, limit=limit))
    wanted = [id_ for id_, text in zip(ids, texts, strict=True) if "rope" in (text or "")]
    assert [item.id for each in pages for item in each.items] == wanted[::-1]
    assert (sum(each.searched for each in pages), sum(each.without_text for each in pages)) == (12, 2)
    assert len(pages) > 2
    assert any(each.stopped_at for each in pages) is (seconds == 0)


async def test_the_filters_list_what_they_count(database):
    day = datetime(2026, 3, 31, tzinfo=UTC)
    end, moment = day + timedelta(days=1), timedelta(milliseconds=1)
    await add(database, "x", at=day - moment, decided_by="checks")
    first = await add(database, "x", at=day, decided_by="checks")
    last = await add(database, "x", at=end - moment, decided_by="reviewer", contract_version=2)
    await add(database, "x", at=end, decided_by="reviewer")
    for more, wanted in [
        ({}, [last, first]),
        ({"decided_by": "checks"}, [first]),
        ({"decided_by": "reviewer"}, [last]),
        ({"version": 2}, [last]),
    ]:
        scope = Scope(reach=Reach("t"), since=day, before=end, **more)
        assert await found(database, "", scope) == await found(database, "x", scope) == wanted
        assert await Search(database).count(scope, 9) == len(wanted)
