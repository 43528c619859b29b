"""What the Dockerfile installs, and how it runs it."""

import json

from openpyxl import Workbook

from assay.evidence.embeddings.files import DEFAULT_ENGLISH_MODEL, find
from assay.settings import Settings
from deploy.files import ROOT, pins
from deploy.image import environment, last
from support.programs import output_of
from support.service import BILL

LIST_PACKAGES = "import importlib.metadata as m; [print(f'{d.name}=={d.version}') for d in m.distributions()]"


def test_the_image_holds_locked_versions_and_the_default_extras_but_no_torch_or_tools(image):
    installed = pins(output_of([image.root / "app/bin/python", "-I", "-c", LIST_PACKAGES]))
    locked = pins((ROOT / "requirements.lock").read_text())

    assert [name for name, _ in installed - locked] == ["assay"]
    assert dict(installed).keys() >= {"asyncpg", "onnxruntime", "openpyxl", "tokenizers"}
    assert dict(installed).keys().isdisjoint({"torch", "transformers", "pytest", "uv"})


def test_the_image_reads_a_spreadsheet(image, tmp_path):
    book = Workbook()
    book.active.append(["Zanzibar Traders", 7400])
    book.save(tmp_path / "bill.xlsx")
    (tmp_path / "contract.json").write_text(json.dumps(BILL))
    command = ["assay", "verify", "contract.json", "--document", "bill.xlsx", "--reply", "-"]
    reply = '{"vendor": "Zanzibar Traders", "total": 7400}'

    verdict = output_of(command, input=reply, cwd=tmp_path, env={"PATH": image.path})

    assert json.loads(verdict)["status"] == "accepted"


def test_the_image_holds_the_default_embedding_model_and_runs_it_with_no_internet(image):
    folder = image.root / environment()["ASSAY_EMBEDDING_MODEL"].lstrip("/")
    script = "from assay.evidence.embeddings import *; print(*similarities('Miete', ['rent', 'surname']))"

    printed = output_of(
        [image.root / "app/bin/python", "-I", "-c", script],
        env={"ASSAY_EMBEDDING_MODEL": str(folder), "HF_HUB_OFFLINE": "1"},
    )

    rent, surname = map(float, printed.split())
    assert rent > surname + 0.2
    assert Settings.model_fields["embedding_model"].default in (ROOT / "docker/Dockerfile").read_text()
    assert find(str(image.root / environment()["ASSAY_ENGLISH_EMBEDDING_MODEL"].lstrip("/")))
    assert DEFAULT_ENGLISH_MODEL in (ROOT / "docker/Dockerfile").read_text()


def test_the_images_user_is_a_number_so_that_kubernetes_can_tell_it_is_not_root():
    assert int(last("USER").partition(":")[0]) > 0


def test_the_image_serves_on_the_port_that_it_exposes():
    assert json.loads(last("CMD"))[-2:] == ["--port", last("EXPOSE")]
