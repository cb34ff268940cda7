"""The judge: a cross-encoder that picks a figure's meaning, and says if an edit does harm."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from plainsay.grade.precedents import Precedents, edit_keys, meaning_keys
from plainsay.models.adapter import Adapter, Floats
from plainsay.models.loading import Runtime
from plainsay.models.network import apply_head, sigmoid
from plainsay.protocols import Slot
from plainsay.text.capitals import is_title_case
from plainsay.text.words import first_words, last_words, plain, split_words

# The columns of the network's output.
MEANS, HARMLESS, RIGHT = range(3)
OUTPUTS = 3
LONGEST = 112
_WORDS_BEFORE, _WORDS_AFTER, _WORDS_REPEATED = 15, 11, 5
_LONGEST_CONTEXT, _LONGEST_ANSWER = 72, 32


class Question(NamedTuple):
    """Token ids, and for each answer in them the tokens at which it is scored."""

    ids: list[int]
    answers: list[range]


class JudgeEncoder:
    """What the judge reads, in training and in use alike."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._open, self._close = tokenizer.encode("").ids

    def meanings(self, slot: Slot, glosses: Sequence[str]) -> Iterator[Question]:
        """The glosses follow one copy of the context, so that they are weighed together."""
        context = self._context(slot)
        ids, answers = list(context), list[range]()
        for gloss in glosses:
            tokens = self._ids(f"= {gloss}")[:_LONGEST_ANSWER]
            if len(ids) + len(tokens) >= LONGEST:
                yield Question([*ids, self._close], answers)
                ids, answers = list(context), []
            answers.append(range(len(ids), len(ids) + len(tokens)))
            ids += tokens
        if answers:
            yield Question([*ids, self._close], answers)

    def edit(self, slot: Slot, replacement: str) -> Question:
        """The context, then the replacement among its new neighbours."""
        before, after = (
            last_words(slot.before, _WORDS_REPEATED),
            first_words(slot.after, _WORDS_REPEATED),
        )
        edited = self._ids(f"{before}[{replacement}]{after}")[:_LONGEST_ANSWER]
        return Question([*self._context(slot), *edited, self._close], [range(1)])

    def _context(self, slot: Slot) -> list[int]:
        before = self._ids(last_words(slot.before, _WORDS_BEFORE))[-_LONGEST_CONTEXT // 2 :]
        rest = self._ids(f"[{slot.target}]{first_words(slot.after, _WORDS_AFTER)}")
        return [self._open, *(before + rest)[:_LONGEST_CONTEXT], self._close]

    def _ids(self, text: str) -> list[int]:
        text = plain(text.lower() if is_title_case(split_words(text)) else text)
        ids: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return ids


class JudgeNetwork:
    def __init__(self, adapter: Adapter, runtime: Runtime) -> None:
        self._network = runtime.load(adapter)
        self.encoder = JudgeEncoder(self._network.tokenizer)
        tensors = adapter.tensors()
        self._weight, self._bias = tensors["head.weight"], tensors["head.bias"]

    def answer(self, questions: Sequence[Question]) -> Floats:
        """A row of outputs for each answer of each question."""
        outputs = self._network.run(
            [question.ids for question in questions],
            [[at for answer in question.answers for at in answer] for question in questions],
            lambda states: apply_head(states, self._weight) + self._bias,
        )
        means = [
            part.mean(axis=0)
            for question, rows in zip(questions, outputs, strict=True)
            for part in np.split(rows, np.cumsum(list(map(len, question.answers)))[:-1])
        ]
        return np.array(means, np.float32).reshape(-1, OUTPUTS)


class Evidence(NamedTuple):
    """What the judge weighs: for each gloss or edit, the network's outputs and its precedents."""

    network: JudgeNetwork
    precedents: Precedents

    def on_meanings(self, asked: Sequence[tuple[Slot, Sequence[str]]]) -> Floats:
        encoder = self.network.encoder
        rows = self.network.answer([q for each in asked for q in encoder.meanings(*each)])
        keys = [meaning_keys(slot, gloss) for slot, glosses in asked for gloss in glosses]
        return np.hstack([rows[:, [MEANS]], self.precedents.evidence(keys)])

    def on_edits(self, asked: Sequence[tuple[Slot, str]]) -> Floats:
        rows = self.network.answer([self.network.encoder.edit(*each) for each in asked])
        keys = [edit_keys(*each) for each in asked]
        return np.hstack([rows[:, [HARMLESS, RIGHT]], self.precedents.evidence(keys)])


class NetworkJudge:
    """The default `Judge`."""

    def __init__(self, adapter: Adapter, runtime: Runtime) -> None:
        tensors = adapter.tensors()
        self._evidence = Evidence(JudgeNetwork(adapter, runtime), Precedents(tensors))
        self._for_meanings, self._for_edits = tensors["weights.meanings"], tensors["weights.edits"]

    def meanings(self, asked: Sequence[tuple[Slot, Sequence[str]]]) -> list[list[float]]:
        chances = iter(_weighed(self._evidence.on_meanings(asked), self._for_meanings))
        return [[next(chances) for _ in glosses] for _, glosses in asked]

    def edits(self, asked: Sequence[tuple[Slot, str]]) -> list[float]:
        return _weighed(self._evidence.on_edits(asked), self._for_edits)


def _weighed(evidence: Floats, weights: Floats) -> list[float]:
    """The last weight is the bias."""
    chances: list[float] = sigmoid((evidence * weights[:-1]).sum(axis=1) + weights[-1]).tolist()
    return chances
