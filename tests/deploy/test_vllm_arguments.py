"""The deployments' arguments, read by vLLM's own parser. No model is loaded."""

import json
import os
from pathlib import Path

import pytest

from assay.engines.vllm.demands import DEFAULT_SHARE, demands_of
from deploy.files import ROOT, compose_services, pod
from support.programs import output_of, program

pytestmark = pytest.mark.model

OVERRIDES = "--max_num_seqs 8 --gpu-memory-util=0.8"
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
    read.append([
        args.model_tag, backend, args.max_model_len, args.port,
        args.data_parallel_size, args.max_num_seqs, args.gpu_memory_utilization,
        args.language_model_only,
    ])
print(json.dumps(read))
"""


def test_vllm_reads_the_arguments_of_both_deployments_as_they_are_meant(tmp_path):
    vllm = program(os.environ.get("ASSAY_TEST_VLLM") or str(ROOT / ".venv-vllm/bin/vllm"))
    both = [
        compose_services(tmp_path, f"ASSAY_VISION=true\nASSAY_VLLM_ARGS={OVERRIDES}")["vllm"]["command"],
        pod("StatefulSet", "vllm")["containers"][0]["args"],
    ]

    output = output_of([Path(vllm).with_name("python"), "-c", PARSE, json.dumps(both)], cwd=tmp_path)

    assert json.loads(output.splitlines()[-1]) == [
        ["Qwen/Qwen3.5-4B", "guidance", 32768, 8000, 1, 8, 0.8, False],
        ["Qwen/Qwen3.5-4B", "guidance", 32768, 8000, 2, 64, DEFAULT_SHARE, True],
    ]
    # The checks before a start must read the arguments as vLLM does.
    assert [(each.cards, each.share) for each in map(demands_of, both)] == [(1, 0.8), (2, DEFAULT_SHARE)]
