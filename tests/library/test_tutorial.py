"""The tutorial's own blocks, run in its order, with a stand-in for vLLM that reads the samples rightly."""

import asyncio
import csv
import json
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from decimal import Decimal
from html import unescape
from pathlib import Path

import httpx

from loadtests.engine import Behaviour, StandIn
from support.replicas import ASSAY, Replica, environment
from support.stand_in import listening

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def tables_of_files():
    for table in re.findall(r"^\| file \|.*?\n\n", PAGE, re.DOTALL | re.MULTILINE):
        header, _, *rows = (
            [cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()[:-1]
        )
        yield [dict(zip(header, row, strict=True)) for row in rows]


async def read_invoice(prompt):
    printed = dict(re.findall(r"^(\w+):\s+(.+)$", prompt, re.MULTILINE))
    return {
        "number": printed["Number"],
        "supplier": printed["Supplier"],
        "issued": printed["Issued"],
        **{name: Decimal(printed[name.title()]) for name in ("net", "tax", "total")},
    }


def hidden_inputs(page):
    found = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page)
    return {name: unescape(value) for name, value in found}


async def correct_the_total(url):
    """As a browser would: open the first item, edit, see the warning, and accept with a note."""
    total, note = re.search(r"Change \*\*Total\*\* to `(.+?)`.*?note: `(.+?)`", PAGE, re.DOTALL).groups()
    async with httpx.AsyncClient(base_url=url, trust_env=False, follow_redirects=True) as browser:
        queue = await browser.get("/")
        item = await browser.post("/next", data={"csrf": hidden_inputs(queue.text)["csrf"]})
        assert "Net plus tax is not the total." in item.text
        work = {"steps": [{"texts": {"/total": total}}], "note": note}
        form = hidden_inputs(item.text) | {"work": json.dumps(work)}
        checked = await browser.post(f"{item.url.path}/check", data=form)
        form |= {"action": "accept", "seen": re.search(r'data-seen="(.*?)"', checked.text)[1]}
        (await browser.post(item.url, data=form)).raise_for_status()


async def test_the_tutorial_goes_from_pdfs_to_a_reviewed_spreadsheet(tmp_path):
    install, make_folder, first_run, serve, second_run = blocks("sh")
    models, *session = blocks("python")
    before, after = tables_of_files()
    folder = tmp_path / "books"
    assert (install.split()[:2], serve) == (["pip", "install"], "assay serve\n")
    shutil.copytree(ROOT / "examples/invoices", tmp_path / "examples/invoices")
    prompts = []

    async def read(prompt):
        prompts.append(prompt)
        return await read_invoice(prompt)

    async def run(command, cwd=folder):
        options = {"cwd": cwd, "env": environment(**settings), "capture_output": True, "text": True}
        return await asyncio.to_thread(subprocess.run, command, **options)

    async def spreadsheet_from(block, status, says):
        ran = await run([ASSAY, *shlex.split(block)[1:]])
        assert (ran.returncode, says in ran.stderr) == (status, True), ran.stderr
        rows = csv.DictReader((folder / "invoices.csv").read_text("utf-8-sig").splitlines())
        return [{column: row[column] for column in before[0]} for row in rows]

    async with listening(StandIn(read, Behaviour())) as engine_url:
        settings = {"engine_url": engine_url, "data_dir": tmp_path / "data"}
        await run(["sh", "-c", make_folder], cwd=tmp_path)
        (folder / "models.py").write_text(models)

        tried = await run([sys.executable, "-c", "\n".join(session)])
        assert (tried.stderr, tried.stdout.splitlines()) == ("", re.findall(r"^# > (.*)", PAGE, re.MULTILINE))

        assert await spreadsheet_from(first_run, 3, "2 accepted, 1 needs_review") == before
        calls = len(prompts)
        with Replica(tmp_path / "serve.log", **settings) as server:
            await correct_the_total(await server.listening())
        assert await spreadsheet_from(second_run, 0, "3 accepted") == after
        assert len(prompts) == calls


def test_the_sample_invoices_are_what_their_script_writes():
    script = runpy.run_path(str(ROOT / "examples/make_invoices.py"))
    written = {f"{month}.pdf": script["invoice"](*values) for month, values in script["INVOICES"].items()}
    assert {path.name: path.read_bytes() for path in (ROOT / "examples/invoices").iterdir()} == written
