"""One word for one thing: each of the glossary's classes is the only one of its name."""

import ast
import re
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_no_two_classes_share_a_word_of_the_glossary():
    glossary = (ROOT / "docs/reference/glossary.md").read_text()
    words = {word.title().replace(" ", "") for word in re.findall(r"(?m)^\| ([a-z ]+) \|", glossary)}
    homes = defaultdict(list)
    for path in (ROOT / "service/assay").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ClassDef) and node.name.lstrip("_") in words:
                homes[node.name.lstrip("_")].append(str(path.relative_to(ROOT)))
    assert {"Task", "Reader", "Proposal", "Draft", "Run", "Table"} <= homes.keys()
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}


def test_the_architecture_page_names_only_files_that_exist():
    page = (ROOT / "docs/explanation/architecture.md").read_text()
    paths = re.findall(r"`([a-z_/]+(?:\.py|/))`", page)
    assert len(paths) > 30
    assert [
        path for path in paths if not any((top / path).exists() for top in (ROOT, ROOT / "service/assay"))
    ] == []
