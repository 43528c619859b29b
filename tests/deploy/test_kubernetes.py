"""The manifests, as kustomize renders them and as processes."""

import shutil
import sqlite3
from contextlib import closing

import httpx
import pytest
from ruamel.yaml import YAML

from assay.engines.vllm import launch
from deploy.files import ROOT, answers, compose_services, manifest, pod, wait_until
from support.ports import reserved_port
from support.programs import output_of, program
from support.replicas import Process

WORKLOADS = [("Deployment", "assay"), ("Job", "assay-migrate"), ("StatefulSet", "vllm")]


def settings():
    [source] = pod("Deployment", "assay")["containers"][0]["envFrom"]
    return manifest("ConfigMap", source["configMapRef"]["name"])["data"]


def selected(labels):
    return [
        name
        for kind, name in WORKLOADS
        if labels.items() <= manifest(kind, name)["spec"]["template"]["metadata"]["labels"].items()
    ]


def test_vllm_starts_as_the_supervisor_would_start_it_with_a_copy_on_each_gpu(tmp_path):
    [vllm] = pod("StatefulSet", "vllm")["containers"]
    gpus = vllm["resources"]["limits"]["nvidia.com/gpu"]

    assert vllm["command"] + vllm["args"] == [
        "vllm",
        *launch.serve_arguments(concurrency=64, backend=settings()["ASSAY_GRAMMAR_BACKEND"]),
        *("--host=0.0.0.0", "--port=8000", f"--data-parallel-size={gpus}"),
    ]
    assert {each["name"]: each.get("value") for each in vllm["env"]}.items() >= launch.ENVIRONMENT.items()
    assert vllm["image"] == compose_services(tmp_path)["vllm"]["image"]
    assert pod("StatefulSet", "vllm")["enableServiceLinks"] is False


def test_the_patch_for_vision_adds_what_the_supervisor_would(tmp_path):
    folder = shutil.copytree(ROOT / "deploy/kubernetes", tmp_path / "kubernetes")
    kustomization = folder / "kustomization.yaml"
    kustomization.write_text(kustomization.read_text().replace("# patches:", "patches:"))
    rendered = YAML(typ="safe").load_all(output_of([program("kubectl"), "kustomize", folder]))
    [vllm] = [each["spec"]["template"]["spec"] for each in rendered if each["kind"] == "StatefulSet"]

    without, wanted = (launch.serve_arguments(concurrency=32, vision=each) for each in (False, True))
    before = pod("StatefulSet", "vllm")["containers"][0]["args"]
    assert vllm["containers"][0]["args"] == before + [each for each in wanted if each not in without]


def test_vllm_is_not_restarted_for_a_setting(tmp_path):
    folder = shutil.copytree(ROOT / "deploy/kubernetes", tmp_path / "kubernetes")
    original = (folder / "kustomization.yaml").read_text()

    def vllm_pod_with(setting, changed):
        assert setting in original
        (folder / "kustomization.yaml").write_text(original.replace(setting, changed))
        rendered = YAML(typ="safe").load_all(output_of([program("kubectl"), "kustomize", folder]))
        [vllm] = [each for each in rendered if each["kind"] == "StatefulSet"]
        return vllm["spec"]["template"]["spec"]

    assert vllm_pod_with("ASSAY_DRAIN_SECONDS=20", "ASSAY_DRAIN_SECONDS=25") == pod("StatefulSet", "vllm")


@pytest.mark.parametrize("name", ["assay", "vllm"])
def test_a_service_and_a_budget_select_only_their_own_pods(name):
    assert selected(manifest("Service", name)["spec"]["selector"]) == [name]
    assert selected(manifest("PodDisruptionBudget", name)["spec"]["selector"]["matchLabels"]) == [name]


def test_in_its_namespace_only_the_replicas_reach_the_engine():
    policy = manifest("NetworkPolicy", "vllm")["spec"]
    [rule] = policy["ingress"]
    [peer] = [each for each in rule["from"] if "namespaceSelector" not in each]
    [port] = manifest("Service", "vllm")["spec"]["ports"]

    assert selected(policy["podSelector"]["matchLabels"]) == ["vllm"]
    assert selected(peer["podSelector"]["matchLabels"]) == ["assay"]
    assert rule["ports"] == [
        {"port": pod("StatefulSet", "vllm")["containers"][0]["ports"][0]["containerPort"]}
    ]
    assert settings()["ASSAY_ENGINE_URL"] == f"http://vllm:{port['port']}"


def test_the_drain_ends_before_a_replica_is_killed():
    spec = pod("Deployment", "assay")
    _, pause = spec["containers"][0]["lifecycle"]["preStop"]["exec"]["command"]
    assert spec["terminationGracePeriodSeconds"] >= int(pause) + int(settings()["ASSAY_DRAIN_SECONDS"]) + 10


@pytest.fixture
def environment_of(image, tmp_path):
    secret = {"database-url": f"sqlite:///{tmp_path}/assay.db", "metrics-token": "for-this-test"}
    return lambda container: (
        {each["name"]: secret[each["valueFrom"]["secretKeyRef"]["key"]] for each in container["env"]}
        | {"PATH": image.path}
    )


def test_the_job_migrates_and_may_run_again(environment_of, tmp_path):
    [job] = pod("Job", "assay-migrate")["containers"]
    for _ in range(2):
        output_of(job["command"], env=environment_of(job))

    with closing(sqlite3.connect(tmp_path / "assay.db")) as database:
        assert database.execute("SELECT count(*) FROM extractions").fetchall() == [(0,)]


def test_a_replica_waits_for_a_key_and_then_passes_its_probes_without_an_engine(environment_of, tmp_path):
    spec, port = pod("Deployment", "assay"), reserved_port()
    [init], [replica] = spec["initContainers"], spec["containers"]

    with Process(init["command"], environment_of(init), tmp_path / "init.log") as waiting:
        wait_until(lambda: "no key yet" in waiting.log.read_text(), waiting)
        key = output_of(["assay", "keys", "create", "--role", "admin"], env=environment_of(init)).strip()
        assert waiting.popen.wait(60) == 0

    command = [
        word.replace(str(replica["ports"][0]["containerPort"]), str(port)) for word in replica["command"]
    ]
    env = settings() | environment_of(replica) | {"ASSAY_ENGINE_URL": f"http://127.0.0.1:{reserved_port()}"}
    url = f"http://127.0.0.1:{port}"
    probes = [replica[f"{kind}Probe"]["httpGet"]["path"] for kind in ("startup", "readiness", "liveness")]
    with Process(command, env, tmp_path / "log") as serving, httpx.Client(trust_env=False) as client:
        wait_until(lambda: all(answers(url + path) for path in probes), serving)
        assert not answers(f"{url}/readyz")
        for path, bearer in [("/v1/reviews", key), ("/metrics", "for-this-test")]:
            assert client.get(url + path, headers={"Authorization": f"Bearer {bearer}"}).status_code == 200
