"""Kubernetes' API server on loopback. It validates, admits and stores; with no nodes, it runs no pod."""

import os
import secrets
from contextlib import contextmanager

from deploy.files import wait_until
from support.ports import reserved_port
from support.programs import output_of, program, succeeds
from support.replicas import Process


@contextmanager
def api_server(folder):
    """Yields the environment in which `kubectl` knows this server and no other."""
    etcd, apiserver, kubectl = map(program, ("etcd", "kube-apiserver", "kubectl"))
    store, peer = f"http://127.0.0.1:{reserved_port()}", f"http://127.0.0.1:{reserved_port()}"
    port = reserved_port()
    token, key = secrets.token_hex(), folder / "service-accounts.key"
    (folder / "tokens.csv").write_text(f"{token},operator,1,system:masters\n")
    output_of([program("openssl"), "genrsa", "-out", key, "2048"])
    etcd_options = {
        "data-dir": folder / "etcd",
        "listen-client-urls": store,
        "advertise-client-urls": store,
        "listen-peer-urls": peer,
        "initial-advertise-peer-urls": peer,
        "initial-cluster": f"default={peer}",
    }
    options = {
        "etcd-servers": store,
        "bind-address": "127.0.0.1",
        "advertise-address": "127.0.0.1",
        "endpoint-reconciler-type": "none",
        "secure-port": port,
        "cert-dir": folder,
        "token-auth-file": folder / "tokens.csv",
        "service-cluster-ip-range": "10.0.0.0/24",
        "service-account-issuer": "test",
        "service-account-key-file": key,
        "service-account-signing-key-file": key,
    }
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "KUBECONFIG": str(folder / "kubeconfig")}
    for change in (
        f"set-cluster test --server https://127.0.0.1:{port} --certificate-authority {folder}/apiserver.crt",
        f"set-credentials operator --token {token}",
        "set-context test --cluster test --user operator",
        "use-context test",
    ):
        output_of([kubectl, "config", *change.split()], env=env)
    with (
        Process([etcd, *_flags(etcd_options)], env, folder / "etcd.log"),
        Process([apiserver, *_flags(options)], env, folder / "apiserver.log") as server,
    ):
        wait_until(lambda: succeeds([kubectl, "get", "--raw", "/readyz"], env=env), server)
        yield env


def _flags(options):
    return [f"--{name}={value}" for name, value in options.items()]
