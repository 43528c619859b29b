"""The list of benchmarks, the docs and the scripts name the same things."""

import re
from importlib import import_module
from pathlib import Path

import pytest

from benchmarks.__main__ import named
from benchmarks.suite.listing import BENCHMARKS

ROOT = Path(__file__).parents[2]
NO_MEASUREMENTS = {
    "benchmarks.__main__",
    "benchmarks.outcomes",
    "loadtests.engine",
    "loadtests.plain_service",
}
LISTED = {benchmark.command for benchmark in BENCHMARKS}


def commands_in(text):
    """`command [a | b]` stands for three: the command alone, and with each option."""
    found = set()
    for block, span in re.findall(r"(?s)```sh\n(.*?)```|`([^`]+)`", text):
        for line in block.replace("\\\n", " ").splitlines() or [span]:
            command, _, options = " ".join(line.split()).removesuffix("]").partition(" [")
            if re.search(r"python (-m )?(benchmarks[./]|loadtests[./])|pytest ", command):
                found |= {f"{command} {option}".strip() for option in ("", *options.split(" | "))}
    return found


def commands_under(folder):
    return set().union(*(commands_in(page.read_text()) for page in (ROOT / folder).rglob("*.md")))


def scripts():
    paths = (path for folder in ("benchmarks", "loadtests") for path in (ROOT / folder).glob("*.py"))
    runnable = (path for path in paths if '__name__ == "__main__"' in path.read_text())
    return {f"{path.parent.name}.{path.stem}" for path in runnable} - NO_MEASUREMENTS


def test_commands_are_found_in_blocks_and_in_sentences():
    page = (
        "```sh\nA=1 \\\n  python -m pytest x\nls\n```\nRun `python -m\nbenchmarks.a [-b | -c 1]`, not `-d`."
    )
    a = "python -m benchmarks.a"
    assert commands_in(page) == {"A=1 python -m pytest x", a, f"{a} -b", f"{a} -c 1"}


def test_every_command_on_the_benchmarks_pages_is_run():
    assert commands_under("docs/benchmarks") - LISTED == set()


def test_every_command_that_is_run_is_in_the_docs():
    assert LISTED - commands_under("docs") == set()


def test_no_script_is_left_out():
    assert scripts() - {re.search(r"-m (\S+)", command)[1] for command in LISTED} == set()


@pytest.mark.parametrize("script", sorted(each for each in scripts() if each.startswith("benchmarks.")))
def test_each_script_still_imports_and_says_how_to_run_it(script):
    assert f"python -m {script}" in import_module(script).__doc__


def test_each_name_chooses_one_benchmark_and_a_group_all_of_its_own():
    assert [named([each.name]) for each in BENCHMARKS] == [[each] for each in BENCHMARKS]
    assert {each.group for each in named(["timed"])} == {"timed"}
    with pytest.raises(ValueError, match="called reciepts"):
        named(["timed", "reciepts"])
