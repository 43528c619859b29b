"""What a shorter form of reply saves in tokens and costs in accuracy. Set ASSAY_ENGINE_URL first.

    python -m benchmarks.replies DATA_FOLDER

Each form gets one call for each of `zugferd-invoices`, with Assay's prompt and one example in that form.
Nothing is checked or repaired. A reply that doesn't finish has every field wrong, and its tokens count.
"""

import argparse
import asyncio
from dataclasses import replace
from pathlib import Path

import httpx

from assay import jsonvalues
from assay.contracts.contract import build_contract
from assay.documents.document import Document
from assay.documents.pieces import File
from assay.documents.reader import Reader
from assay.evaluation.cases import read_cases
from assay.evaluation.matching import Match
from assay.evaluation.scoring import score_record
from assay.grammar.lowering import lower
from assay.pipeline.job import Job
from assay.pipeline.prompt import first_prompt
from assay.settings import Backend, Settings

MAX_TOKENS = 600
LINES = "line_items"
TEXT = """Hollis Tools Ltd
Bill to: Marsh Joinery
Invoice 88-204, 3 May 2024
Wood glue 4 3.50 14.00
Door hinge 10 2.10 21.00
Wall plug 50 0.10 5.00
Net 40.00 VAT 8.00 Total GBP 48.00"""
RECORD = jsonvalues.loads("""{
"invoice_number": "88-204", "date": "2024-05-03", "currency": "GBP", "seller_name": "Hollis Tools Ltd",
"buyer_name": "Marsh Joinery", "net_total": 40.00, "tax_total": 8.00, "total": 48.00, "line_items": [
{"name": "Wood glue", "quantity": 4, "amount": 14.00},
{"name": "Door hinge", "quantity": 10, "amount": 21.00},
{"name": "Wall plug", "quantity": 50, "amount": 5.00}]}""")


def by_position(schema):
    fields = list(schema["properties"].values())
    return {"type": "array", "prefixItems": fields, "items": False, "minItems": len(fields)}


def grammar(schema):
    return {"grammar": lower(build_contract(schema).schema, Backend.LLGUIDANCE)}


def forms(schema):
    """Each with its constraint, and the example as it would write it."""
    lines = schema["properties"][LINES]
    rows = schema | {
        "properties": schema["properties"] | {LINES: lines | {"items": by_position(lines["items"])}}
    }
    keyless = schema | {"properties": {"values": by_position(rows)}, "required": ["values"]}
    in_rows = RECORD | {LINES: [list(line.values()) for line in RECORD[LINES]]}
    # vLLM's default is to let the model space its JSON, and Assay starts it without that.
    free = {"x-guidance": {"whitespace_flexible": True}}
    return {
        "The plain schema": ({"json": schema | free}, RECORD),
        "Assay's grammar": (grammar(schema), RECORD),
        "Rows by position": (grammar(rows), in_rows),
        "Every value by position": (grammar(keyless), {"values": list(in_rows.values())}),
    }


def with_keys(reply):
    record = dict(zip(RECORD, reply["values"] or (), strict=False)) if "values" in reply else reply
    names = RECORD[LINES][0]
    rows = record.get(LINES) or ()
    lines = [dict(zip(names, row, strict=True)) if isinstance(row, list) else row for row in rows]
    return record | {LINES: lines or None}


async def read(http, job, constraint, example):
    system, question = map(vars, first_prompt(job))
    shown = vars(first_prompt(replace(job, document=Document(TEXT)))[-1])
    answer = {"role": "assistant", "content": jsonvalues.dumps(example, indent=0)}
    body = {
        "messages": [system, shown, answer, question],
        "structured_outputs": constraint,
        "temperature": 0,
        "max_tokens": MAX_TOKENS,
    }
    response = await http.post(
        "/v1/chat/completions", content=jsonvalues.dumps(body), headers={"Content-Type": "application/json"}
    )
    reply = response.raise_for_status().json()
    [choice] = reply["choices"]
    is_whole = choice["finish_reason"] == "stop"
    record = with_keys(jsonvalues.loads(choice["message"]["content"])) if is_whole else None
    return record, reply["usage"]["completion_tokens"]


async def main(folder):
    settings, schema = Settings(), jsonvalues.loads((folder / "schema.json").read_bytes())
    contract = build_contract(schema)
    cases = read_cases(folder / "cases.jsonl", contract)
    documents = [await Reader(settings).read(File(case.source.read_bytes())) for case in cases]
    jobs = [Job(contract=contract, document=document) for document in documents]
    async with httpx.AsyncClient(base_url=str(settings.engine_url), timeout=None, trust_env=False) as http:
        for title, form in forms(schema).items():
            records, tokens = zip(
                *await asyncio.gather(*(read(http, job, *form) for job in jobs)), strict=True
            )
            scores = [
                score
                for case, record in zip(cases, records, strict=True)
                for score in score_record(case.labels, record, Match.ALNUM)
            ]
            in_lines = [score.right for score in scores if score.field.startswith(f"/{LINES}")]
            print(
                f"{title}: {sum(tokens):,} tokens out, {records.count(None)} unfinished, "
                f"fields right {sum(score.right for score in scores)}/{len(scores)}, "
                f"in lines {sum(in_lines)}/{len(in_lines)}",
                flush=True,
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    asyncio.run(main(parser.parse_args().data / "zugferd-invoices"))
