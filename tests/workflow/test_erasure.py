import pytest

from assay.contracts.contract import build_contract
from assay.store.tables import contracts
from assay.workflow.access.keys import LOCAL_CALLER
from assay.workflow.contracts.policies import Policy
from assay.workflow.records.retention import redacted
from assay.workflow.refusals import Expired
from assay.workflow.service import open_service
from support.scripted import ScriptedEngine
from support.service import BILL, RIGHT, TEXT, TOO_LARGE, bill, everything_stored, working

TENANT = "default"
HOOK = "http://localhost/never-sent"  # A process that works only on its own submissions sends no webhooks.
CONTRACT = BILL | {"inputs": {"type": "object", "properties": {"hint": {"type": "string"}}}}
SECRETS = ("Zanzibar", "Zanzibor", "Yearly", "7,400.10", "quokka", "wombat")


@pytest.fixture
async def service(on_each_database):
    engine = ScriptedEngine(TOO_LARGE | {"vendor": "Zanzibor"})
    async with working(on_each_database, engine, own_only=True, webhook_allow=HOOK) as service:
        await service.contracts.add(TENANT, "bill", 1, CONTRACT)
        yield service


async def reviewed(service, tenant=TENANT):
    """An extraction that has left something in every table."""
    content = TEXT + "\nYearly terms apply." * 2000
    submission = bill(
        contract="bill", content=content, inputs={"hint": "quokka"}, metadata={"n": 1}, webhook=HOOK
    )
    extraction = await service.wait(tenant, await service.submit(tenant, submission))
    return await service.reviewing.decide(LOCAL_CALLER, extraction.id, "accept", RIGHT, "A wombat said so.")


async def secrets_left(service, folder):
    """In any row, and in any byte of SQLite's files."""
    files = b"".join(path.read_bytes() for path in folder.glob("assay.db*") if not path.name.endswith("shm"))
    rows = await everything_stored(service)
    return tuple(each for each in SECRETS if each in rows or each.encode() in files)


async def test_deleting_leaves_no_trace(service, tmp_path):
    extraction = await reviewed(service)
    assert await secrets_left(service, tmp_path) == SECRETS
    await service.records.erase(TENANT, extraction.id)
    assert await secrets_left(service, tmp_path) == ()
    assert extraction.id not in await everything_stored(service)


async def test_expiry_leaves_only_the_record_less_its_redacted_values(service, tmp_path):
    id_ = (await reviewed(service)).id
    await service.contracts.change_policy(TENANT, "bill", Policy(retention_days=0, redact_paths=["/vendor"]))
    await service.retention.sweep()

    assert await secrets_left(service, tmp_path) == ()
    left = await service.records.get(TENANT, id_)
    assert (left.status, left.metadata, left.usage.attempts) == ("accepted", {"n": 1}, 1)
    assert left.expired_at >= left.decided_at
    # The schema requires a vendor, so what is left is no longer `data`.
    assert (left.data, left.candidate) == (None, RIGHT | {"vendor": None})
    assert await service.records.attempts(TENANT, id_) == []
    assert [(each.decision, each.reviewer) for each in await service.records.reviews(TENANT, id_)] == [
        ("accept", "local")
    ]
    with pytest.raises(Expired):
        await service.documents.get(TENANT, id_)


async def test_expiry_spares_the_young_the_undecided_and_what_the_policy_does_not_cover(service):
    decided = await reviewed(service)
    undecided = await service.wait(TENANT, await service.submit(TENANT, bill(contract="bill")))
    inline = await service.submit(TENANT, bill(content=""))
    await service.contracts.add("other", "bill", 1, BILL)
    others = await service.submit("other", bill(contract="bill", content=""))

    async def expired_after(days):
        await service.contracts.change_policy(TENANT, "bill", Policy(retention_days=days))
        await service.retention.sweep()
        owned = [(TENANT, decided), (TENANT, undecided), (TENANT, inline), ("other", others)]
        return [bool((await service.records.get(tenant, each.id)).expired_at) for tenant, each in owned]

    assert await expired_after(0.01) == [False, False, False, False]
    assert await expired_after(0) == [True, False, False, False]
    assert (await service.records.get(TENANT, decided.id)).data == RIGHT


async def test_a_contract_that_can_no_longer_be_built_fails_its_work_and_does_not_hold_up_expiry(on_sqlite):
    uninstalled = BILL | {"rules": [{"name": "known", "python": "uninstalled"}]}
    async with open_service(on_sqlite) as service:
        extraction = await service.submit(TENANT, bill())
        await service.database.write(lambda db: db.execute(contracts.update().values(written=uninstalled)))
    async with working(on_sqlite, ScriptedEngine(RIGHT)) as service:
        [finding] = (await service.wait(TENANT, extraction)).findings
        assert (finding.code, "uninstalled" in finding.message) == ("unusable_contract", True)
        await service.contracts.change_policy(TENANT, "inline", Policy(retention_days=0))
        await service.retention.sweep()
        assert "Zanzibar" not in await everything_stored(service)


def test_redaction_reaches_every_item_and_a_maps_keys_and_adds_nothing():
    field = {"source": "model", "evidence": [{"start": 0, "end": 3, "text": "Ann"}]}
    result = {
        "record": {"people": [{"name": "Ann", "age": 3}, {"age": 4}], "owed": {"Ann": 5}},
        "findings": [{"code": "rule_failed", "paths": ["/owed/Ann", "/people"], "message": "Ann owes."}],
        "fields": {"/people/0/name": field, "/owed/Ann": field},
    }
    contract = build_contract({"type": "object", "properties": {"people": {}, "owed": {}}})
    left = redacted(result, ["/people/*/name", "/owed", "/absent/too"], contract)
    assert left["record"] == {"people": [{"name": None, "age": 3}, {"age": 4}], "owed": None}
    assert not left["breaks_schema"]
    assert "Ann" not in repr(left)


def test_expiry_erases_the_other_spelling_of_a_redacted_value():
    result = {"record": {"vendor": "ZT"}, "normalized": {"/vendor": "Zanzibar"}, "findings": [], "fields": {}}
    assert "Zanzibar" not in str(redacted(result, ["/vendor"], None))
