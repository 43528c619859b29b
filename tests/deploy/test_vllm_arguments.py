"""The deployments' arguments, read by vLLM's own parser. No model is loaded."""

import json
import os
from pathlib import Path

import pytest

from deploy.files import ROOT, compose_services, pod
from support.programs import output_of, program

pytestmark = pytest.mark.model

PARSE = """
import json, sys
from vllm.entrypoints.cli.serve import ServeSubcommand
from vllm.utils.argparse_utils import FlexibleArgumentParser

parser, serve = FlexibleArgumentParser(), ServeSubcommand()
serve.subparser_init(parser.add_subparsers(dest="subparser"))
read = []
for arguments in json.loads(sys.argv[1]):
    args = parser.parse_args(arguments)
    serve.validate(args)
    backend = args.structured_outputs_config.backend
    read.append([args.model_tag, backend, args.max_model_len, args.port, args.data_parallel_size])
print(json.dumps(read))
"""


def test_vllm_reads_the_arguments_of_both_deployments_as_they_are_meant(tmp_path):
    vllm = program(os.environ.get("ASSAY_TEST_VLLM") or str(ROOT / ".venv-vllm/bin/vllm"))
    both = [
        compose_services(tmp_path)["vllm"]["command"],
        pod("StatefulSet", "vllm")["containers"][0]["args"],
    ]

    output = output_of([Path(vllm).with_name("python"), "-c", PARSE, json.dumps(both)], cwd=tmp_path)

    assert json.loads(output.splitlines()[-1]) == [
        ["Qwen/Qwen3.5-4B", "guidance", 32768, 8000, gpus] for gpus in (1, 2)
    ]
