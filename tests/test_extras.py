import tomllib
from pathlib import Path

from assay import extras
from assay.extras import EXTRAS, has_extra, how_to_install, installed_extras


def test_every_extra_that_can_be_installed_is_known():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    assert set(EXTRAS) == set(project["optional-dependencies"])


def test_an_extra_counts_only_with_all_of_its_modules(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda module: module in ("torch", "asyncpg"))
    assert not has_extra("local")
    assert installed_extras() == ["postgres"]


def test_the_advice_gives_the_command_and_any_other_way():
    assert how_to_install("ocr") == "Run `pip install '.[ocr]'` in Assay's folder."
    assert how_to_install("local", otherwise="use vLLM") == (
        "Run `pip install '.[local]'` in Assay's folder, or use vLLM."
    )
