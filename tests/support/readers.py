"""Stand-ins for a model that know nothing but their prompt, and have only the room that a model has."""

import re

from assay.engines.base import Completion, Finish
from assay.engines.budget import grant
from assay.jsonvalues import dumps
from support.scripted import ScriptedEngine


def count_tokens(text):
    return len(re.findall(r"[^\W\d]{1,5}|[^ ]", text))


def shown(request):
    return re.search(r"<document>\n(.*)\n</document>", request.messages[-1].content, re.DOTALL)[1]


def reader(read, context_tokens=4096):
    """An engine whose reply is `read` of the text that it is shown."""

    def complete(request):
        prompt_tokens = sum(count_tokens(message.content) for message in request.messages)
        granted = grant(request.max_tokens, prompt_tokens=prompt_tokens, context_tokens=context_tokens)
        asked = {name: value for name, value in read(shown(request)).items() if name in request.grammar}
        text = dumps(asked, indent=0)
        tokens = count_tokens(text)
        return Completion(
            text=text if tokens <= granted else text[: len(text) * granted // tokens],
            finish=Finish.STOP if tokens <= granted else Finish.LENGTH,
            prompt_tokens=prompt_tokens,
            output_tokens=min(tokens, granted),
        )

    return ScriptedEngine(complete, context_tokens=context_tokens)


def table_rows(text, delimiter="|"):
    """Each row, keyed by the last heading above it. Without a heading, there is no telling what a cell is."""
    names, rows = None, []
    for cells in ([cell.strip() for cell in line.split(delimiter)] for line in text.splitlines()):
        if "id" in cells:
            names = cells
        elif names and len(cells) == len(names) and cells[0].isalnum():
            rows.append(
                {name: int(cell) if cell.isdigit() else cell for name, cell in zip(names, cells, strict=True)}
            )
    return rows
