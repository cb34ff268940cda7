"""Turning a Llama base and an adapter into an int8 model for CTranslate2.

CTranslate2's own converter needs PyTorch, and holds the whole model in floats.
"""

import shutil
from math import gcd
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  It teaches NumPy the bfloat16 that the weights are stored in.
import numpy as np
from ctranslate2 import specs
from tokenizers import Tokenizer

from plainsay.errors import ModelError
from plainsay.models.adapter import Adapter, Floats
from plainsay.models.download import base_file
from plainsay.models.generator import Generator
from plainsay.models.manifest import TOKENIZER
from plainsay.models.weights import Weights

_LEAST_CORRELATION = 0.9
_TINY = 1e-4


def prepare_generator(adapter: Adapter, folder: Path) -> None:
    weights = Weights(adapter)
    shutil.copyfile(base_file(adapter.base, TOKENIZER), folder / TOKENIZER)
    _specify(weights, Tokenizer.from_file(str(folder / TOKENIZER))).save(str(folder))
    found = Generator(folder, threads=1).log_chances(weights.trained["check.ids"].tolist())
    correlation = np.corrcoef(found, weights.trained["check.output"])[0, 1]
    if not correlation >= _LEAST_CORRELATION:
        raise ModelError(
            f"The prepared model gives wrong answers on this machine (r = {correlation:.2f} "
            "with known outputs). Upgrade ctranslate2, and report the processor if that fails."
        )


def _specify(weights: Weights, tokenizer: Tokenizer) -> Any:
    config = weights.config
    spec = specs.TransformerDecoderModelSpec.from_config(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        activation=specs.Activation.SWISH,
        pre_norm=True,
        ffn_glu=True,
        rms_norm=True,
        rotary_dim=0,
        rotary_interleave=False,
        rotary_base=config["rope_theta"],
    )
    spec.register_vocabulary([tokenizer.id_to_token(at) for at in range(config["vocab_size"])])
    spec.config.unk_token = tokenizer.id_to_token(0)
    spec.config.bos_token = tokenizer.id_to_token(config["bos_token_id"])
    spec.config.eos_token = tokenizer.id_to_token(config["eos_token_id"])
    spec.config.layer_norm_epsilon = config["rms_norm_eps"]

    decoder = spec.decoder
    decoder.scale_embeddings = False
    embeddings = _merged(weights, "model.embed_tokens")
    _quantise(decoder.embeddings, _rotated(embeddings))
    _quantise(
        decoder.projection, _rotated(embeddings * _gain(decoder.layer_norm, weights, "model.norm"))
    )
    for number, layer in enumerate(decoder.layer):
        _fill(layer, weights, f"model.layers.{number}")
    spec.validate()
    return spec


def _fill(layer: Any, weights: Weights, name: str) -> None:
    """Inputs are rounded to int8 too, which a few huge channels would spoil.

    The states that pass between layers are rotated, so that no channel stands out (Ashkboos et
    al.'s QuaRot). Inside a layer, the size of such channels is shifted into the weights.
    """
    query, key, value, out = (_merged(weights, f"{name}.self_attn.{p}_proj") for p in "qkvo")
    gate, up, down = (_merged(weights, f"{name}.mlp.{p}_proj") for p in ("gate", "up", "down"))
    for maker, user, measured in ((value, out, "self_attn.o_proj"), (up, down, "mlp.down_proj")):
        peaks = weights.trained[f"{name}.{measured}.peak"].astype(np.float32)
        scales = np.sqrt(np.maximum(peaks, _TINY) / np.maximum(np.abs(user).max(axis=0), _TINY))
        user *= scales
        maker /= scales[:, None]

    attention, network = layer.self_attention, layer.ffn
    gain = _gain(attention.layer_norm, weights, f"{name}.input_layernorm")
    _quantise(attention.linear[0], _rotated(np.concatenate([query, key, value]) * gain))
    _quantise(attention.linear[1], _rotated(out.T).T)
    gain = _gain(network.layer_norm, weights, f"{name}.post_attention_layernorm")
    _quantise(network.linear_0, _rotated(gate * gain))
    _quantise(network.linear_0_noact, _rotated(up * gain))
    _quantise(network.linear_1, _rotated(down.T).T)


def _gain(norm: Any, weights: Weights, name: str) -> Floats:
    """Takes the gain out of a normalisation, which then treats rotated states alike."""
    gain = _merged(weights, name)
    norm.gamma = np.ones_like(gain)
    return gain


def _rotated(rows: Floats) -> Floats:
    """Each row through one orthogonal map, a Kronecker product, which is quick to apply."""
    width = rows.shape[1]
    inner = gcd(width, 64)
    mixed = (rows.reshape(-1, inner) @ _orthogonal(inner)).reshape(len(rows), -1, inner)
    return (_orthogonal(width // inner) @ mixed).reshape(rows.shape)


def _orthogonal(size: int) -> Floats:
    """The Hartley transform, whose entries are all of about one size."""
    spectrum = np.fft.fft(np.eye(size), norm="ortho")
    matrix: Floats = (spectrum.real - spectrum.imag).astype(np.float32)
    return matrix


def _merged(weights: Weights, name: str) -> Floats:
    tensor = weights[f"{name}.weight"].astype(np.float32)
    if f"{name}.a" in weights.trained:
        tensor += weights[f"{name}.b"] @ weights[f"{name}.a"]
    return tensor


def _quantise(spec: Any, matrix: Floats) -> None:
    """By row, as CTranslate2 does: each row's largest value becomes 127."""
    spec.weight_scale = 127 / np.maximum(np.abs(matrix).max(axis=1), _TINY**2)
    matrix *= spec.weight_scale[:, None]
    spec.weight = np.rint(matrix, out=matrix).astype(np.int8, order="C")
