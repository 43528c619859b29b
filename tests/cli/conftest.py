import sys
from contextlib import nullcontext
from dataclasses import dataclass

import pytest

from assay.cli.main import main
from assay.jsonvalues import dumps, loads
from support.service import BILL


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [loads(line) for line in self.out.splitlines()]


@pytest.fixture
def assay(tmp_path, monkeypatch, capsys):
    """Runs the command in an empty folder that holds `bill.json`, on the `engine` that it is given."""
    monkeypatch.chdir(tmp_path)
    for name in ("DATABASE_URL", "ENGINE_URL", "API_KEY"):
        monkeypatch.delenv(f"ASSAY_{name}", raising=False)
    monkeypatch.setenv("ASSAY_DATA_DIR", str(tmp_path / ".data"))
    monkeypatch.setenv("COLUMNS", "200")
    (tmp_path / "bill.json").write_text(dumps(BILL))

    def run(*arguments, engine=None):
        if engine:
            monkeypatch.setattr("assay.workflow.service.open_engine", lambda _: nullcontext(engine))
        monkeypatch.setattr(sys, "argv", ["assay", *arguments])
        with pytest.raises(SystemExit) as exited:
            main()
        return Ran(exited.value.code, *capsys.readouterr())

    return run
