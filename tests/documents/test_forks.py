"""The preloaded process, and the reading processes that are forked from it."""

import asyncio
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from assay.documents import forks
from assay.documents.document import UnreadableDocument
from assay.documents.pieces import File
from assay.documents.reader import FileReader
from assay.documents.rehearsal import rehearse
from assay.settings import Settings
from support.files import at, mail, pdf, picture, saved, table
from support.processes import alive, descendants, eventually

BILL = File(pdf(at(40, 40, "Total 42.50")))
LONG = File(pdf(*[table([["a b c", "1", "2"]] * 50)] * 1000))
SCRIPT = """
import asyncio, os, sys, time
from pathlib import Path
from assay.documents.pieces import File
from assay.documents.reader import FileReader
from assay.settings import Settings

def read(name):
    print(asyncio.run(FileReader(Settings()).read(File(Path(name).read_bytes()))).text[:11], flush=True)

read("bill.pdf")
"""


@pytest.fixture(autouse=True)
def _afresh():
    forks.stop()


@pytest.fixture
def script(tmp_path):
    """Starts a program with no `__main__` guard, which reads a bill and then does what it is given."""
    (tmp_path / "bill.pdf").write_bytes(BILL.content)
    (tmp_path / "long.pdf").write_bytes(LONG.content)

    def start(rest):
        (tmp_path / "script.py").write_text(SCRIPT + rest)
        command = [sys.executable, "-W", "error::ResourceWarning", "script.py"]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(command, cwd=tmp_path, text=True, start_new_session=True, **pipes)

    return start


def preloaded(program=None):
    children = psutil.Process(program).children()
    return next(
        (each for each in children if alive([each.pid]) and "assay.documents.preloaded" in each.cmdline()),
        None,
    )


async def reading_process(program=None):
    """It has a session of its own once it is under way."""
    await eventually(lambda: preloaded(program) and preloaded(program).children())
    (process,) = preloaded(program).children()
    await eventually(lambda: os.getsid(process.pid) == process.pid)
    return process


def read(file):
    return asyncio.run(FileReader(Settings()).read(file)).text


def sockets_of(process):
    opened = set()
    for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            opened.add(str(descriptor.readlink()))
    return {name for name in opened if name.startswith("socket:")}


def has_loaded(library):
    return any(library in each.path for each in preloaded().memory_maps())


def test_readers_on_any_thread_and_loop_share_one_preloaded_process():
    before = set(descendants(os.getpid()))
    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(read, [BILL] * 12)) == {"Total 42.50"}
    assert set(descendants(os.getpid())) - before == {preloaded().pid}
    assert preloaded().num_threads() == 1


def test_the_rehearsal_is_a_sound_pdf():
    assert rehearse() == "Total 42.50"


def test_only_what_files_have_needed_is_kept_loaded():
    for _ in range(2):
        read(File(b"<html><p>Total 5"))
    assert (has_loaded("lexbor"), has_loaded("pdfium")) == (True, False)
    for _ in range(2):
        read(File(mail(bill=BILL.content).as_bytes()))
    assert (has_loaded("pdfium"), has_loaded("onnxruntime")) == (True, False)


async def test_the_models_of_ocr_are_kept_and_take_none_of_a_later_files_memory():
    scan = File(saved(picture((40, 40, "Total 42.50"))))
    for _ in range(2):
        assert (await FileReader(Settings()).read(scan)).text == "Total 42.50"
    limit = 64 * 2**20
    assert has_loaded("onnxruntime")
    assert preloaded().memory_info().data > limit
    assert (await FileReader(Settings(read_memory_bytes=limit)).read(BILL)).text == "Total 42.50"


async def test_a_reading_process_has_no_secrets_and_no_other_files_socket(monkeypatch):
    monkeypatch.setenv("ASSAY_API_KEY", "secret")
    readings = [asyncio.create_task(FileReader(Settings()).read(LONG)) for _ in range(2)]
    await eventually(lambda: preloaded() and len(preloaded().children()) == 2)
    for process in preloaded().children():
        await eventually(lambda process=process: not sockets_of(process) & sockets_of(preloaded()))
        assert sockets_of(process)
        assert "ASSAY_API_KEY" not in process.environ()
    for reading in readings:
        reading.cancel()
    await asyncio.wait(readings)


async def test_a_reading_that_is_cancelled_ends_its_process():
    reading = asyncio.create_task(FileReader(Settings()).read(LONG))
    process = await reading_process()
    process.suspend()  # Or it would end by itself.
    reading.cancel()
    await eventually(lambda: not process.is_running())
    assert preloaded()


async def test_a_file_that_proves_slow_is_read_at_a_lower_priority_and_no_other(monkeypatch):
    monkeypatch.setattr("assay.documents.forks._QUICK_SECONDS", 0.01)
    reading = asyncio.create_task(FileReader(Settings()).read(LONG))
    process = await reading_process()
    await eventually(lambda: process.nice() == 5)
    assert preloaded().nice() == psutil.Process().nice()
    reading.cancel()
    await asyncio.wait([reading])


async def test_a_reading_process_that_dies_fails_its_file_alone():
    reading = asyncio.create_task(FileReader(Settings()).read(LONG))
    (await reading_process()).kill()
    with pytest.raises(UnreadableDocument, match=r"stopped its reader \(status -9\)"):
        await reading
    assert (await FileReader(Settings()).read(BILL)).text == "Total 42.50"


async def test_if_the_preloaded_process_dies_no_file_is_lost():
    reader = FileReader(Settings())
    reading = asyncio.create_task(reader.read(File(pdf(*[table([["a b c", "1", "2"]] * 50)] * 200))))
    await reading_process()
    preloaded().kill()
    assert len((await reading).pages) == 200
    preloaded().kill()
    assert (await reader.read(BILL)).text == "Total 42.50"


def test_if_no_process_starts_the_error_says_so(monkeypatch):
    monkeypatch.setenv("PYTHONHOME", "/nowhere")
    with pytest.raises(UnreadableDocument, match="No process could be started"):
        read(BILL)


def test_a_script_runs_once_and_leaves_nothing_running(script):
    with script("input()") as program:
        assert program.stdout.readline() == "Total 42.50\n"
        started = descendants(program.pid)
        assert program.communicate("\n") == ("", "")
    assert started
    assert not alive(started)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
async def test_nothing_outlives_a_program_that_is_stopped_though_a_fork_of_it_does(script, ending):
    with script(
        "if not os.fork():\n os.setsid(); read('bill.pdf'); input(); os._exit(0)\nread('long.pdf')"
    ) as program:
        assert [program.stdout.readline() for _ in range(2)] == ["Total 42.50\n"] * 2
        process = await reading_process(program.pid)
        process.suspend()
        started = [process.pid, process.ppid()]
        os.killpg(program.pid, ending)
        await eventually(lambda: not alive(started))
        assert "Unreadable" not in program.communicate("\n")[1]
