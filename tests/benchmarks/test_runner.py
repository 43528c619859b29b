"""`python -m benchmarks`, on small programs in the benchmarks' place."""

import asyncio
import shlex
import subprocess

import psutil
import pytest

from assay.settings import Settings
from assay.workflow.service import open_service
from benchmarks import __main__ as command_line
from benchmarks.databases import scratch_settings
from benchmarks.suite import host
from benchmarks.suite.listing import EMPTY_DATABASE, Benchmark, Group, Server


def program(name, code="", *, arguments="DATA", group=Group.TIMED, **more):
    """It first adds its name to DATA/ran."""
    code = f"import os, sys, time; print({name!r}, file=open(sys.argv[1] + '/ran', 'a'), flush=True); {code}"
    return Benchmark(name, name.title(), f"python -c {shlex.quote(code)} {arguments}", group=group, **more)


class Suite:
    def __init__(self, folder, monkeypatch):
        self.folder, self._monkeypatch = folder, monkeypatch
        self.at_commit("abc1234")

    def at_commit(self, name):
        self._monkeypatch.setattr(host, "commit", lambda: name)

    def run(self, benchmarks, *options):
        """Gives the exit status, and keeps what ran and the report."""
        self._monkeypatch.setattr(command_line, "BENCHMARKS", benchmarks)
        (self.folder / "ran").write_text("")
        status = command_line.main([str(self.folder), "--output", str(self.folder / "out"), *options])
        self.ran = (self.folder / "ran").read_text().split()
        self.report = (self.folder / "out/report.md").read_text()
        return status


@pytest.fixture
def suite(tmp_path, monkeypatch):
    return Suite(tmp_path, monkeypatch)


def test_it_goes_on_past_a_failure_and_then_repeats_only_that(suite, capsys):
    benchmarks = [program("broken", "sys.exit('No ' + 'luck')"), program("sound", "print('| A |\\n|---|')")]

    assert suite.run(benchmarks) == 1
    assert suite.ran == ["broken", "sound"]
    assert capsys.readouterr().out.strip() == suite.report.strip()
    for part in (
        "- Commit: abc1234",
        "No luck",
        "\n\n| A |\n|---|\n\n",
        "1 of 2 finished",
        "Failed: `broken`.",
    ):
        assert part in suite.report

    assert suite.run(benchmarks) == 1
    assert suite.ran == ["broken"]
    assert "| A |\n|---|" in suite.report


@pytest.mark.parametrize(("commit", "options"), [("abc1234", ["--again"]), ("def5678", [])])
def test_a_result_is_not_reused_on_another_commit_or_when_told_not_to(suite, commit, options):
    suite.run([program("one")])
    suite.at_commit(commit)
    assert suite.run([program("one")], *options) == 0
    assert suite.ran == ["one"]


def test_changed_code_is_another_commit_and_changed_docs_are_not(tmp_path):
    (tmp_path / "docs").mkdir()
    for name in ("code.py", "docs/page.md"):
        (tmp_path / name).touch()
    git = "git init -q && git add . && git -c user.name=A -c user.email=a@example.com commit -qm First"
    subprocess.run(git, shell=True, cwd=tmp_path, check=True)
    clean = host.commit(tmp_path)

    (tmp_path / "docs/page.md").write_text("A figure")
    assert host.commit(tmp_path) == clean
    (tmp_path / "code.py").write_text("pass")
    assert host.commit(tmp_path).startswith(f"{clean}, with uncommitted changes")


def test_an_interrupted_run_leaves_no_process_and_resumes(suite):
    interrupts = "open(sys.argv[1] + '/pid', 'w').write(str(os.getpid())); os.kill(os.getppid(), 15)"
    benchmarks = [program("first"), program("second", f"{interrupts}; time.sleep(300)"), program("third")]

    assert suite.run(benchmarks) == 130
    assert suite.ran == ["first", "second"]
    assert not psutil.pid_exists(int((suite.folder / "pid").read_text()))

    assert suite.run(benchmarks, "--skip", "second") == 0
    assert suite.ran == ["third"]


def test_one_that_hangs_is_stopped(suite):
    assert suite.run([program("slow", "time.sleep(300)")], "--limit", "0.002") == 1
    assert "Allow more with --limit" in suite.report


def test_those_with_no_model_run_beside_each_other(suite):
    wait = "\nwhile len(open(sys.argv[1] + '/ran').read().split()) < 2: time.sleep(0.01)"
    benchmarks = [program(name, wait, group=Group.NO_MODEL) for name in ("one", "other")]
    assert suite.run(benchmarks, "--jobs", "2", "--limit", "1") == 0


