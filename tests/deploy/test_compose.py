"""The compose file, as Compose reads it and as processes."""

import re
import stat

import pytest

from assay.engines.vllm import launch
from deploy.files import ROOT, compose_services
from support.service import BILL, LATER
from support.stand_in import bill_text


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    return compose_services(tmp_path_factory.mktemp("project", numbered=False))


def published(services):
    return {
        name: f"{port['host_ip']}:{port['published']}"
        for name, service in services.items()
        for port in service.get("ports", [])
    }


def test_the_engine_and_database_are_unpublished_and_the_rest_is_on_loopback(services):
    assert published(services) == {
        "assay": "127.0.0.1:8080",
        "grafana": "127.0.0.1:3000",
        "prometheus": "127.0.0.1:9090",
    }


def test_every_image_is_built_here_or_pinned_to_a_release(services):
    images = [service["image"] for service in services.values() if "build" not in service]
    assert [image for image in images if not re.search(r":v?\d+\.\d+", image)] == []
    version = re.search(r'"vllm==(.+?)"', (ROOT / "pyproject.toml").read_text())[1]
    assert services["vllm"]["image"] == f"vllm/vllm-openai:v{version}"


def test_vllm_starts_as_the_supervisor_would_start_it(services):
    vllm = services["vllm"]
    backend = services["assay"]["environment"]["ASSAY_GRAMMAR_BACKEND"]

    assert vllm["entrypoint"] + vllm["command"] == [
        "vllm",
        *launch.serve_arguments(concurrency=64, backend=backend),
        *("--host=0.0.0.0", "--port=8000", "--data-parallel-size=1"),
    ]
    assert vllm["environment"].items() >= launch.ENVIRONMENT.items()
    assert "ASSAY_CONCURRENCY" not in services["assay"]["environment"]  # It follows vLLM's load.


def test_the_env_file_changes_the_model_the_gpus_the_address_and_any_setting(tmp_path):
    services = compose_services(
        tmp_path,
        "ASSAY_MODEL=a/b\nASSAY_CONTEXT_TOKENS=4096\nGPU_COUNT=4\nASSAY_CONCURRENCY=96\n"
        "ASSAY_PUBLISH=127.0.0.2:80\nASSAY_MAX_QUEUED=7\nEXTRAS=postgres,ocr\nOCR_LANGUAGES=tam",
    )

    *shared, _, _, copies = services["vllm"]["command"]
    assert shared == launch.serve_arguments(concurrency=96, model="a/b", context_tokens=4096)
    assert services["assay"]["environment"]["ASSAY_CONCURRENCY"] == "96"
    [gpus] = services["vllm"]["deploy"]["resources"]["reservations"]["devices"]
    assert (copies, gpus["count"], gpus["capabilities"]) == ("--data-parallel-size=4", 4, ["gpu"])
    assert published(services)["assay"] == "127.0.0.2:80"
    assert services["assay"]["environment"]["ASSAY_MAX_QUEUED"] == "7"
    assert services["assay"]["build"]["args"] == {"EXTRAS": "postgres,ocr", "OCR_LANGUAGES": "tam"}


def test_the_env_file_loads_the_models_vision(tmp_path):
    *shared, _, _, _ = compose_services(tmp_path, "ASSAY_VISION=true")["vllm"]["command"]

    assert shared == launch.serve_arguments(concurrency=64, vision=True)


def test_the_operators_arguments_come_last_and_their_sampler_wins(tmp_path):
    vllm = compose_services(
        tmp_path,
        """ASSAY_VLLM_ARGS=--max-num-seqs 8 --limit-mm-per-prompt '{"image": 0}'\n"""
        "VLLM_USE_FLASHINFER_SAMPLER=1",
    )["vllm"]

    assert vllm["command"][-4:] == ["--max-num-seqs", "8", "--limit-mm-per-prompt", '{"image": 0}']
    assert vllm["environment"]["VLLM_USE_FLASHINFER_SAMPLER"] == "1"


def test_prometheus_and_grafana_are_given_the_files_and_hosts_that_their_settings_name(services):
    def mounted(name, path):
        [mount] = [
            m for m in services[name]["volumes"] if m["type"] == "bind" and path.startswith(m["target"])
        ]
        folder = mount["source"].partition("/project/")[2]
        return ROOT / "deploy" / path.replace(mount["target"], folder)

    config = mounted("prometheus", services["prometheus"]["command"][0].removeprefix("--config.file="))
    [source] = mounted("grafana", "/etc/grafana/provisioning/datasources").iterdir()
    home = services["grafana"]["environment"]["GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH"]

    assert mounted("grafana", home).is_file()
    assert "credentials_file: /run/secrets/metrics_token" in config.read_text()
    for name, file, host, port in [
        ("prometheus", config, "assay", 8080),
        ("prometheus", config, "vllm", 8000),
        ("grafana", source, "prometheus", 9090),
    ]:
        assert f"{host}:{port}" in file.read_text()
        assert services[name]["networks"].keys() & services[host]["networks"].keys()


def test_nothing_waits_for_the_model(services):
    assert [name for name, service in services.items() if "vllm" in service.get("depends_on", {})] == []


def test_the_drain_ends_before_assay_is_killed(services):
    drain = int(services["assay"]["environment"]["ASSAY_DRAIN_SECONDS"])
    assert int(services["assay"]["stop_grace_period"].removesuffix("s")) >= drain + 10


def test_secrets_are_random_kept_and_readable_by_whoever_mounts_them(stack):
    paths = {
        "postgres": "$POSTGRES_PASSWORD_FILE",
        "prometheus": "/run/secrets/metrics_token",
        "grafana": "$GF_SECURITY_ADMIN_PASSWORD__FILE",
    }

    def made():
        stack.make_secrets()
        return [stack.compose(f"docker compose exec {name} cat {path}") for name, path in paths.items()]

    first = made()
    assert [len(secret) for secret in set(first)] == [48, 48, 48]
    assert made() == first
    assert {stat.S_IMODE(file.stat().st_mode) for file in stack.folder.glob("volumes/*/*")} == {0o644}


def test_the_first_key_reviews_while_the_model_loads_and_then_extracts(stack):
    stack.up()
    key = stack.first_key()
    client, posted = stack.client(key), {"contract": BILL, "text": bill_text(7400)}

    assert client.get("/readyz").status_code == 503
    assert client.get("/v1/reviews").json()["items"] == []
    assert client.post("/v1/extractions", json=posted, headers=LATER).status_code == 202
    assert stack.client("guess").get("/v1/reviews").status_code == 401
    token = stack.compose("docker compose exec prometheus cat /run/secrets/metrics_token")
    assert "assay_queue_depth" in stack.client(token).get("/metrics").text

    stack.engine.start()

    extraction = client.post("/v1/extractions", json=posted).json()
    assert extraction["status"] == "accepted"
    assert extraction["data"] == {"vendor": "Zanzibar Traders", "total": 7400}
    assert stat.S_IMODE((stack.folder / "volumes/assay-data/admin_key").stat().st_mode) == 0o600
    assert key not in stack.assay.log.read_text()
    assert "gst-invoice" in [each["name"] for each in client.get("/v1/contracts").json()["items"]]
