"""What the Dockerfile installs, and how it runs it."""

import json

from openpyxl import Workbook

from deploy.files import ROOT, pins
from deploy.image import last
from support.programs import output_of
from support.service import BILL

LIST_PACKAGES = "import importlib.metadata as m; [print(f'{d.name}=={d.version}') for d in m.distributions()]"


def test_the_image_holds_locked_versions_and_the_default_extras_but_no_torch_or_tools(image):
    installed = pins(output_of([image.root / "app/bin/python", "-I", "-c", LIST_PACKAGES]))
    locked = pins((ROOT / "requirements.lock").read_text())

    assert [name for name, _ in installed - locked] == ["assay"]
    assert dict(installed).keys() >= {"asyncpg", "openpyxl"}
    assert dict(installed).keys().isdisjoint({"torch", "transformers", "onnxruntime", "pytest", "uv"})


def test_the_image_reads_a_spreadsheet(image, tmp_path):
    book = Workbook()
    book.active.append(["Zanzibar Traders", 7400])
    book.save(tmp_path / "bill.xlsx")
    (tmp_path / "contract.json").write_text(json.dumps(BILL))
    command = ["assay", "verify", "contract.json", "--document", "bill.xlsx", "--reply", "-"]
    reply = '{"vendor": "Zanzibar Traders", "total": 7400}'

    verdict = output_of(command, input=reply, cwd=tmp_path, env={"PATH": image.path})

    assert json.loads(verdict)["status"] == "accepted"


def test_the_images_user_is_a_number_so_that_kubernetes_can_tell_it_is_not_root():
    assert int(last("USER").partition(":")[0]) > 0


def test_the_image_serves_on_the_port_that_it_exposes():
    assert json.loads(last("CMD"))[-2:] == ["--port", last("EXPOSE")]
