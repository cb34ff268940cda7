"""The network of section 3. Where the paper is silent, it follows the authors' Keras notebook."""

from plainsay.errors import needs_extra
from plainsay.grade.paper.variants import Architecture
from plainsay.grade.paper.vectors import POSITIONS, WordVectors

with needs_extra("train"):
    import torch
    from torch import Tensor, nn
    from torch.nn import functional

_WIDTH = 5
_HIDDEN, _SENTENCE = 15, 10
_DROPOUT = 0.5
_L2 = 0.2


class WordConvolution(nn.Conv1d):
    """A convolution with "same" padding over the vectors of a batch of word rows."""

    def __init__(self, dimensions: int, filters: int, dilation: int) -> None:
        super().__init__(dimensions, filters, _WIDTH, dilation=dilation, padding="same")

    def over_words(self, rows: Tensor, table: Tensor) -> Tensor:
        """(batch, positions) to (batch, positions, filters).

        Most positions hold padding or a repeated word. Multiplying each distinct word by the
        filters once, then adding up each window, gives the same result for far less work.
        """
        reach = self.dilation[0] * (_WIDTH // 2)
        distinct, slots = functional.pad(rows, (reach, reach)).unique(return_inverse=True)
        weights = self.weight.permute(2, 0, 1).flatten(0, 1)  # (width * filters, dimensions)
        products = functional.linear(table.index_select(0, distinct), weights)
        windows = slots.unfold(1, 2 * reach + 1, 1)[..., :: self.dilation[0]]
        taps = (windows * _WIDTH + torch.arange(_WIDTH)).flatten(0, 1)
        sums = functional.embedding_bag(taps, products.view(-1, self.out_channels), mode="sum")
        assert self.bias is not None
        return sums.view(*rows.shape, -1) + self.bias


class Encoder(nn.Module):
    """A sentence to ten numbers: convolution, max pooling, LSTM and two linear layers."""

    def __init__(self, dimensions: int, architecture: Architecture) -> None:
        super().__init__()
        filters, units = architecture.filters, architecture.lstm_units
        self.convolution = (
            WordConvolution(dimensions, filters, architecture.dilation) if filters else None
        )
        self.lstm = nn.LSTM(filters or dimensions, units, batch_first=True) if units else None
        self.hidden = nn.Linear(units or filters * (POSITIONS // 2), _HIDDEN)
        self.dropout = nn.Dropout(_DROPOUT)
        self.output = nn.Linear(_HIDDEN, _SENTENCE)

    def forward(self, rows: Tensor, table: Tensor) -> Tensor:
        # A metaphor comes once for each of its candidates, but needs reading only once.
        distinct, sentences = rows.unique(dim=0, return_inverse=True)
        if self.convolution is None:
            steps = functional.embedding(distinct, table)
        else:
            features = self.convolution.over_words(distinct, table)
            steps = functional.max_pool1d(features.transpose(1, 2), 2).transpose(1, 2).relu()
        summary = steps.flatten(1) if self.lstm is None else self.lstm(steps)[1][0][0]
        encoded: Tensor = self.output(self.dropout(self.hidden(summary)[sentences]))
        return encoded


class Aligner(nn.Module):
    """Aligns each word with the most similar word of the other sentence.

    The paper does not define its aligner. Here the 50 cosines, 25 a side, go through one layer.
    """

    def __init__(self) -> None:
        super().__init__()
        self.output = nn.Linear(2 * POSITIONS, _SENTENCE)

    def forward(self, metaphors: Tensor, candidates: Tensor, table: Tensor) -> Tensor:
        first, second = (functional.embedding(rows, table) for rows in (metaphors, candidates))
        cosines = first @ second.transpose(1, 2)  # (batch, metaphor word, candidate word)
        aligned: Tensor = self.output(torch.cat([cosines.amax(2), cosines.amax(1)], 1))
        return aligned.relu()


class CnnLstm(nn.Module):
    """Two sentences, as padded word rows, to the logit that one paraphrases the other."""

    def __init__(self, vectors: WordVectors, architecture: Architecture) -> None:
        super().__init__()
        self.table = torch.from_numpy(vectors.table)  # Frozen, so neither trained nor in the state.
        self.merge = architecture.merge
        self.encoder = Encoder(self.table.shape[1], architecture) if self.merge else None
        self.aligner = Aligner() if architecture.aligner else None
        parts = {"concatenate": 2, "multiply": 1, None: 0}[self.merge] + architecture.aligner
        self.judge = nn.Linear(parts * _SENTENCE, 1)
        self._initialise_like_keras()

    def forward(self, metaphors: Tensor, candidates: Tensor) -> Tensor:
        parts = []
        if self.encoder is not None:
            first, second = self.encoder(torch.cat([metaphors, candidates]), self.table).chunk(2)
            parts += [first * second] if self.merge == "multiply" else [first, second]
        if self.aligner is not None:
            parts.append(self.aligner(metaphors, candidates, self.table))
        logits: Tensor = self.judge(torch.cat(parts, 1))
        return logits.squeeze(1)

    def penalty(self) -> Tensor:
        """The L2 term of the loss, on the encoder's last layer."""
        if self.encoder is None:
            return torch.zeros(())
        return _L2 * self.encoder.output.weight.square().sum()

    @torch.no_grad()
    def _initialise_like_keras(self) -> None:
        for name, parameter in self.named_parameters():
            if "bias_hh" in name:
                parameter.zero_().requires_grad_(False)  # Keras's LSTM has one bias, not two.
            elif "bias_ih" in name:
                parameter.zero_().chunk(4)[1].fill_(1)  # The forget gate starts open.
            elif "bias" in name:
                parameter.zero_()
            elif "weight_hh" in name:
                nn.init.orthogonal_(parameter)
            elif name == "encoder.output.weight":
                nn.init.kaiming_normal_(parameter)
            else:
                nn.init.xavier_uniform_(parameter)