def test_it_says_what_each_skipped_one_lacks(suite, monkeypatch):
    monkeypatch.delenv("ASSAY_TEST_POSTGRES_URL", raising=False)
    monkeypatch.setenv("PATH", str(suite.folder))
    benchmarks = [
        program("data", sets=("receipts",)),
        program("database", arguments=f"DATA {EMPTY_DATABASE}"),
        program("browser", programs=("chromium",)),
        program("engine", group=Group.MODEL),
        program("ollama", group=Group.MODEL, server=Server.OTHER),
    ]

    assert suite.run(benchmarks) == 0
    assert suite.ran == []
    reasons = suite.report.partition("Skipped:")[2].strip().splitlines()
    fixes = ["data of receipts", "ASSAY_TEST_POSTGRES_URL", "Chromium", "ASSAY_VLLM_COMMAND", "KIND=openai"]
    for benchmark, reason, fix in zip(benchmarks, reasons, fixes, strict=True):
        assert reason.startswith(f"- `{benchmark.name}`: ")
        assert fix in reason


def test_no_benchmark_is_told_of_the_users_database_or_data_folder(suite, monkeypatch):
    monkeypatch.setenv("ASSAY_DATABASE_URL", f"sqlite:///{suite.folder}/precious.db")
    monkeypatch.setenv("ASSAY_DATA_DIR", str(suite.folder / "precious"))
    assert (
        suite.run([program("one", "print(*(each for each in os.environ.items() if 'ASSAY' in each[0]))")])
        == 0
    )
    assert "ASSAY_DATA_DIR" in suite.report
    assert "precious" not in suite.report


async def test_a_benchmark_run_alone_keeps_out_of_them_too(tmp_path, monkeypatch):
    monkeypatch.setenv("ASSAY_DATABASE_URL", f"sqlite:///{tmp_path}/precious.db")
    monkeypatch.setenv("ASSAY_DATA_DIR", str(tmp_path / "precious"))
    async with scratch_settings() as settings, open_service(settings):
        assert [*tmp_path.iterdir()] == []


async def test_a_database_that_is_in_use_is_refused(postgres_url):
    async with open_service(Settings(database_url=postgres_url)):
        pass
    with pytest.raises(SystemExit, match="has tables"):
        async with scratch_settings(postgres_url):
            pass


def test_a_database_is_made_for_one_benchmark_and_dropped(suite, postgres_url):
    code = "import asyncio, asyncpg; asyncio.run(asyncpg.connect(sys.argv[2])); print(sys.argv[2])"
    assert suite.run([program("stores", code, arguments=f"DATA {EMPTY_DATABASE}")]) == 0
    url = suite.report.partition("```text\n")[2].split()[0]

    async def connect():
        async with scratch_settings(url):
            pass

    with pytest.raises(Exception, match=r"assay_benchmark_\w+\" does not exist"):
        asyncio.run(connect())


def test_one_vllm_serves_all_and_is_gone_before_one_that_starts_its_own(suite, vllm_starts, monkeypatch):
    monkeypatch.setenv("ASSAY_VLLM_ARGS", "--dtype float32 --max-num-seqs 77")
    asks = "import http.client; server = http.client.HTTPConnection(os.environ['ASSAY_ENGINE_URL'][7:]); "
    asks += "server.request('GET', '/health'); print(server.getresponse().status, *sys.argv[2:]); "
    asks += "assert os.environ['ASSAY_CONCURRENCY'] == '77'"
    pid = f"open({str(suite.folder / 'starts')!r}).read().split()[0]"
    benchmarks = [
        program("own", f"sys.exit(os.path.exists('/proc/' + {pid}))", group=Group.MODEL, server=Server.OWN),
        program("cached", asks, group=Group.MODEL, shares_replies=True),
        program("clocked", asks, group=Group.MODEL),
    ]

    assert suite.run(benchmarks, "--cache", str(suite.folder / "replies")) == 0
    assert suite.ran == ["cached", "clocked", "own"]
    assert f"\n200 --cache {suite.folder / 'replies'}\n" in suite.report
    assert "\n200\n" in suite.report
    [start] = vllm_starts()
    assert {"--structured-outputs-config", "float32"} < set(start)

    first_report = suite.report
    suite.run(benchmarks)
    assert (suite.ran, len(vllm_starts()), suite.report) == ([], 1, first_report)
    assert "Engine and model: tiny on vllm 0.32.0" in suite.report

    monkeypatch.setenv("ASSAY_VLLM_ARGS", "--dtype bfloat16")
    suite.run(benchmarks)
    assert suite.ran == ["cached", "clocked", "own"]


def test_a_vllm_that_dies_fails_only_those_that_need_it(suite, vllm_starts, monkeypatch):
    monkeypatch.setenv("ASSAY_MODEL", "missing")
    assert suite.run([program("reads", group=Group.MODEL), program("counts")]) == 1
    assert suite.ran == ["counts"]
    assert "NotImplementedError: not in this build" in suite.report
