"""Keeps `<|im_end|>` in a document from ending the user's turn.

A chat template is filled in and then tokenised whole, so text that spells a control token becomes one.
A zero-width mark after its first character keeps it text.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from assay.engines.base import Message, Request

# A lookahead, so that the token inside `[<think>]` is found too.
_BRACKETED = re.compile(r"(?=(<[^<>\s]{1,64}>|\[[^\[\]\s]{1,64}\]))")
# What models have used: `<|im_end|>`, `<start_of_turn>`, `</s>`, `[INST]`, and Ollama's `[img-0]`. The tags
# that our own prompt puts around a document are none.
_LIKELY = re.compile(r"<.*[|｜].*>|<(?!/?document)[/\w:▁-]+>|\[(/?[A-Z_]{3,}|gMASK|img-\d+)\]")
_LARK_TERMINAL = re.compile(r'"(?:[^"\\]|\\.)*+"|/(?:[^/\\]|\\.)++/')
_MARKS = "\u200b\u2060\u200c\u2062\u2063\u2064"


@dataclass(frozen=True)
class Defused:
    request: Request
    mark: str = ""

    def restore(self, text: str) -> str:
        """A reply, or any piece of one, without the marks that the model copied."""
        return text.replace(self.mark, "")


def candidates(messages: Sequence[Message]) -> set[str]:
    """Everything in the messages that has the shape of a control token."""
    return {found for message in messages for found in _BRACKETED.findall(message.content)}


def defuse_likely(request: Request) -> Defused:
    """For a server that can't be asked which are control tokens. The request's schema is left as it is."""
    likely = [each for each in candidates(request.messages) if _LIKELY.fullmatch(each)]
    defused = defuse(replace(request, grammar=""), likely)
    return replace(defused, request=replace(defused.request, grammar=request.grammar))


def defuse(request: Request, control_tokens: Collection[str]) -> Defused:
    text = "\n".join(message.content for message in request.messages)
    present = [token for token in control_tokens if token in text]
    if not present:
        return Defused(request)
    # A mark that the text doesn't use can be taken out of the reply wherever it stands.
    mark = next((mark for mark in _MARKS if mark not in text), _MARKS[-1])
    messages = tuple(replace(each, content=_marked(each.content, present, mark)) for each in request.messages)
    grammar = _marked_grammar(request.grammar, present, mark)
    return Defused(replace(request, messages=messages, grammar=grammar), mark)


def _marked_grammar(grammar: str, tokens: Collection[str], mark: str) -> str:
    """llguidance tokenises the text that a grammar forces, and fails if that gives a control token.

    A square bracket is text only in a string. Anywhere else it is syntax.
    """
    angled = [token for token in tokens if token.startswith("<")]
    return _LARK_TERMINAL.sub(
        lambda terminal: _marked(terminal[0], tokens if terminal[0][0] == '"' else angled, mark), grammar
    )


def _marked(text: str, tokens: Collection[str], mark: str) -> str:
    openings = "|".join(f"{re.escape(token[0])}(?={re.escape(token[1:])})" for token in tokens)
    return re.sub(openings, rf"\g<0>{mark}", text) if tokens else text
