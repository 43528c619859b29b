"""The page's `kubectl` commands, against a real API server."""

import json
import shutil

import pytest

from deploy.cluster import api_server
from deploy.files import ROOT, documented
from support.programs import output_of


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with api_server(tmp_path_factory.mktemp("cluster")) as env:
        yield env | {"ASSAY_DATABASE_URL": "postgresql://db.example/assay"}


@pytest.fixture
def clone(tmp_path):
    return shutil.copytree(ROOT / "deploy/kubernetes", tmp_path / "deploy/kubernetes")


@pytest.fixture
def run(server, clone, tmp_path):
    """A warning fails too: it is how Pod Security objects to a pod template."""

    def run(commands):
        strict = commands.replace("kubectl ", "kubectl --warnings-as-errors ")
        return output_of(["sh", "-ec", strict], env=server, cwd=tmp_path)

    return run


def change(file, old, new):
    file.write_text(file.read_text().replace(old, new))


def test_the_manifests_are_admitted_and_an_upgrade_changes_no_replica_until_it_has_migrated(run, clone):
    def tags():
        found = json.loads(run("kubectl -n assay get job,deployment -o json"))["items"]
        return [each["spec"]["template"]["spec"]["containers"][0]["image"].split(":")[1] for each in found]

    run(documented("Kubernetes")[0])
    assert tags() == ["0.1.0", "0.1.0"]

    change(clone / "kustomization.yaml", "0.1.0", "0.2.0")
    [upgrade] = documented("Upgrading")
    with pytest.raises(AssertionError, match="condition not met"):  # No node runs the job.
        run(upgrade.replace("10m", "0"))
    assert tags() == ["0.2.0", "0.1.0"]

    run(upgrade.splitlines()[-1])
    assert tags() == ["0.2.0", "0.2.0"]

    for old, new, objection in [
        ("runAsNonRoot: true", "runAsNonRoot: false", "violate PodSecurity"),
        ("livenessProbe", "livelinessProbe", "unknown field"),
    ]:
        change(clone / "assay.yaml", old, new)
        with pytest.raises(AssertionError, match=objection):
            run("kubectl apply -k deploy/kubernetes --dry-run=server")
