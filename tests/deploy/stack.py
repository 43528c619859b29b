"""The compose file's services as processes: volumes become folders, and hosts become loopback ports."""

import os
import re
from contextlib import ExitStack
from pathlib import Path

import httpx

from deploy.files import answers, compose_services, wait_until
from deploy.image import environment, health_check
from deploy.postgres import postgres_programs, postgres_server
from support.ports import reserved_port
from support.programs import output_of, succeeds
from support.replicas import Process, stand_in_engine


class Stack(ExitStack):
    def __init__(self, image, folder):
        super().__init__()
        self._image, self.folder = image, folder
        self._services = compose_services(folder)
        self._port, self._postgres_port = reserved_port(), reserved_port()
        self._url = f"http://127.0.0.1:{self._port}"
        self._postgres_socket = ""

    def up(self):
        """The engine is left dead, as if its model were loading."""
        self.engine = self.enter_context(stand_in_engine(self.folder / "vllm.log"))
        self.engine.kill()
        self.make_secrets()
        self._postgres_socket = self.enter_context(postgres_server(self._environment("postgres")))
        output_of(self._services["postgres"]["healthcheck"]["test"][1:], env=self._environment("postgres"))
        self.assay = Process(self._command("assay"), self._environment("assay"), self.folder / "assay.log")
        self.enter_context(self.assay)
        self._wait_until_healthy()

    def make_secrets(self):
        output_of(self._command("secrets"), env=self._environment("secrets"))

    def first_key(self):
        return self.compose("docker compose exec -T assay cat /data/admin_key")

    def _wait_until_healthy(self):
        wait_until(lambda: answers(f"{self._url}/healthz"), self.assay)
        assert self._is_healthy()

    def _is_healthy(self):
        command = [self._localized("assay", word) for word in health_check()]
        return succeeds(command, env=self._environment("assay"))

    def client(self, key):
        url, headers = self._url, {"Authorization": f"Bearer {key}"}
        return self.enter_context(httpx.Client(base_url=url, headers=headers, trust_env=False, timeout=90))

    def compose(self, line):
        """One `docker compose` command as an operator types it, with any redirection. Returns its output."""
        if line == "docker compose stop assay":
            self.assay.popen.terminate()
            assert self.assay.popen.wait(35) == 0, self.assay.log.read_text()
            assert not self._is_healthy()
        elif line == "docker compose start assay":
            self.assay.start()
            self._wait_until_healthy()
        else:
            name, command = re.fullmatch(r"docker compose exec (?:-T )?(\w+) (.+)", line).groups()
            command = self._localized(name, command)
            return output_of(command, shell=True, env=self._environment(name), cwd=self.folder).strip()
        return ""

    def _command(self, name):
        return [self._localized(name, word) for word in self._services[name]["command"]]

    def _environment(self, name):
        service = self._services[name]
        given = (environment() if "build" in service else {}) | service.get("environment", {})
        env = {variable: self._localized(name, value) for variable, value in given.items()}
        if name != "postgres":
            return env | {"PATH": self._image.path}
        path = f"{postgres_programs()}{os.pathsep}{os.defpath}"
        return env | {"PATH": path, "PGHOST": self._postgres_socket, "PGPORT": str(self._postgres_port)}

    def _localized(self, name, text):
        """Only what the service mounts, or shares a network with, is within its reach."""
        service, places = self._services[name], {"8080": str(self._port)}
        for mount in service["volumes"]:
            volume = self.folder / "volumes" / Path(mount["source"]).name
            volume.mkdir(parents=True, exist_ok=True)
            places[mount["target"]] = str(volume)
        if name == "assay":
            for host, port, local in [
                ("postgres", 5432, f"127.0.0.1:{self._postgres_port}"),
                ("vllm", 8000, self.engine.url.removeprefix("http://")),
            ]:
                assert service["networks"].keys() & self._services[host]["networks"].keys()
                places[f"{host}:{port}"] = local
        return re.sub("|".join(map(re.escape, places)), lambda found: places[found[0]], text)
