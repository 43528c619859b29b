"""A sentence-transformers model of the BERT or MPNet family, run with numpy.

Its forward pass is a few matrix products, so it needs neither torch nor a converted copy of the weights.
The steps and the weights' names are those of `BertModel` in the transformers library.
"""

import json
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from scipy.special import erf, softmax
from threadpoolctl import ThreadpoolController
from tokenizers import Tokenizer

from assay.evidence.embeddings import mpnet
from assay.evidence.embeddings.files import CONFIG, TOKENIZER, WEIGHTS, NoEmbeddingModel

Matrix: TypeAlias = NDArray[np.float32]

_TOKENS_AT_ONCE = 192
"""Enough to share the cost of reading the weights. Attention grows with the square of a batch's tokens."""
_ONE_AT_A_TIME = threading.Lock()
"""The limit on threads is the whole process's, and each batch puts back what it found."""
_WORDS = "embeddings.word_embeddings.weight"


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._config = json.loads((folder / CONFIG).read_bytes())
        family = self._config.get("model_type")
        if family not in ("bert", "mpnet") or self._config.get("hidden_act") != "gelu":
            raise NoEmbeddingModel(f"The embedding model in {folder} is not of the BERT or MPNet family.")
        self._is_mpnet = family == "mpnet"
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._weights: dict[str, Matrix] = {}
        with safe_open(folder / WEIGHTS, "numpy") as stored:
            for name in set(stored.keys()) - {_WORDS}:
                weights = stored.get_tensor(name).astype(np.float32, copy=False)
                self._weights[mpnet.named_as_in_bert(name)] = weights
        # Four fifths of a multilingual model are a row for each token. Each stays on disk until needed.
        self._words = safe_open(folder / WEIGHTS, "numpy").get_slice(_WORDS)  # type: ignore[no-untyped-call]
        self._threads = ThreadpoolController()
        self.width: int = self._config["hidden_size"]

    def encode(self, texts: Sequence[str], most_tokens: int) -> list[Matrix]:
        """A vector of length 1 for the start of each text. It takes one core."""
        vectors = []
        for batch in self._batches(texts, most_tokens):
            with _ONE_AT_A_TIME, self._threads.limit(limits=1, user_api="blas"):
                vectors += self._encode_batch(batch)
        return vectors

    def pieces_of(self, text: str) -> list[str]:
        """The words, and the parts of words, into which the model's vocabulary cuts a text."""
        pieces: list[str] = self._tokenizer.encode(text, add_special_tokens=False).tokens
        return pieces

    def _batches(self, texts: Sequence[str], most_tokens: int) -> Iterator[list[list[int]]]:
        batch: list[list[int]] = []
        for text in texts:
            *tokens, end_mark = self._tokenizer.encode(text).ids
            tokens = [*tokens[: most_tokens - 1], end_mark]
            if batch and sum(map(len, batch)) + len(tokens) > _TOKENS_AT_ONCE:
                yield batch
                batch = []
            batch.append(tokens)
        if batch:
            yield batch

    def _encode_batch(self, texts: Sequence[Sequence[int]]) -> list[Matrix]:
        """The texts' tokens are laid end to end, one to a row, so that none needs padding."""
        owners = np.repeat(np.arange(len(texts)), [len(tokens) for tokens in texts])
        # No token attends to another text's.
        bias = np.where(owners[:, None] == owners, np.float32(0), np.float32(-np.inf))
        if self._is_mpnet:
            bias = bias + self._weights[mpnet.DISTANCE_BIAS].T[:, mpnet.distance_buckets(len(owners))]
        states = self._normalised(np.concatenate([self._embed(tokens) for tokens in texts]), "embeddings")
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self._attend(states, f"{layer}.attention.self", bias)
            states = self._added(states, attended, f"{layer}.attention.output")
            widened = _gelu(self._linear(states, f"{layer}.intermediate.dense"))
            states = self._added(states, widened, f"{layer}.output")
        means = [states[owners == owner].mean(axis=0) for owner in range(len(texts))]
        return [mean / np.linalg.norm(mean) for mean in means]

    def _embed(self, tokens: Sequence[int]) -> Matrix:
        words: Matrix = np.concatenate([self._words[token : token + 1] for token in tokens], dtype=np.float32)
        positions = self._weights["embeddings.position_embeddings.weight"]
        if self._is_mpnet:
            words += positions[mpnet.FIRST_POSITION :][: len(tokens)]
        else:
            words += positions[: len(tokens)] + self._weights["embeddings.token_type_embeddings.weight"][0]
        return words

    def _attend(self, states: Matrix, name: str, bias: Matrix) -> Matrix:
        by_head = (len(states), self._config["num_attention_heads"], -1)
        query, key, value = (
            self._linear(states, f"{name}.{part}").reshape(by_head).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(1, 2) / query.shape[-1] ** 0.5
        attended: Matrix = softmax(scores + bias, axis=-1) @ value
        return attended.swapaxes(0, 1).reshape(states.shape)

    def _added(self, states: Matrix, update: Matrix, name: str) -> Matrix:
        return self._normalised(states + self._linear(update, f"{name}.dense"), name)

    def _linear(self, states: Matrix, name: str) -> Matrix:
        return states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalised(self, states: Matrix, name: str) -> Matrix:
        spread = np.sqrt(states.var(axis=-1, keepdims=True) + self._config["layer_norm_eps"])
        scaled: Matrix = (states - states.mean(axis=-1, keepdims=True)) / spread
        return scaled * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


def _gelu(states: Matrix) -> Matrix:
    activated: Matrix = states * (1 + erf(states / 2**0.5)) / 2
    return activated
