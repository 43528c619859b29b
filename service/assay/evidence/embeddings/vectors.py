"""The one embedding model of a process, and the vectors that it has given."""

import logging
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeAlias

from assay.evidence.embeddings.files import HOW_TO_SUPPLY, NO_MODEL, NoEmbeddingModel, fetch, find
from assay.extras import has_extra
from assay.settings import Settings

if TYPE_CHECKING:
    from assay.evidence.embeddings.encoder import Encoder, Matrix

log = logging.getLogger("assay.embeddings")

VectorSource: TypeAlias = Callable[[Sequence[str]], "list[Matrix] | None"]

_VECTORS_KEPT = 8192  # 1.5 KB each.
_MOST_CHARACTERS = 300
_DOWNLOAD_WAIT_SECONDS = 30
"""How long the first caller waits for a download. After that it goes on, and callers use words meanwhile."""


class EmbeddingModel:
    """Any thread may call it. It never raises for want of a model: it logs why once, and gives None."""

    def __init__(self, name: str, *, wait_seconds: float = _DOWNLOAD_WAIT_SECONDS) -> None:
        self._name = name
        self._wait_seconds = wait_seconds
        self._lock = threading.Lock()
        self._has_started = False
        self._encoder: Encoder | None = None
        self._vectors = OrderedDict[str, "Matrix"]()  # The one that was last used comes last.

    def vectors_of(self, texts: Sequence[str]) -> "list[Matrix] | None":
        texts = [text[:_MOST_CHARACTERS] for text in texts]
        with self._lock:
            if not self._has_started:
                self._has_started = True
                self._start()
            if self._encoder is None:
                return None
            new = [text for text in dict.fromkeys(texts) if text not in self._vectors]
            self._vectors.update(zip(new, self._encoder.encode(new), strict=True))
            vectors = []
            for text in texts:
                self._vectors.move_to_end(text)
                vectors.append(self._vectors[text])
            while len(self._vectors) > _VECTORS_KEPT:
                self._vectors.popitem(last=False)
            return vectors

    def _start(self) -> None:
        # A daemon, so that a download which stalls keeps neither its caller nor the program's end waiting.
        loading = threading.Thread(target=self._load, name="embedding-model", daemon=True)
        loading.start()
        loading.join(self._wait_seconds)
        if loading.is_alive():
            log.warning(
                "The embedding model is not here yet. Until it is, labels are matched by words alone."
            )

    def _load(self) -> None:
        try:
            from assay.evidence.embeddings.encoder import Encoder

            if not find(self._name):
                log.info("Downloading the embedding model %s, once.", self._name)
            encoder = Encoder(fetch(self._name))
            encoder.encode(["total"])  # Weights that don't suit the forward pass fail here, not in a check.
            self._encoder = encoder
        except Exception as error:  # Given a damaged file, the libraries raise plain `Exception`.
            reason = f"The embedding model {self._name} can't be loaded ({type(error).__name__})."
            if isinstance(error, NoEmbeddingModel):
                reason = str(error)
            log.warning("%s Labels are matched by words alone. %s", reason, HOW_TO_SUPPLY)


_source: VectorSource | None = None
_choosing = threading.Lock()


def take_vectors_from(source: VectorSource) -> None:
    """Use this in place of a model of this process's own."""
    global _source
    _source = source


def vectors_of(texts: Sequence[str]) -> "list[Matrix] | None":
    """A vector of length 1 for each text, or None with no model. It blocks, so call it on a thread."""
    global _source
    with _choosing:
        if _source is None:
            name = Settings().embedding_model
            _source = EmbeddingModel(name).vectors_of if is_wanted(name) else lambda texts: None
        source = _source
    return source(texts)


def similarities(text: str, candidates: Sequence[str]) -> list[float] | None:
    """The cosine between the text and each candidate, or None where there is no model."""
    vectors = vectors_of([text, *candidates])
    return None if vectors is None else [float(vectors[0] @ other) for other in vectors[1:]]


def is_wanted(model: str) -> bool:
    return model.lower() != NO_MODEL and has_extra("embeddings")
