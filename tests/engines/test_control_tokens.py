from hypothesis import given, settings
from hypothesis import strategies as st

from assay.engines.base import Message
from assay.engines.control_tokens import candidates, defuse

TOKENS = ["<|im_end|>", "<think>", "[INST]", "<｜User｜>", "</s>"]
texts = st.lists(st.sampled_from([*TOKENS, *"<>[]| a\n\u200b\u2060", "think", "im_end"])).map("".join)


@settings(derandomize=True, deadline=None)
@given(texts)
def test_no_control_token_survives_and_the_text_can_be_restored(text):
    messages = [Message("user", text)]
    prompt = defuse(messages, candidates(messages) & set(TOKENS))
    sent = prompt.messages[0].content
    assert not any(token in sent for token in TOKENS)
    assert prompt.restore(sent) == text


def test_tokens_that_overlap_are_each_broken():
    prompt = defuse([Message("user", "]~b]~b]")], ["]~b]"])
    assert prompt.messages[0].content == "]\u200b~b]\u200b~b]"


def test_a_zero_width_character_of_the_document_stays_in_the_reply():
    assert defuse([Message("user", "a\u200bb")], TOKENS).restore("a\u200bb") == "a\u200bb"
