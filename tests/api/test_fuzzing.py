"""Requests that schemathesis draws from the OpenAPI document, valid and not, against a real server."""

import asyncio
import os
import subprocess
import sys

import httpx

from support.replicas import Replica, environment
from support.service import BILL
from support.stand_in import BillReader, bill_text

EXAMPLES = os.environ.get("ASSAY_TEST_EXAMPLES", "10")
PHASES = os.environ.get("ASSAY_TEST_PHASES", "examples,fuzzing")
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# On a CI machine Hypothesis loads a profile of its own, which would override `--suppress-health-check`.
SCHEMATHESIS = """
import hypothesis, schemathesis.cli
hypothesis.settings.load_profile("default")
schemathesis.cli.schemathesis()
"""
# Most drawn names and ids would end at a 404, so half of them are swapped for ones that exist.
CONFIG = """
[dictionaries.ids]
values = {ids}
[dictionaries.names]
values = ["bill"]
[parameters]
"path.id" = {{ dictionary = "ids", probability = 0.5 }}
"path.name" = {{ dictionary = "names", probability = 0.5 }}
"query.contract" = {{ dictionary = "names", probability = 0.5 }}
"""


async def test_no_request_gives_a_server_error_or_an_answer_that_openapi_does_not_describe(
    database_url, tmp_path
):
    async with BillReader(lambda prompt: asyncio.sleep(0)).listening() as engine:
        with Replica(tmp_path / "log", database_url=database_url, engine_url=engine.url) as replica:
            async with httpx.AsyncClient(
                base_url=await replica.listening(), trust_env=False, timeout=60
            ) as client:
                await client.put("/v1/contracts/bill/versions/1", json=BILL)
                posts = [
                    client.post("/v1/extractions?contract=bill", content=bill_text(n))
                    for n in range(8995, 9015)
                ]
                ids = [response.json()["id"] for response in await asyncio.gather(*posts)]
            (tmp_path / "schemathesis.toml").write_text(CONFIG.format(ids=ids))
            command = [sys.executable, "-c", SCHEMATHESIS, "run", f"{replica.url}/openapi.json"]
            options = [
                "--checks",
                CHECKS,
                "--phases",
                PHASES,
                "--max-examples",
                EXAMPLES,
                "--seed",
                "1",
                # These judge the machine's speed and the generator's luck, and not the server.
                "--suppress-health-check=too_slow,filter_too_much",
            ]
            env = environment() | {"NO_PROXY": "*"}
            run = await asyncio.to_thread(
                subprocess.run, [*command, *options], cwd=tmp_path, env=env, capture_output=True, text=True
            )
    print(run.stdout)
    assert run.returncode == 0, run.stderr
    assert " ERROR " not in replica.log.read_text()
