"""How often the passage selector's choice holds the labelled value, on long logs and contracts.

    python -m benchmarks.passages DATA

The selector works with estimated tokens. What it chose is counted again with SmolLM2's tokenizer, and
chosen anew with a smaller budget for as long as it is over the limit.
"""

import argparse
from pathlib import Path

from assay import pointers
from assay.documents.lines import lines_of
from assay.documents.reading import read_document
from assay.evidence import Printed
from assay.readers.model.long.parts import joined
from assay.readers.model.long.passages import Passages
from assay.readers.model.long.values import TOKENS_PER_FIELD
from benchmarks.markdown import print_table, share_of
from benchmarks.sets import cases_in, contract_of, document_of
from benchmarks.tokenizer import count_tokens, tokenizer

ENOUGH_CHARACTERS = 500


def selected(text, path, shape):
    passages, budget = Passages(lines_of(text), {path: shape}), TOKENS_PER_FIELD
    while True:
        runs = passages.select(path, budget)
        chosen = "".join(
            text[start:end] for start, end in joined((run[0].start, run[-1].end) for run in runs)
        )
        tokens = count_tokens(chosen)
        if tokens <= TOKENS_PER_FIELD:
            return chosen
        budget = min(budget - 50, budget * TOKENS_PER_FIELD // tokens)


def tail(text):
    end = text[-20 * TOKENS_PER_FIELD :]
    return end[tokenizer().encode(end).offsets[-TOKENS_PER_FIELD:][0][0] :]


def covers(chosen, label):
    """Whether one stretch of the choice holds half of the label, or enough of it."""
    chosen, label = (" ".join(text.split()) for text in (chosen, read_document(label.encode()).text))
    needed = min(ENOUGH_CHARACTERS, (len(label) + 1) // 2)
    return any(label[start : start + needed] in chosen for start in range(len(label) - needed + 1))


def cases(folder):
    for case in cases_in(folder):
        yield contract_of(case, folder), case, document_of(case, folder).text


def logs(folder):
    results = []
    for contract, case, text in cases(folder):
        ((name, label),) = case["expected"].items()
        chosen = selected(text, f"/{name}", contract.schema.fields[name])
        results.append((covers(chosen, label), covers(tail(text), label)))
    return [f"`{folder.name}`", *map(share_of, zip(*results, strict=True))]


def agreements(folder):
    results = {}
    for contract, case, text in cases(folder):
        whole = Printed(text, None)
        for path, value in pointers.leaves(case["expected"]):
            field = path.rstrip("0123456789").rstrip("/")
            if field != "/parties/lenders" and not isinstance(value, bool | None) and whole.find(value):
                chosen = selected(text, field, contract.shape.at(field))
                results[case["id"] + path] = bool(Printed(chosen, None).find(value))
    for name in (name for name, is_covered in results.items() if not is_covered):
        print(f"- Missed: {name}")
    return [f"`{folder.name}`", share_of([*results.values()]), ""]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    rows = [logs(data / "ci-logs"), agreements(data / "credit-agreements")]
    print_table(["Set", "In the chosen passages", "In the tail alone"], rows)
