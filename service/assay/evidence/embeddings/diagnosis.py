"""What `assay doctor` says of the embedding models."""

from assay.evidence.embeddings.files import (
    ENGLISH_SETTING,
    NO_MODEL,
    SETTING,
    NoEmbeddingModel,
    find,
    how_to_supply,
)
from assay.extras import has_extra, how_to_install

_BY_WORDS = "labels are matched to fields by words alone"


def diagnose_embeddings(model: str) -> tuple[bool, str]:
    """Whether the model is ready, and a line to say so or give the fix. It loads and fetches nothing."""
    if not has_extra("embeddings"):
        return False, f"Without the `embeddings` extra, {_BY_WORDS}. {how_to_install('embeddings')}"
    if model.lower() == NO_MODEL:
        return False, f"ASSAY_EMBEDDING_MODEL is `{NO_MODEL}`, so {_BY_WORDS}."
    try:
        folder = find(model)
    except NoEmbeddingModel as error:
        return False, f"{error} So {_BY_WORDS}. {how_to_supply(SETTING)}"
    if folder is None:
        return False, (
            f"The embedding model {model} is not on this machine, and is downloaded when first needed. "
            f"If it can't be, {_BY_WORDS}. {how_to_supply(SETTING)}"
        )
    return True, f"Embedding model: {model}."


def diagnose_english_model(model: str) -> tuple[bool, str]:
    """The same for the second model, where one is wanted."""
    without = f"choices in English messages are read less well. {how_to_supply(ENGLISH_SETTING)}"
    try:
        folder = find(model)
    except NoEmbeddingModel as error:
        return False, f"{error} So {without}"
    if folder is None:
        return False, f"The English model {model} is downloaded when first needed. If it can't be, {without}"
    return True, f"English embedding model: {model}."
