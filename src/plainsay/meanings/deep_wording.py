"""What the deep model reads and writes, in training and in use alike.

An answer is a meaning on one line. A second line may add a comparison or a replacement.
"""

import re

from tokenizers import Tokenizer

from plainsay.protocols import Reading, Slot
from plainsay.text.words import plain

TURN_START, TURN_END = "<|im_start|>", "<|im_end|>"
# Prompts of one length are read in one pass, so the context is cut to fill this many tokens.
_PROMPT_TOKENS = 48
_LEAST_CONTEXT, _MOST_AFTER = 20, 10
_COMPARES = re.compile(r"It compares (.+?) to (.+)", re.IGNORECASE)
_REPLACEMENT = re.compile(r"Replacement: (.+)", re.IGNORECASE)


class DeepEncoder:
    """`opening` starts every prompt."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.encode_special_tokens = True  # A user's "<|im_end|>" is only text.
        self._tokenizer = tokenizer
        vocabulary: dict[str, int] = tokenizer.get_vocab()
        self._start, self.end = vocabulary[TURN_START], vocabulary[TURN_END]
        self.opening = [self._start, *self._ids("user\n")]

    def prompt(self, passage: Slot) -> list[int]:
        """The tokens that follow `opening`: always as many, if passage and figure allow."""
        target = plain(passage.target)
        asked = self._ids(f'assistant\nPlainly, "{target}" means:')
        question = [self.end, *self._ids("\n"), self._start, *asked]
        # A token carries the space before it.
        earlier = self._ids(plain(passage.before))
        figure = self._ids(passage.before[-1:].isspace() * " " + target)
        later = self._ids(passage.after[:1].isspace() * " " + plain(passage.after))
        room = max(_PROMPT_TOKENS - len(question) - len(figure), _LEAST_CONTEXT)
        later = later[: max(min(_MOST_AFTER, room // 3), room - len(earlier))]
        earlier = earlier[max(len(earlier) + len(later) - room, 0) :]
        return [*earlier, *figure, *later, *question]

    def answer(self, reading: Reading, complete: bool) -> list[int]:
        """An answer that is not `complete` stops where its second line would start."""
        second = f"Replacement: {reading.replacement}" if reading.replacement else ""
        if reading.compares:
            second = "It compares {} to {}".format(*reading.compares)
        return self._ids(f" {reading.meaning}\n{second}") + [self.end] * complete

    def _ids(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return ids


def reading_in(answer: str, cut_short: bool) -> Reading:
    """The parts of an answer. If it was `cut_short`, its last line is not used."""
    lines = [plain(line) for line in answer.lstrip().split("\n")[: -1 if cut_short else None]]
    compared = next(filter(None, map(_COMPARES.fullmatch, lines[1:])), None)
    replaced = next(filter(None, map(_REPLACEMENT.fullmatch, lines[1:])), None)
    return Reading(
        lines[0] if lines else "",
        (compared[1], compared[2].rstrip(".")) if compared else None,
        replaced[1] if replaced else "",
    )
