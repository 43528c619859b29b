from hypothesis import given, settings
from hypothesis import strategies as st

from assay.engines.base import Message, Request
from assay.engines.control_tokens import candidates, defuse

TOKENS = ["<|im_end|>", "<think>", "[INST]", "<｜User｜>", "</s>"]
texts = st.lists(st.sampled_from([*TOKENS, *"<>[]| a\n\u200b\u2060", "think", "im_end"])).map("".join)


def ask(text, grammar=""):
    return Request(messages=(Message("user", text),), grammar=grammar, max_tokens=1)


@settings(derandomize=True, deadline=None)
@given(texts)
def test_no_control_token_survives_and_the_text_can_be_restored(text):
    request = ask(text)
    defused = defuse(request, candidates(request.messages) & set(TOKENS))
    sent = defused.request.messages[0].content
    assert not any(token in sent for token in TOKENS)
    assert defused.restore(sent) == text


def test_tokens_that_overlap_are_each_broken():
    defused = defuse(ask("]~b]~b]"), ["]~b]"])
    assert defused.request.messages[0].content == "]\u200b~b]\u200b~b]"


def test_a_grammar_that_quotes_a_token_quotes_it_as_the_prompt_has_it():
    defused = defuse(ask("<think> [INST]", 'start: "<think>" [INST]'), TOKENS)
    assert defused.request.grammar == 'start: "<\u200bthink>" [INST]'


def test_a_zero_width_character_of_the_document_stays_in_the_reply():
    assert defuse(ask("a\u200bb"), TOKENS).restore("a\u200bb") == "a\u200bb"


def test_a_token_in_square_brackets_is_marked_in_a_string_and_not_in_a_class_of_characters():
    grammar = r'start: /"[INST]/ "\"see [INST]\"" [INST]'
    assert defuse(ask("see [INST]", grammar), TOKENS).request.grammar == grammar.replace(
        "see [", "see [\u200b"
    )
