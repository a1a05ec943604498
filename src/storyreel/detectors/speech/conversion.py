"""Turning an original Whisper checkpoint into a CTranslate2 model, without PyTorch or transformers."""

import shutil
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from storyreel.core.arrays import Array
from storyreel.core.errors import StoryreelError
from storyreel.storage.files import read_json

CHECKPOINT_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")

Weights = Callable[[str], Array]


def convert(checkpoint: Path, folder: Path, quantization: str = "int8") -> None:
    """Write the model of a Hugging Face checkpoint into an existing folder, as faster-whisper lays it out."""
    from safetensors import SafetensorError, safe_open

    config, generation, tokenizer = (read_json(checkpoint / name) for name in CHECKPOINT_FILES[:3])
    try:
        layers, heads = config["decoder_layers"], config["decoder_attention_heads"]
        from ctranslate2.specs import WhisperSpec

        spec = WhisperSpec(config["encoder_layers"], config["encoder_attention_heads"], layers, heads)
        with safe_open(checkpoint / "model.safetensors", "np") as tensors:
            _fill(spec, lambda name: tensors.get_tensor(f"model.{name}"))
        spec.register_vocabulary(_vocabulary(tokenizer, config["vocab_size"]))
        spec.config.suppress_ids = generation.get("suppress_tokens") or []
        spec.config.suppress_ids_begin = generation.get("begin_suppress_tokens") or []
        spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
        later_heads = list(product(range(layers // 2, layers), range(heads)))
        spec.config.alignment_heads = generation.get("alignment_heads") or later_heads
        spec.validate()
    except (SafetensorError, KeyError, TypeError, ValueError, AttributeError) as error:
        raise StoryreelError(
            f"{checkpoint}: not a Whisper checkpoint, or damaged; give a copy of openai/whisper-base"
        ) from error
    spec.optimize(quantization)
    spec.save(str(folder))
    shutil.copyfile(checkpoint / "tokenizer.json", folder / "tokenizer.json")


def _vocabulary(tokenizer: dict[str, Any], size: int) -> list[str]:
    ids = tokenizer["model"]["vocab"] | {one["content"]: one["id"] for one in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.__getitem__)
    # Older tokenizers leave out the timestamps, which come last.
    return tokens + [f"<|{step * 0.02:.2f}|>" for step in range(size - len(tokens))]


def _fill(spec: Any, weights: Weights) -> None:
    def linear(target: Any, *names: str) -> None:
        """Several projections become one. Keys have no bias."""
        matrices = [weights(f"{name}.weight") for name in names]
        biases = [
            np.zeros(len(matrix), matrix.dtype) if name.endswith("k_proj") else weights(f"{name}.bias")
            for name, matrix in zip(names, matrices, strict=True)
        ]
        target.weight, target.bias = np.concatenate(matrices), np.concatenate(biases)

    def norm(target: Any, name: str) -> None:
        target.gamma, target.beta = weights(f"{name}.weight"), weights(f"{name}.bias")

    def attention(target: Any, name: str, *groups: str) -> None:
        for projection, group in zip(target.linear, groups, strict=True):
            linear(projection, *(f"{name}.{part}_proj" for part in group.split()))
        norm(target.layer_norm, f"{name}_layer_norm")

    for side in ("encoder", "decoder"):
        stack = getattr(spec, side)
        stack.position_encodings.encodings = weights(f"{side}.embed_positions.weight")
        norm(stack.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(stack.layer):
            name = f"{side}.layers.{number}"
            attention(layer.self_attention, f"{name}.self_attn", "q k v", "out")
            if side == "decoder":
                attention(layer.attention, f"{name}.encoder_attn", "q", "k v", "out")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
    linear(spec.encoder.conv1, "encoder.conv1")
    linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights("decoder.embed_tokens.weight")
