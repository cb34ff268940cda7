"""Running a prepared generative model on CTranslate2."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tokenizers import Tokenizer

from plainsay.errors import ModelError, needs_extra
from plainsay.models.manifest import TOKENIZER, Device
from plainsay.models.network import usable_cores

with needs_extra("deep"):
    import ctranslate2

# Each token of a batch holds 0.4 MB of attention's keys and values.
_BATCH_TOKENS = 480
_LENGTH_SPREAD = 10


class Written(NamedTuple):
    """What followed the prompt at `place`."""

    place: int
    text: str
    cut_short: bool


class Generator:
    """Always takes the likeliest token, so the same prompts get the same answers."""

    def __init__(self, folder: Path, device: Device = "cpu", threads: int | None = None) -> None:
        try:
            self._model = ctranslate2.Generator(
                str(folder), device, compute_type="int8", intra_threads=threads or usable_cores()
            )
            self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        except Exception as error:  # Neither library has a base class for its errors.
            raise ModelError(
                f"Could not load {folder} ({error}). Run `plainsay models remove deep` and try "
                "again."
            ) from error

    def write(
        self, opening: Sequence[int], prompts: Sequence[Sequence[int]], end: int, longest: int
    ) -> Iterator[Written]:
        """Continue each prompt, shortest first.

        Args:
            opening: Tokens that stand before every prompt. They are read only once.
            prompts: The tokens that follow.
            end: The token that ends an answer.
            longest: The most tokens to write after a prompt.
        """
        for batch in _batches(prompts):
            lengths = [len(prompts[place]) for place in batch]
            results = self._model.generate_batch(
                [self._tokens(prompts[place]) for place in batch],
                static_prompt=self._tokens(opening),
                include_prompt_in_result=False,
                end_token=[end],
                return_end_token=True,
                max_length=longest + max(lengths) - min(lengths),
            )
            for place, result in zip(batch, results, strict=True):
                ids = result.sequences_ids[0][:longest]
                yield Written(place, self.tokenizer.decode(ids), end not in ids)

    def log_chances(self, ids: Sequence[int]) -> list[float]:
        """Of each token but the first, given those before it."""
        return list(self._model.score_batch([self._tokens(ids)])[0].log_probs)

    def _tokens(self, ids: Sequence[int]) -> list[str | None]:
        return list(map(self.tokenizer.id_to_token, ids))


def _batches(prompts: Sequence[Sequence[int]]) -> list[list[int]]:
    """Places of prompts of about one length: tokens past a batch's shortest are read one by one."""
    batches: list[list[int]] = []
    for place in sorted(range(len(prompts)), key=lambda place: len(prompts[place])):
        length = len(prompts[place])
        if (
            not batches
            or (len(batches[-1]) + 1) * length > _BATCH_TOKENS
            or length - len(prompts[batches[-1][0]]) > _LENGTH_SPREAD
        ):
            batches.append([])
        batches[-1].append(place)
    return batches
