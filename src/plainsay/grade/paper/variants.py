"""The systems of the paper's Table 1."""

from dataclasses import dataclass
from typing import Literal

PAPER_EPOCHS = 15
NOTEBOOK_EPOCHS = 130


@dataclass(frozen=True)
class Architecture:
    """The defaults are the paper's model. Zero `filters` or `lstm_units` removes that layer.

    With no `merge` there are no encoders, which leaves the aligner on its own.
    """

    filters: int = 25
    dilation: int = 2
    lstm_units: int = 20
    merge: Literal["concatenate", "multiply"] | None = "concatenate"
    aligner: bool = False


COSINE, PUBLISHED = "cosine", "published"
NETWORKS = {
    PUBLISHED: Architecture(),
    "no-lstm": Architecture(lstm_units=0),
    "no-cnn": Architecture(filters=0),
    "plain-cnn": Architecture(dilation=1),
    "10-filters": Architecture(filters=10),
    "10-lstm-units": Architecture(lstm_units=10),
    "multiply": Architecture(merge="multiply"),
    "aligner": Architecture(merge=None, aligner=True),
    "aligner-combined": Architecture(aligner=True),
}
VARIANTS = (COSINE, *NETWORKS)
