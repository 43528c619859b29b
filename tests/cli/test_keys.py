from support.scripted import ScriptedEngine
from support.service import RIGHT, TEXT


def test_a_first_key_for_another_tenant_says_where_the_earlier_work_is(assay, tmp_path):
    (tmp_path / "bill.txt").write_text(TEXT)
    assay("extract", "bill.json", "bill.txt", engine=ScriptedEngine(RIGHT))

    created = assay("keys", "create", "--tenant", "acme", "--role", "admin")
    assert created.out.startswith("assay_")
    assert "`default` (extractions: 1)" in created.err
    assert assay("keys", "create", "--role", "admin").err == ""


def test_a_key_takes_several_roles_and_contracts_and_may_replace_another(assay):
    assay("keys", "create", "--role", "submit")
    [old] = assay("keys", "list").lines
    options = "--role submit --role read --role submit --contract bill --contract inline"
    assay("keys", "create", *options.split(), "--replaces", old["id"])

    _, new = assay("keys", "list").lines
    assert (old["roles"], old["contracts"]) == (["submit"], None)
    assert (new["roles"], new["contracts"]) == (["submit", "read"], ["bill", "inline"])
    assert new["submits_as"] == old["id"]


def test_a_key_that_could_not_work_as_asked_is_not_made(assay):
    old = assay("keys", "create", "--tenant", "acme", "--role", "submit").out.strip()
    for option, value, words in [
        ("--contract", "bill@2", "no version"),
        ("--replaces", "0123456789ab", "no such key"),
        ("--replaces", old, "tenant `acme`"),
    ]:
        refused = assay("keys", "create", "--role", "submit", option, value)
        assert (refused.status, refused.out) == (1, "")
        assert words in refused.err
    assert len(assay("keys", "list").lines) == 1
