"""The deployment's files, as their own programs read them."""

import json
import re
import shutil
import time
from functools import cache
from pathlib import Path

import httpx
from ruamel.yaml import YAML

from support.programs import output_of, program

ROOT = Path(__file__).parents[2]


def documented(heading):
    """The blocks of commands under a heading of the page on deploying."""
    page = (ROOT / "docs/guides/deploying.md").read_text(encoding="utf-8")
    section = page.split(f"# {heading}\n")[1].split("\n#")[0]
    return re.findall(r"```sh\n(.*?)\n```", section, re.DOTALL)


def pins(text):
    found = re.findall(r"^([\w.-]+)==(\S+)", text, re.MULTILINE)
    return {(re.sub("[_.]", "-", name.lower()), version) for name, version in found}


def compose_services(folder, dotenv=None):
    """A copy of the file is read, so that the developer's own .env plays no part."""
    shutil.copy(ROOT / "deploy/compose.yaml", folder)
    if dotenv:
        (folder / ".env").write_text(dotenv)
    command = [program("docker-compose"), "config", "--format", "json"]
    return json.loads(output_of(command, cwd=folder, env={"HOME": str(folder)}))["services"]


@cache
def manifests():
    rendered = output_of([program("kubectl"), "kustomize", ROOT / "deploy/kubernetes"])
    return list(YAML(typ="safe").load_all(rendered))


def manifest(kind, name):
    [found] = [each for each in manifests() if each["kind"] == kind and each["metadata"]["name"] == name]
    return found


def pod(kind, name):
    return manifest(kind, name)["spec"]["template"]["spec"]


def wait_until(condition, process):
    """Fails with the process's log if it ends first."""
    deadline = time.monotonic() + 60
    while not condition():
        assert process.popen.poll() is None, process.log.read_text()
        assert time.monotonic() < deadline, process.log.read_text()
        time.sleep(0.1)


def answers(url):
    try:
        # It is plain HTTP, and loading certificates would take most of a poll's time.
        return httpx.get(url, trust_env=False, verify=False).is_success
    except httpx.TransportError:
        return False
