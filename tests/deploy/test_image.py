"""What the Dockerfile installs, and how it runs it."""

import json
import re

from deploy.files import ROOT
from deploy.image import last
from support.programs import output_of

LIST_PACKAGES = "import importlib.metadata as m; [print(f'{d.name}=={d.version}') for d in m.distributions()]"


def pins(text):
    found = re.findall(r"^([\w.-]+)==(\S+)", text, re.MULTILINE)
    return {(re.sub("[_.]", "-", name.lower()), version) for name, version in found}


def test_the_image_holds_locked_versions_and_the_default_extras_but_no_torch_or_tools(image):
    installed = pins(output_of([image.root / "app/bin/python", "-I", "-c", LIST_PACKAGES]))
    locked = pins((ROOT / "requirements.lock").read_text())

    assert [name for name, _ in installed - locked] == ["assay"]
    assert dict(installed).keys() >= {"asyncpg", "openpyxl"}
    assert dict(installed).keys().isdisjoint({"torch", "transformers", "onnxruntime", "pytest", "uv"})


def test_the_images_user_is_a_number_so_that_kubernetes_can_tell_it_is_not_root():
    assert int(last("USER").partition(":")[0]) > 0


def test_the_image_serves_on_the_port_that_it_exposes():
    assert json.loads(last("CMD"))[-2:] == ["--port", last("EXPOSE")]
