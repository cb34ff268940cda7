"""Removing the attention heads and feed-forward neurons on which a model depends least.

A unit's worth is its Fisher information (Kwon et al. 2022): how much the model's answers would
change, to second order, if the unit always gave its mean output.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from plainsay.training.backbone import Backbone
from plainsay.training.low_rank import LowRank

# Attention itself takes time, beyond that of a head's weights.
_HEAD_SURCHARGE = 1.2


@dataclass
class _Block:
    """A layer's attention or feed-forward part: `makers` compute the units that `user` reads."""

    makers: list[LowRank]
    user: LowRank
    unit_width: int
    surcharge: float = 1.0

    def __post_init__(self) -> None:
        self.mean = torch.zeros(len(self.user.inputs))
        self.worth = torch.zeros(len(self.mean) // self.unit_width)
        self._batches = 0

    @property
    def unit_weights(self) -> int:
        return (len(self.makers) + 1) * self.unit_width * len(self.user.outputs)

    def observe(self, _module: Any, arguments: tuple[Tensor]) -> None:
        values = arguments[0].detach().flatten(0, -2).float()
        self._batches += 1
        self.mean += (values.mean(0) - self.mean) / self._batches

        def weigh(gradient: Tensor) -> None:
            change = (values - self.mean) * gradient.flatten(0, -2)
            self.worth += change.unflatten(1, (-1, self.unit_width)).sum(2).square().sum(0)

        arguments[0].register_hook(weigh)

    def keep_best(self, count: int) -> None:
        units = self.worth.topk(count).indices.sort().values
        channels = (units[:, None] * self.unit_width + torch.arange(self.unit_width)).flatten()
        self.user.absorb(self.mean.index_fill(0, channels, 0))
        self.user.keep_inputs(channels)
        for maker in self.makers:
            maker.keep_outputs(channels)


def prune(backbone: Backbone, probes: Iterable[Tensor], share: float) -> None:
    """Keep about this share of the base model's layer weights.

    `probes` is lazy. Each is a number computed from the backbone, whose gradient says what matters.
    """
    config = backbone.pretrained.config
    head_width = config.hidden_size // config.num_attention_heads
    blocks = []
    for layer in backbone.pretrained.base_model.encoder.layer:
        attention = layer.attention.self
        projections = [attention.query, attention.key, attention.value]
        blocks += [
            _Block(projections, layer.attention.output.dense, head_width, _HEAD_SURCHARGE),
            _Block([layer.intermediate.dense], layer.output.dense, 1),
        ]
    hooks = [block.user.register_forward_pre_hook(block.observe) for block in blocks]
    for probe in probes:
        probe.backward(inputs=[maker.b for maker in blocks[0].makers])
    for hook in hooks:
        hook.remove()
    backbone.zero_grad()

    per_layer = config.hidden_size * (4 * config.hidden_size + 2 * config.intermediate_size)
    values = [block.worth / (block.unit_weights * block.surcharge) for block in blocks]
    sizes = torch.cat([torch.full(b.worth.shape, b.unit_weights) for b in blocks])
    ranked, order = torch.cat(values).sort(descending=True)
    least = ranked[sizes[order].cumsum(0) <= share * per_layer * config.num_hidden_layers][-1]
    for block, value in zip(blocks, values, strict=True):
        # Matrix kernels are fastest on round widths.
        step = head_width // block.unit_width
        block.keep_best(max(1, round(int((value >= least).sum()) / step)) * step)
