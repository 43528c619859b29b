"""Grammars under a tokenizer that normalises to NFC, as Qwen's does."""

import json
import unicodedata
from functools import cache

import pytest
from llguidance import LLMatcher, LLTokenizer

from assay.contracts.contract import build_contract
from assay.grammar.cache import grammar_for
from assay.grammar.printed import Printable, repair_grammar
from assay.grammar.spellings import NO_FORCING, composed
from assay.jsonvalues import dumps
from assay.settings import Backend
from support.records import STRING, closed, run
from support.scripted import ScriptedEngine

# A decomposed accent, a Devanagari letter that NFC takes apart, the ohm sign, and decomposed Hangul.
NOT_NFC = ["Cafe\u0301", "\u0938\u095c\u0915", "10k\u2126", "\u1112\u1161\u11ab"]


@cache
def normalising_tokenizer():
    """A byte-level tokenizer in Hugging Face's format. Token `n` is byte `n`."""
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    others = [byte for byte in range(256) if byte not in printable]
    vocabulary = {chr(byte): byte for byte in printable} | {
        chr(256 + n): byte for n, byte in enumerate(others)
    }
    byte_level = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False, "use_regex": False}
    flags = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False)
    written = {
        "added_tokens": [{"id": 256, "content": "<eos>", "special": True, **flags}],
        "normalizer": {"type": "NFC"},
        "pre_tokenizer": byte_level,
        "decoder": byte_level,
        "model": {"type": "BPE", "vocab": vocabulary, "merges": []},
    }
    return LLTokenizer(json.dumps(written), eos_token=256, slices=[])


def can_write(grammar, value):
    """Decodes as vLLM does: a mask, then one token that it allows."""
    matcher = LLMatcher(normalising_tokenizer(), grammar, log_level=0)
    assert not matcher.is_error(), matcher.get_error()
    for token in dumps(value, indent=0).encode():
        if not (matcher.compute_logit_bias()[token] and matcher.consume_token(token)):
            return False
    return matcher.is_accepting()


def grammar_of(schema):
    return grammar_for(build_contract(schema), Backend.LLGUIDANCE)


def nfc(text):
    return unicodedata.normalize("NFC", text)


@pytest.mark.parametrize("text", NOT_NFC)
def test_llguidance_cant_force_text_that_the_tokenizer_respells(text):
    assert can_write(f'start: "\\"{nfc(text)}\\""', nfc(text))
    assert not can_write(f'start: "\\"{text}\\""', text)
    assert not can_write(f'start: "\\"{text}\\""', nfc(text))


@pytest.mark.parametrize("text", [*NOT_NFC, "a\n\u0303"])  # Escaped, the last has an `n` before its tilde.
def test_keys_and_fixed_values_can_be_written_as_the_schema_spells_them(text):
    assert can_write(grammar_of(closed(**{text: STRING})), {text: "x"})
    assert can_write(grammar_of(closed(v={"enum": [text, "other"]})), {"v": text})
    assert can_write(grammar_of(closed(v=closed(c={"const": {text: [text]}}))), {"v": {"c": {text: [text]}}})


def test_an_ordinary_grammar_still_forces_its_keys():
    grammar = grammar_of(closed(Café={"enum": ["東京"]}))
    assert NO_FORCING not in grammar
    assert bytes(LLMatcher(normalising_tokenizer(), grammar).compute_ff_tokens()).startswith(
        '{"Café'.encode()
    )


@pytest.mark.parametrize("text", NOT_NFC)
async def test_an_enum_member_may_be_written_as_the_model_read_it_and_is_stored_as_the_schema_has_it(text):
    reply = {"v": [{"kind": nfc(text)}]}
    engine = ScriptedEngine(reply)
    schema = closed(v={"type": "array", "items": closed(kind={"enum": [text, "other"]})})
    outcome = await run(schema, "Anything", engine)
    assert can_write(engine.requests[0].grammar, reply)
    assert outcome.data == {"v": [{"kind": text}]}


async def test_an_enum_that_has_both_spellings_keeps_them_apart():
    schema = closed(a={"enum": ["Cafe\u0301", "Café"]}, b={"enum": ["Cafe\u0301", "Café"]})
    reply = {"a": "Café", "b": "Cafe\u0301"}
    assert (await run(schema, "Anything", ScriptedEngine(reply))).data == reply


def test_a_declared_key_cant_slip_in_as_another_key_in_its_other_spelling():
    grammar = grammar_of({"type": "object", "properties": {"Cafe\u0301": STRING}})
    assert can_write(grammar, {"Cafe\u0301": "x", "Bar": "y"})
    assert not can_write(grammar, {"Café": "x"})


@pytest.mark.parametrize("text", NOT_NFC)
@pytest.mark.parametrize("wrong", ["Elsewhere", "The Old {} Inn Ltdd"], ids=["any words", "one option"])
async def test_a_repair_can_write_what_the_model_read_and_it_has_evidence(text, wrong):
    printed = f"The Old {text} Inn Ltd"
    engine = ScriptedEngine({"shop": wrong.format(text)}, {"shop": nfc(printed)})
    outcome = await run(closed(shop=STRING), f"Bill\n{printed}\nThanks", engine)
    assert can_write(engine.requests[1].grammar, {"shop": nfc(printed)})
    assert not can_write(engine.requests[1].grammar, {"shop": "Elsewhere"})
    assert outcome.record == {"shop": nfc(printed)}
    assert [each.text for each in outcome.fields["/shop"].evidence] == [printed]


def test_a_repair_can_write_an_accent_after_an_escape():
    printable = Printable(passage="x\x1a\u0301y", numbers=[], dates=[], options={})
    shape = build_contract(closed(v=STRING)).shape
    assert NO_FORCING in repair_grammar({"": shape}, Backend.LLGUIDANCE, printable)


def test_a_pile_of_accents_is_not_sorted():
    pile = "a" + "\u0301\u0316" * 1000
    assert composed(pile) == pile
    assert NO_FORCING in grammar_of(closed(**{pile: STRING}))
