"""Writes a Llama-style safetensors model as a quantised GGUF file."""

import ctypes
import json
from pathlib import Path
from typing import Any

import gguf
import llama_cpp as llama
import numpy as np
from gguf.utility import SafetensorsLocal
from numpy.typing import NDArray
from tqdm import tqdm

import nexus.engines.llama_runtime  # noqa: F401 (sets llama.cpp up, quietly)
from nexus.errors import ModelError

SMALL_MODEL = 1_000_000_000  # parameters; below this, four bits cost too much accuracy
WEIGHT_TYPES = {
    "BF16": gguf.GGMLQuantizationType.BF16,
    "F16": gguf.GGMLQuantizationType.F16,
    "F32": gguf.GGMLQuantizationType.F32,
}
# llama.cpp wants the pre-tokenizer by name; tokenizer.json gives only its stages.
PRE_TOKENIZERS = {("Digits", "ByteLevel"): "smollm", ("ByteLevel",): "gpt-2"}


def check_convertible(folder: Path, name: str) -> None:
    """Needs only the two small JSON files, so it can run before the weights are fetched."""
    if (folder / "config.json").exists() and (folder / "tokenizer.json").exists():
        config = _read(folder / "config.json")
        plain_llama = config.get("model_type") == "llama" and not config.get("rope_scaling")
        if plain_llama and _pre_tokenizer(_read(folder / "tokenizer.json")):
            return
    raise ModelError(
        f"City Hall cannot convert {name}: it converts only Llama-style models such as SmolLM2. "
        "Name a GGUF file instead, as repository:file.gguf or as a path."
    )


def convert(folder: Path, target: Path, name: str) -> None:
    config = _read(folder / "config.json")
    unquantised = target.with_suffix(".unquantised")
    writer = gguf.GGUFWriter(unquantised, "llama")
    writer.add_name(name)
    _add_shape(writer, config)
    _add_vocabulary(writer, folder, config["vocab_size"])
    parameters = _add_weights(writer, folder, config)
    try:
        with tqdm(total=2, desc=f"Converting {name}", unit="stage") as progress:
            writer.write_header_to_file()
            writer.write_kv_data_to_file()
            writer.write_tensors_to_file()
            writer.close()
            progress.update()
            _quantise(unquantised, target, parameters)
            progress.update()
    finally:
        unquantised.unlink(missing_ok=True)


def _read(path: Path) -> dict[str, Any]:
    content: dict[str, Any] = json.loads(path.read_bytes())
    return content


def _pre_tokenizer(tokenizer: dict[str, Any]) -> str:
    root = tokenizer.get("pre_tokenizer") or {}
    stages = tuple(stage.get("type") for stage in root.get("pretokenizers", [root]))
    return PRE_TOKENIZERS.get(stages, "")


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    # transformers 5 moved the base into `rope_parameters`.
    writer.add_rope_freq_base((config.get("rope_parameters") or config)["rope_theta"])


def _add_vocabulary(writer: gguf.GGUFWriter, folder: Path, size: int) -> None:
    tokenizer = _read(folder / "tokenizer.json")
    texts = [f"[PAD{number}]" for number in range(size)]
    kinds = [gguf.TokenType.UNUSED] * size
    for text, number in tokenizer["model"]["vocab"].items():
        texts[number], kinds[number] = text, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        texts[added["id"]], kinds[added["id"]] = added["content"], kind
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_pre_tokenizer(tokenizer))
    writer.add_token_list(texts)
    writer.add_token_types(kinds)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)


def _add_weights(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> int:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    parameters = 0
    for file in sorted(folder.glob("*.safetensors")):
        with SafetensorsLocal(file) as tensors:
            for source_name, tensor in tensors.items():
                name = names.get_name(source_name, try_suffixes=(".weight", ".bias"))
                if name is None or tensor.dtype not in WEIGHT_TYPES:
                    raise ModelError(f"The tensor {source_name} cannot be converted to GGUF.")
                kind = WEIGHT_TYPES[tensor.dtype]
                rows = tensor.mmap_bytes().reshape(tensor.shape[0], -1)  # (outputs, bytes)
                if heads := rotated.get(source_name.split(".")[-2]):
                    rows = _interleave(rows, heads)
                if len(tensor.shape) == 1:  # llama.cpp reads norms and biases as float32 only
                    writer.add_tensor(name, gguf.dequantize(rows.reshape(-1), kind))
                else:
                    writer.add_tensor(name, rows, raw_dtype=kind)
                parameters += int(np.prod(tensor.shape))
    return parameters


def _interleave(rows: NDArray[np.uint8], heads: int) -> NDArray[np.uint8]:
    """transformers rotates the two halves of a head; llama.cpp rotates neighbouring pairs."""
    halves = rows.reshape(heads, 2, -1, rows.shape[1])  # (heads, 2, head size / 2, bytes)
    return halves.swapaxes(1, 2).reshape(rows.shape)


def _quantise(source: Path, target: Path, parameters: int) -> None:
    params = llama.llama_model_quantize_default_params()
    small = parameters < SMALL_MODEL
    params.ftype = llama.LLAMA_FTYPE_MOSTLY_Q8_0 if small else llama.LLAMA_FTYPE_MOSTLY_Q4_0
    if llama.llama_model_quantize(bytes(source), bytes(target), ctypes.byref(params)) != 0:
        raise ModelError(f"llama.cpp could not quantise the model. Is {target.parent} full?")
