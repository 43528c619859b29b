"""A server that speaks OpenAI's chat completions, with whatever lacks and bad habits a test gives it."""

import json
import re

from support.fake_vllm import FakeVllm, error

TEMPLATE_TOKENS = 20
PICTURE_TOKENS = 300


def tokens_in(messages, picture_tokens=PICTURE_TOKENS):
    """A word, a digit or a sign is one token."""
    count = TEMPLATE_TOKENS
    for message in messages:
        parts = message["content"]
        for part in [{"text": parts}] if isinstance(parts, str) else parts:
            count += len(re.findall(r"[a-zA-Z]+|\S", part["text"])) if "text" in part else picture_tokens
    return count


class FakeOpenAI(FakeVllm):
    """It passes the probes as its attributes say, and gives `reply` or the next of `script` to a record.

    Like Ollama and LM Studio, it cuts a prompt that is longer than `context` without a word.
    """

    def __init__(self, *, context=4096, keeps=1.0):
        super().__init__()
        self.models = [{"id": "tiny"}]
        self.context = context
        self.keeps = keeps  # The share of its context that it fills with a prompt that it cuts.
        self.refuses_long_prompts = False
        self.gives_usage = True
        self.logprob = -0.01  # Of every token. None for no logprobs.
        self.unknown_options = ()  # It refuses a request with any of these.
        self.colours = None  # Its answers on the probes' pictures. With None it refuses a picture.
        self.picture_tokens = PICTURE_TOKENS
        self.reply = "{}"
        self.counted = []  # The requests that had no schema.
        self.cut = []  # The requests for a record whose prompts it cut.

    def _answer(self, path, headers, body):
        if path == "/v1/models" or path in self.overrides:
            return super()._answer(path, headers, body)
        return self._chat(body) if path == "/v1/chat/completions" else (404, {"error": "Not found"})

    def _chat(self, body):
        tokens = tokens_in(body["messages"], self.picture_tokens)
        if any(name in body for name in self.unknown_options):
            return error(400, "Unrecognized request argument")
        if self.colours is None and "image_url" in json.dumps(body):
            return error(500, "image input is not supported")
        is_cut = tokens > self.context
        if is_cut and self.refuses_long_prompts:
            return 400, {"error": {"message": "Too long", "code": "context_length_exceeded"}}
        kept = int(self.context * self.keeps) if is_cut else tokens
        if "response_format" not in body:
            self.counted.append(body)
            return self._written(body, "The", kept, "length")
        fields = body["response_format"]["json_schema"]["schema"].get("properties", {})
        if "probe" in fields:
            self.proofs += 1
            first = {name: field["enum"][0] for name, field in fields.items()}
            return self._written(body, json.dumps(first) if self.obeys_grammars else "Rain falls.", kept)
        if list(fields) == ["colour"]:
            return self._written(body, json.dumps({"colour": self.colours.pop(0)}), kept)
        self.chats.append(body)
        self.cut += [body] * is_cut
        return self.script.popleft() if self.script else self._written(body, self.reply, kept)

    def _written(self, body, text, prompt_tokens, finish_reason="stop"):
        choice = {"message": {"content": text}, "finish_reason": finish_reason}
        if body.get("logprobs") and self.logprob is not None:
            choice["logprobs"] = {"content": [{"token": each, "logprob": self.logprob} for each in text]}
        usage = {"prompt_tokens": prompt_tokens, "completion_tokens": 1}
        return 200, {"choices": [choice]} | ({"usage": usage} if self.gives_usage else {})
