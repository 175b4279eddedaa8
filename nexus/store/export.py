"""Writes an encoder as one ONNX graph, from token ids to a unit vector or to its head's logits.

With 8-bit weights it runs several times faster than in torch, and workers need not import torch.
"""

import json
import logging
import warnings
from pathlib import Path
from typing import Any

import torch
import transformers
from onnxruntime.quantization import quantize_dynamic
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging as transformers_logging

from nexus.encoder import GRAPH, PROMPTS, TOKENIZER, UNRELATED
from nexus.errors import ModelError

MAX_TOKENS = 512
# Any varied text will do: the channels that run hot do so whatever the model reads.
EXAMPLE = " ".join(UNRELATED)


class _Pooled(torch.nn.Module):
    def __init__(self, model: torch.nn.Module, first_token: bool) -> None:
        super().__init__()
        self.model, self.first_token = model, first_token

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        states = self.model(input_ids=ids).last_hidden_state[0]  # (tokens, width)
        pooled = states[0] if self.first_token else states.mean(dim=0)
        return torch.nn.functional.normalize(pooled, dim=0)


class _Headed(torch.nn.Module):
    def __init__(self, model: torch.nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        """`ids` has a row of tokens and a row of segments. The result has a row for each head."""
        return torch.cat(self.model(input_ids=ids[:1], token_type_ids=ids[1:]).to_tuple())


class _Smoothed(torch.nn.Module):
    """The same linear map, with its few huge input channels scaled down and their weights up.

    Unsmoothed, those channels use up the 8 bits (Xiao et al. 2023, "SmoothQuant").
    """

    def __init__(self, linear: torch.nn.Linear, peaks: torch.Tensor) -> None:
        super().__init__()
        scale = peaks.clamp(min=peaks.median().item() or 1).sqrt()
        linear.weight.data *= scale
        self.linear, self.inverse = linear, 1 / scale

    def forward(self, states: torch.Tensor) -> Any:
        return self.linear(states * self.inverse)


@torch.no_grad()
def _smooth(model: torch.nn.Module, ids: torch.Tensor) -> None:
    inputs: dict[torch.nn.Module, torch.Tensor] = {}
    layers = {name: each for name, each in model.named_modules() if type(each) is torch.nn.Linear}
    hooks = [
        layer.register_forward_pre_hook(lambda layer, given: inputs.update({layer: given[0]}))
        for layer in layers.values()
    ]
    model(ids)
    for hook, (name, layer) in zip(hooks, layers.items(), strict=True):
        hook.remove()
        peaks = inputs[layer].abs().flatten(end_dim=-2).amax(dim=0)  # (input channels,)
        model.set_submodule(name, _Smoothed(layer, peaks))


def export(source: Path, target: Path, name: str) -> None:
    pooling = _config(source / "1_Pooling" / "config.json")
    first_token = bool(pooling.get("pooling_mode_cls_token"))
    if not (first_token or pooling.get("pooling_mode_mean_tokens")) or any(source.glob("*_Dense")):
        raise ModelError(f"{name} is not a sentence-transformers model with mean or CLS pooling.")

    length = _config(source / "sentence_bert_config.json").get("max_seq_length", MAX_TOKENS)
    tokenizer = _save_tokenizer(source, target, min(length, MAX_TOKENS))
    prompts = _config(source / "config_sentence_transformers.json").get("prompts", {})
    (target / PROMPTS).write_text(json.dumps(prompts))
    example = torch.tensor([tokenizer.encode(EXAMPLE).ids])
    _save_graph(_Pooled(_load(AutoModel, source), first_token), example, target)


def export_with_head(source: Path, target: Path) -> None:
    """For a model that reads a pair of texts, to score it or to point at a span of it."""
    pair = _save_tokenizer(source, target, MAX_TOKENS).encode("Who won?", EXAMPLE)
    architecture = getattr(transformers, _config(source / "config.json")["architectures"][0])
    example = torch.tensor([pair.ids, pair.type_ids])
    _save_graph(_Headed(_load(architecture, source)), example, target)


def _save_tokenizer(source: Path, target: Path, length: int) -> Any:
    transformers_logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    transformers_logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    tokenizer: Any = AutoTokenizer.from_pretrained(source).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(length)
    tokenizer.save(str(target / TOKENIZER))
    return tokenizer


def _load(architecture: Any, source: Path) -> Any:
    return architecture.from_pretrained(source, dtype=torch.float32, attn_implementation="eager")


def _save_graph(model: torch.nn.Module, example: torch.Tensor, target: Path) -> None:
    _smooth(model.eval(), example)
    wide = target / "float.onnx"
    logging.disable(logging.WARNING)  # both tools advise at length
    try:
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                model,
                (example,),
                wide,
                input_names=["ids"],
                dynamic_axes={"ids": {1: "tokens"}},
                dynamo=False,
            )
        # Seven bits of range: with eight, sums overflow on processors that lack VNNI.
        quantize_dynamic(wide, target / GRAPH, ["MatMul"], per_channel=True, reduce_range=True)
    finally:
        logging.disable(logging.NOTSET)
    wide.unlink()


def _config(path: Path) -> dict[str, Any]:
    return json.loads(path.read_text()) if path.exists() else {}
