"""The embedding model's files: where they are, and fetching them once."""

from pathlib import Path

from assay.errors import AssayError
from assay.settings import Settings

NO_MODEL = "none"
"""The value of `ASSAY_EMBEDDING_MODEL` that turns embeddings off."""
CONFIG, TOKENIZER, WEIGHTS = FILES = ("config.json", "tokenizer.json", "model.safetensors")
SETTING, ENGLISH_SETTING = "ASSAY_EMBEDDING_MODEL", "ASSAY_ENGLISH_EMBEDDING_MODEL"
DEFAULT_ENGLISH_MODEL = "sentence-transformers/all-mpnet-base-v2"


class NoEmbeddingModel(AssayError):
    """The model can't be had, or is not one that Assay can run."""


def how_to_supply(setting: str) -> str:
    return f"Set {setting} to a folder with {', '.join(FILES)}, or to `{NO_MODEL}`."


def english_model(settings: Settings) -> str:
    """Whoever names a model of their own may have no internet, so the default comes only with the default."""
    if settings.embedding_model.lower() == NO_MODEL:
        return NO_MODEL
    has_the_default = settings.embedding_model == Settings.model_fields["embedding_model"].default
    return settings.english_embedding_model or (DEFAULT_ENGLISH_MODEL if has_the_default else NO_MODEL)


def find(model: str) -> Path | None:
    """The model's folder, or None if it has yet to be downloaded. This never uses the network."""
    from huggingface_hub import try_to_load_from_cache

    folder = Path(model).expanduser()
    if folder.is_dir() or model.startswith(("/", ".", "~")):
        if missing := [name for name in FILES if not (folder / name).is_file()]:
            raise NoEmbeddingModel(f"The embedding model's folder {folder} has no {missing[0]}.")
        return folder
    try:
        cached = [try_to_load_from_cache(model, name) for name in FILES]
    except ValueError as error:
        raise NoEmbeddingModel(f"{model} is neither a folder nor a name on Hugging Face.") from error
    return Path(str(cached[0])).parent if all(isinstance(path, str) for path in cached) else None


def fetch(model: str) -> Path:
    """The model's folder. Only if it is not on this machine is it downloaded, into Hugging Face's cache."""
    from huggingface_hub import hf_hub_download

    if folder := find(model):
        return folder
    try:
        paths = [Path(hf_hub_download(model, name)) for name in FILES]
    except Exception as error:  # The hub's errors, its HTTP client's and the disk's share no other base.
        raise NoEmbeddingModel(
            f"The embedding model {model} can't be downloaded ({type(error).__name__})."
        ) from error
    return paths[0].parent
