"""What a shorter form of reply saves in tokens and costs in accuracy. Set ASSAY_ENGINE_URL first.

    python -m benchmarks.replies DATA

First it counts the tokens of the right replies to `zugferd-invoices`. A small model reads too little of those
for accuracy to tell anything, so it then reads generated invoices under the same schema. Each gets one call
with Assay's prompt, and no check or repair. A reply that doesn't finish has every field wrong.
"""

import argparse
import asyncio
import random
from collections.abc import Callable
from contextlib import aclosing
from decimal import Decimal
from itertools import product
from pathlib import Path
from typing import NamedTuple

from assay.contracts.contract import build_contract
from assay.documents.document import Document
from assay.engines.base import TEMPLATE_OPTIONS
from assay.engines.chat.connections import Connections
from assay.engines.chat.messages import CHAT
from assay.engines.vllm.probes import GREEDY
from assay.evaluation.cases import read_cases
from assay.evaluation.matching import Match
from assay.evaluation.scoring import Labels, score_record
from assay.grammar.printed import repair_grammar
from assay.jsonvalues import dumps, loads
from assay.readers.model.assignment import Assignment
from assay.readers.model.columns import Columns
from assay.readers.model.prompt import first_prompt
from assay.settings import Backend, Settings
from assay.task import Task
from benchmarks.lists import GOODS
from benchmarks.markdown import print_table, share_of
from benchmarks.tokenizer import count_tokens

INVOICES, MAX_TOKENS, LINES = 12, 500, "line_items"
FIRMS = ["Hollis Tools", "Marsh Joinery", "Quill Paper", "Heron Freight", "Alder Stores", "Birch Roofing"]


class Form(NamedTuple):
    constraint: dict
    write: Callable[[dict], str]


def invoice(seed):
    pick = random.Random(seed)
    seller, buyer = pick.sample(FIRMS, 2)
    number, day = f"IN-{pick.randrange(10_000)}", f"2026-0{pick.randint(1, 9)}-{pick.randint(10, 28)}"
    lines, rows = [], []
    for name in pick.sample(GOODS, pick.randint(3, 7)):
        quantity, price = pick.randint(2, 40), Decimal(pick.randrange(50, 2_000)).scaleb(-2)
        lines.append({"name": name, "quantity": quantity, "amount": quantity * price})
        rows.append(f"{name} | {quantity} | {price} | {quantity * price}")
    net = sum(line["amount"] for line in lines)
    tax = round(net / 5, 2)
    head = [f"From: {seller}", f"Bill to: {buyer}", f"Invoice {number}", f"Date: {day}", "Currency: GBP"]
    foot = [f"Net: {net}", f"VAT: {tax}", f"Total: {net + tax}"]
    record = {"invoice_number": number, "date": day, "currency": "GBP", "seller_name": seller}
    record |= {"buyer_name": buyer, "net_total": net, "tax_total": tax, "total": net + tax, LINES: lines}
    return "\n".join([*head, "Item | Quantity | Price | Amount", *rows, *foot]), record


def by_position(schema):
    fields = list(schema["properties"].values())
    return {"type": "array", "prefixItems": fields, "items": False, "minItems": len(fields)}


def without_any_key(record):
    rows = [list(line.values()) for line in record[LINES] or ()]
    return {"values": list((record | {LINES: rows}).values())}


def forms(schema):
    def grammar(shape):
        return {"grammar": repair_grammar({"": shape}, Backend.LLGUIDANCE, None)}

    shape, line = build_contract(schema).shape, schema["properties"][LINES]["items"]
    columns = Columns({f"/{LINES}": list(line["properties"])})
    fields = schema["properties"] | {LINES: {"type": "array", "items": by_position(line)}}
    # Only on `inferred` items does the grammar hold a list to its length.
    values = by_position({"properties": fields}) | {"x-assay-origin": "inferred"}
    keyless = build_contract(schema | {"properties": {"values": values}, "required": ["values"]}).shape
    # vLLM's default is to let the model space its JSON, and Assay starts it without that.
    free = {"x-guidance": {"whitespace_flexible": True}}
    return {
        "The plain schema": Form({"json": schema | free}, lambda record: dumps(record, indent=2)),
        "Keys in every row": Form(grammar(shape), lambda record: dumps(record, indent=0)),
        "Keys in the first row": Form(
            grammar(columns.as_written("", shape)),
            lambda record: dumps(columns.without_keys(record), indent=0),
        ),
        "No key at all": Form(grammar(keyless), lambda record: dumps(without_any_key(record), indent=0)),
    }


def with_keys(reply, like):
    record = dict(zip(like, reply["values"] or (), strict=False)) if "values" in reply else reply
    rows = record.get(LINES) or ()
    return record | {
        LINES: [dict(zip(like[LINES][0], row, strict=True)) if isinstance(row, list) else row for row in rows]
    }


async def read(server, contract, form, seed, example):
    def prompt(text):
        return first_prompt(Assignment(Task(contract=contract, document=Document(text))))

    text, right = invoice(seed)
    system, question = prompt(text)
    shown = (
        [prompt(example[0])[-1], {"role": "assistant", "content": form.write(example[1])}] if example else []
    )
    body = {"messages": [system, *shown, question], "structured_outputs": form.constraint}
    body |= {"max_tokens": MAX_TOKENS, "chat_template_kwargs": TEMPLATE_OPTIONS, **GREEDY}
    reply = loads(await server.fetch(CHAT, body, patience=None))
    [choice] = reply["choices"]
    record = (
        with_keys(loads(choice["message"]["content"]), right) if choice["finish_reason"] == "stop" else None
    )
    labels = Labels(expected=right, normalized={}, is_scored=lambda _: True)
    return score_record(labels, record, Match.ALNUM), reply["usage"]["completion_tokens"]


async def main(folder, settings):
    schema = loads((folder / "schema.json").read_bytes())
    contract = build_contract(schema)
    records = [case.labels.expected for case in read_cases(folder / "cases.jsonl", contract)]
    lines = [line for record in records for line in record[LINES] or ()]
    sets = {folder.name: records} | {
        f"its first {count} rows in one invoice": [records[0] | {LINES: lines[:count]}] for count in (10, 30)
    }
    rows = []
    for title, form in forms(schema).items():
        rows.append(
            [title, *(sum(count_tokens(form.write(each)) for each in right) for right in sets.values())]
        )
    print_table(["Tokens of the right replies", *sets], rows)

    key, rows = settings.engine_api_key, []
    async with aclosing(Connections(settings.engine_url, key.get_secret_value() if key else None)) as server:
        for example, (title, form) in product((None, invoice(INVOICES)), forms(schema).items()):
            calls = (read(server, contract, form, seed, example) for seed in range(INVOICES))
            scores, tokens = zip(*await asyncio.gather(*calls), strict=True)
            fields = [score.right for each in scores for score in each]
            rows.append([title, int(bool(example)), sum(tokens), share_of(fields)])
    print_table(["Form", "Examples", "Output tokens", "Fields right"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    if not Settings().engine_url:
        parser.error("Set ASSAY_ENGINE_URL to a vLLM server.")
    asyncio.run(main(data / "zugferd-invoices", Settings()))
