"""A frozen base encoder with low-rank adapters, arranged to train quickly on a CPU."""

from collections.abc import Sequence
from typing import Any

import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoModel, AutoModelForMaskedLM, AutoModelForSequenceClassification
from transformers.utils import logging

from plainsay.models.download import base_file
from plainsay.models.manifest import CONFIG, TOKENIZER, WEIGHTS, BaseModel
from plainsay.training.low_rank import LowRank

RANK = 16
DROPOUT = 0.1
# DeBERTa's relative positions are plain distances up to this one.
LONGEST_DISTANCE = 128
DTYPE = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
_LOADERS: dict[str, Any] = {
    "none": AutoModel,
    "words": AutoModelForMaskedLM,
    "entailment": AutoModelForSequenceClassification,
}


class PooledDropout(nn.Module):
    """Dropout with masks cut from one pool: drawing each takes a quarter of a CPU's time."""

    def __init__(self, pool: Tensor) -> None:
        super().__init__()
        self.pool = pool

    def forward(self, inputs: Tensor) -> Tensor:
        if not self.training:
            return inputs
        size = inputs.numel()
        pool = self.pool if size < len(self.pool) else self.pool.repeat(size // len(self.pool) + 1)
        start = int(torch.randint(len(pool) - size, ()))
        return inputs * pool[start : start + size].view_as(inputs)


def load_tokenizer(base: BaseModel) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(base_file(base, TOKENIZER)))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def pad(sequences: Sequence[Sequence[int]], filler: int = 0) -> Tensor:
    return nn.utils.rnn.pad_sequence([torch.tensor(each) for each in sequences], True, filler)


class Backbone(nn.Module):
    """`pretrained` keeps the base model's own `head`. Layers below `first_layer` are frozen."""

    def __init__(
        self,
        base: BaseModel,
        head: str = "none",
        first_layer: int = 0,
        rank: int = RANK,
        dropout: float = DROPOUT,
    ) -> None:
        super().__init__()
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        base_file(base, CONFIG)
        self.pretrained = _LOADERS[head].from_pretrained(
            base_file(base, WEIGHTS).parent,
            dtype=DTYPE,
            attn_implementation="eager",  # The fused kernel is slower to differentiate on a CPU.
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
        )
        self.pretrained.requires_grad_(False)
        encoder = self.pretrained.base_model.encoder
        self._positions = (
            encoder.rel_embeddings.weight.detach() if hasattr(encoder, "rel_embeddings") else None
        )
        self.adapters: dict[str, LowRank] = {}
        pooled = PooledDropout(nn.functional.dropout(torch.ones(2**21), dropout).to(DTYPE))
        for number, layer in enumerate(encoder.layer):
            if dropout:
                layer.attention.output.dropout = layer.output.dropout = pooled
            for name, module in list(layer.named_modules()):
                if isinstance(module, nn.Linear):
                    adapter = LowRank(module, rank, trained=number >= first_layer)
                    layer.set_submodule(name, adapter)
                    self.adapters[f"encoder.layer.{number}.{name}"] = adapter

    def forward(self, sequences: Sequence[Sequence[int]], added: Tensor | None = None) -> Tensor:
        """Hidden states: (sequence, token, width). `added` goes onto the tokens' embeddings."""
        ids = pad(sequences, self.pretrained.config.pad_token_id)
        mask = torch.arange(ids.shape[1]) < torch.tensor([len(row) for row in sequences])[:, None]
        embedded = self.pretrained.get_input_embeddings()(ids)
        if added is not None:
            embedded = embedded + added.to(embedded.dtype)
        model = self.pretrained.base_model
        if self._positions is not None:
            _keep_near_positions(model.encoder, self._positions, ids.shape[1])
        states: Tensor = model(inputs_embeds=embedded, attention_mask=mask.long()).last_hidden_state
        return states

    def restore(self, tensors: dict[str, NDArray[Any]]) -> None:
        for name, adapter in self.adapters.items():
            own = (key for key in tensors if key.startswith(f"{name}."))
            adapter.restore({key[len(name) + 1 :]: torch.tensor(tensors[key]) for key in own})

    def export(self) -> dict[str, NDArray[Any]]:
        return {
            f"{name}.{part}": tensor
            for name, adapter in self.adapters.items()
            for part, tensor in adapter.export().items()
        }


def _keep_near_positions(encoder: Any, positions: Tensor, length: int) -> None:
    """Every layer projects every row of the table, though short inputs read few of them."""
    middle = encoder.position_buckets
    reach = length if length <= LONGEST_DISTANCE else middle
    encoder.rel_embeddings.weight.data = positions[middle - reach : middle + reach]
    for layer in encoder.layer:
        layer.attention.self.pos_ebd_size = reach
