"""Real llama.cpp and Ollama on the CPU."""

import os
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx

from model.gguf_files import gguf_of
from support.ports import reserved_port

CONTEXT_TOKENS = 4096


@contextmanager
def llama_cpp(model, folder, *arguments):
    port = reserved_port()
    command = ["llama-server", "--model", gguf_of(model), "--host", "127.0.0.1", "--port", str(port)]
    with _running([*command, "--ctx-size", str(CONTEXT_TOKENS), *arguments], port, "/health", folder) as url:
        yield url


@contextmanager
def ollama(model, folder):
    port = reserved_port()
    environment = os.environ | {
        "HOME": str(folder),
        "OLLAMA_HOST": f"127.0.0.1:{port}",
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_CONTEXT_LENGTH": str(CONTEXT_TOKENS),
    }
    (folder / "Modelfile").write_text(f"FROM {gguf_of(model)}\n")
    with _running(["ollama", "serve"], port, "/api/version", folder, environment) as url:
        subprocess.run(
            ["ollama", "create", "smol"], cwd=folder, env=environment, check=True, capture_output=True
        )
        yield url


@contextmanager
def _running(command, port, health, folder, environment=None):
    url, log = f"http://127.0.0.1:{port}", folder / "server.log"
    with (
        log.open("wb") as output,
        subprocess.Popen(command, stdout=output, stderr=output, env=environment) as server,
    ):
        try:
            while not _answers(url + health):
                assert server.poll() is None, log.read_text()[-8000:]
                time.sleep(0.1)
            yield url
        finally:
            server.terminate()


def _answers(url):
    with suppress(httpx.TransportError):
        return httpx.get(url, trust_env=False).is_success
    return False
