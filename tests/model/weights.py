"""The models that the tests run. As a script, it downloads them all, so that CI can do so ahead of time."""

from pathlib import Path

LARGEST = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
SMALL = "HuggingFaceTB/SmolLM2-360M-Instruct"
SMALLEST = "HuggingFaceTB/SmolLM2-135M-Instruct"
VISION = "HuggingFaceTB/SmolVLM-256M-Instruct"

# The repositories also hold gigabytes of the same weights in other formats.
FILES = [
    "config.json",
    "generation_config.json",
    "model.safetensors",
    "special_tokens_map.json",
    "tokenizer.json",
    "tokenizer_config.json",
]
VISION_FILES = [
    "added_tokens.json",
    "chat_template.json",
    "preprocessor_config.json",
    "processor_config.json",
]


def folder_of(model):
    """The model's folder in Hugging Face's cache. Whatever it lacks is downloaded first."""
    from huggingface_hub import hf_hub_download  # It comes with the `local` extra.

    files = FILES + VISION_FILES if model == VISION else FILES
    [folder] = {Path(hf_hub_download(model, file)).parent for file in files}
    return str(folder)


if __name__ == "__main__":
    for name in (LARGEST, SMALL, SMALLEST, VISION):
        folder_of(name)
