"""Assay's optional extras: whether one is installed, and how to tell the user to install it."""

from importlib.util import find_spec

EXTRAS = {
    "embeddings": ("huggingface_hub", "safetensors", "threadpoolctl", "tokenizers"),
    "local": ("torch", "transformers"),
    "ocr": ("onnxruntime", "pi_heif", "rapidocr"),
    "office": (
        "compressed_rtf",
        "olefile",
        "openpyxl",
        "roman_numerals",
        "striprtf",
        "tnefparse",
        "unicode_rbnf",
        "xlrd",
    ),
    "postgres": ("asyncpg",),
    "vllm": ("vllm",),
    "xgrammar": ("xgrammar",),
}
"""Each extra of pyproject.toml, and the modules by which it is recognised."""


def has_extra(extra: str) -> bool:
    """Whether all of the extra's modules are there. None is imported, since torch alone takes seconds."""
    return all(find_spec(module) for module in EXTRAS[extra])


def installed_extras() -> list[str]:
    return [extra for extra in sorted(EXTRAS) if has_extra(extra)]


def how_to_install(extra: str, *, otherwise: str | None = None) -> str:
    """The sentence that ends an error about a missing extra. `otherwise` is a way to do without it.

    The caller first says what is lacking, as in "PostgreSQL needs the `postgres` extra."
    """
    advice = f"Run `pip install '.[{extra}]'` in Assay's folder"
    return f"{advice}, or {otherwise}." if otherwise else f"{advice}."
