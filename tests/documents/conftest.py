import pytest

from assay.extras import EXTRAS


@pytest.fixture
def no_ocr(monkeypatch):
    monkeypatch.setitem(EXTRAS, "ocr", ("no_such_module",))
