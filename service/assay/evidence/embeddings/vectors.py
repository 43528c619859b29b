"""The embedding models of a process, and the vectors that they have given to labels."""

import logging
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from assay.evidence.embeddings.files import (
    ENGLISH_SETTING,
    NO_MODEL,
    SETTING,
    NoEmbeddingModel,
    english_model,
    fetch,
    find,
    how_to_supply,
)
from assay.extras import has_extra
from assay.settings import Settings

if TYPE_CHECKING:
    from assay.evidence.embeddings.encoder import Encoder, Matrix

log = logging.getLogger("assay.embeddings")

VectorSource: TypeAlias = Callable[[Sequence[str]], "list[Matrix] | None"]

_VECTORS_KEPT = 8192  # 1.5 KB each.
_MOST_CHARACTERS = 300
_MOST_TOKENS = 48
"""A label has a handful, and a field's description says what matters in its first sentence."""
_WITHOUT = {
    SETTING: "Labels are matched by words alone.",
    ENGLISH_SETTING: "Choices are read without it.",
}
_DOWNLOAD_WAIT_SECONDS = 30
"""How long the first caller waits for a download. After that it goes on, and callers use words meanwhile."""


class EmbeddingModel:
    """Any thread may call it. It never raises for want of a model: it logs why once, and gives None."""

    def __init__(
        self, name: str, *, wait_seconds: float = _DOWNLOAD_WAIT_SECONDS, setting: str = SETTING
    ) -> None:
        self.name = name
        self._wait_seconds = wait_seconds
        self._setting = setting
        self._lock = threading.Lock()
        self._loading: threading.Thread | None = None
        self._has_failed = False
        self._encoder: Encoder | None = None
        self._vectors = OrderedDict[str, "Matrix"]()  # The one that was last used comes last.

    @property
    def is_here(self) -> bool:
        """Whether a caller would get vectors now, as far as can be told without loading or fetching it."""
        if self._encoder is not None or self._has_failed:
            return not self._has_failed
        try:
            return find(self.name) is not None
        except NoEmbeddingModel:
            return False

    def loaded(self) -> "Encoder | None":
        with self._lock:
            if self._loading is None:
                self._loading = self._start()
            if self._loading.is_alive() and self.is_here:  # Only a download is not worth waiting for.
                self._loading.join()
            return self._encoder

    def vectors_of(self, texts: Sequence[str]) -> "list[Matrix] | None":
        if (encoder := self.loaded()) is None:
            return None
        texts = [text[:_MOST_CHARACTERS] for text in texts]
        with self._lock:
            new = [text for text in dict.fromkeys(texts) if text not in self._vectors]
            self._vectors.update(zip(new, encoder.encode(new, _MOST_TOKENS), strict=True))
            vectors = []
            for text in texts:
                self._vectors.move_to_end(text)
                vectors.append(self._vectors[text])
            while len(self._vectors) > _VECTORS_KEPT:
                self._vectors.popitem(last=False)
            return vectors

    def _start(self) -> threading.Thread:
        # A daemon, so that a download which stalls keeps neither its caller nor the program's end waiting.
        loading = threading.Thread(target=self._load, name="embedding-model", daemon=True)
        loading.start()
        loading.join(self._wait_seconds)
        if loading.is_alive() and not self.is_here:
            log.warning("The embedding model %s is not here yet. %s", self.name, _WITHOUT[self._setting])
        return loading

    def _load(self) -> None:
        try:
            from assay.evidence.embeddings.encoder import Encoder

            if not find(self.name):
                log.info("Downloading the embedding model %s, once.", self.name)
            encoder = Encoder(fetch(self.name))
            # Weights that don't suit the forward pass fail here, and not in a check.
            encoder.encode(["total"], _MOST_TOKENS)
            self._encoder = encoder
        except Exception as error:  # Given a damaged file, the libraries raise plain `Exception`.
            reason = f"The embedding model {self.name} can't be loaded ({type(error).__name__})."
            if isinstance(error, NoEmbeddingModel):
                reason = str(error)
            self._has_failed = True
            log.warning("%s %s %s", reason, _WITHOUT[self._setting], how_to_supply(self._setting))


class Models(NamedTuple):
    """None where the settings turn one off."""

    general: EmbeddingModel | None
    english: EmbeddingModel | None


_models: Models | None = None
_source: VectorSource | None = None
_choosing = threading.Lock()


def models() -> Models:
    """This process's own. Each is loaded when it is first asked for a vector."""
    global _models
    with _choosing:
        if _models is None:
            settings = Settings()
            general, english = settings.embedding_model, english_model(settings)
            _models = Models(
                EmbeddingModel(general) if is_wanted(general) else None,
                EmbeddingModel(english, setting=ENGLISH_SETTING) if is_wanted(english) else None,
            )
        return _models


def take_vectors_from(source: VectorSource) -> None:
    """Use this in place of a model of this process's own."""
    global _source
    _source = source


def vectors_of(texts: Sequence[str]) -> "list[Matrix] | None":
    """A vector of length 1 for each text, or None with no model. It blocks, so call it on a thread."""
    if _source is not None:
        return _source(texts)
    model = models().general
    return model.vectors_of(texts) if model else None


def similarities(text: str, candidates: Sequence[str]) -> list[float] | None:
    """The cosine between the text and each candidate, or None where there is no model."""
    vectors = vectors_of([text, *candidates])
    return None if vectors is None else [float(vectors[0] @ other) for other in vectors[1:]]


def is_wanted(model: str) -> bool:
    return model.lower() != NO_MODEL and has_extra("embeddings")
