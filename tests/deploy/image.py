"""The Dockerfile, replayed in a folder that stands for the image's root."""

import json
import os
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from deploy.files import ROOT
from support.programs import output_of


def instructions():
    text = (ROOT / "docker/Dockerfile").read_text().replace("\\\n", "")
    return re.findall(r"^([A-Z]+) (.*)", text, re.MULTILINE)


def last(keyword):
    return dict(instructions())[keyword]


def environment():
    return dict(pair.split("=") for pair in last("ENV").split())


def health_check():
    return json.loads(last("HEALTHCHECK").partition("CMD")[2])


@dataclass(frozen=True)
class Image:
    root: Path

    @property
    def path(self):
        """What PATH is inside it. The Python of the tests stands for the base image's."""
        return os.pathsep.join([f"{self.root}/usr/local/bin", str(Path(sys.executable).parent), os.defpath])

    def rooted(self, text):
        return re.sub(r"(?<= )/(?=app\b|tools\b)", f"{self.root}/", f" {text}")[1:]


def replay_build(folder):
    """Every COPY, and every RUN of the build stage. The last stage's need root, and so are left out."""
    image, context = Image(folder / "root"), _context(folder / "context")
    env = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "VIRTUAL"))}
    for keyword, argument in instructions():
        if keyword == "FROM":
            building = argument.endswith(" AS build")
        elif keyword == "ARG":
            env |= dict([argument.split("=")])
        elif keyword == "WORKDIR":
            workdir = image.root / argument.lstrip("/")
        elif keyword == "RUN" and building:
            workdir.mkdir(parents=True, exist_ok=True)
            output_of(image.rooted(argument), shell=True, cwd=workdir, env=env | {"PATH": image.path})
        elif keyword == "COPY" and not argument.startswith("--from=build /app /app"):
            *sources, target = [word for word in argument.split() if not word.startswith("--")]
            for source in sources:
                _copy(context / source, image.root / target[1:] if target[0] == "/" else workdir / target)
    # Only /app reaches the last stage, so nothing may lean on the rest.
    for left_behind in ("src", "tools"):
        shutil.rmtree(image.root / left_behind)
    for script in (image.root / "usr/local/bin").iterdir():
        script.write_text(image.rooted(script.read_text()))
    return image


def _context(folder):
    """What .dockerignore lets through."""
    for name in re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
        _copy(ROOT / name, folder / name if (ROOT / name).is_dir() else (folder / name).parent)
    return folder


def _copy(source, folder):
    folder.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, folder, ignore=shutil.ignore_patterns("__pycache__"), dirs_exist_ok=True)
    else:
        shutil.copy(source, folder)
