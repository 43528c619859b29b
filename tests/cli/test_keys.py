from support.scripted import ScriptedEngine
from support.service import RIGHT, TEXT


def test_a_first_key_for_another_tenant_says_where_the_earlier_work_is(assay, tmp_path):
    (tmp_path / "bill.txt").write_text(TEXT)
    assay("extract", "bill.json", "bill.txt", engine=ScriptedEngine(RIGHT))

    created = assay("keys", "create", "--tenant", "acme", "--role", "admin")
    assert created.out.startswith("assay_")
    assert "`default` (extractions: 1)" in created.err
    assert assay("keys", "create", "--role", "admin").err == ""
