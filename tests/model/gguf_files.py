"""The test models as GGUF files, for llama.cpp and Ollama. It knows only SmolLM2's layout."""

import json
from pathlib import Path

from platformdirs import user_cache_path

from model import weights


def gguf_of(model):
    """The model with 8-bit weights. It is written once, and kept in the user's cache."""
    file = user_cache_path("assay", ensure_exists=True) / f"{model.rpartition('/')[2]}-Q8_0.gguf"
    if not file.exists():
        unfinished = file.with_suffix(".part")
        _write(Path(weights.folder_of(model)), unfinished)
        unfinished.rename(file)
    return file


def _write(folder, file):
    import gguf

    config = json.loads((folder / "config.json").read_text())
    writer = gguf.GGUFWriter(file, "llama")
    _add_dimensions(writer, config)
    _add_tokenizer(writer, folder)
    _add_tensors(writer, folder, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_dimensions(writer, config):
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_vocab_size(config["vocab_size"])


def _add_tokenizer(writer, folder):
    import gguf

    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    ids = tokenizer["model"]["vocab"]
    control = {each["content"] for each in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if each in control else gguf.TokenType.NORMAL for each in tokens]
    )
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)  # With the chat template.


def _add_tensors(writer, folder, config):
    import gguf
    from safetensors import safe_open

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    eight_bits = gguf.GGMLQuantizationType.Q8_0
    with safe_open(folder / "model.safetensors", "pt") as tensors:
        for name in tensors.offset_keys():
            tensor = tensors.get_tensor(name).float().numpy()
            if count := heads.get(name.split(".")[-2]):
                tensor = _interleaved(tensor, count)
            new_name = names.get_name(name, try_suffixes=(".weight",))
            if tensor.ndim == 1:
                writer.add_tensor(new_name, tensor)
            else:
                writer.add_tensor(new_name, gguf.quantize(tensor, eight_bits), raw_dtype=eight_bits)


def _interleaved(rows, heads):
    """For positions, Transformers pairs a head's two halves, and llama.cpp pairs neighbouring rows."""
    return rows.reshape(heads, 2, -1, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)
