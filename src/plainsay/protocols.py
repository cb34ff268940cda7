"""What the `Interpreter` asks of each of its stages, and what it asks about.

Any stage may have a `version` string, which names it in reports and in a job's journal.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from plainsay.results import Grade, Kind, Metaphor, Paraphrase


@dataclass(frozen=True, slots=True)
class Slot:
    """A span in its sentence.

    Args:
        text: The sentence.
        start: The offset in `text` of the span's first character.
        end: The offset just past its last.
        kind: What kind of word or phrase it is. "word" and "multi-word" say only how long.
    """

    text: str
    start: int
    end: int
    kind: Kind

    @property
    def before(self) -> str:
        return self.text[: self.start]

    @property
    def target(self) -> str:
        return self.text[self.start : self.end]

    @property
    def after(self) -> str:
        return self.text[self.end :]


@dataclass(frozen=True)
class Figure:
    """A metaphor on its way through the stages.

    Args:
        metaphor: What is known of it so far, with its offsets in the whole text.
        slot: The same words in their sentence.
        settled: The glossary has chosen its replacement.
        kept: The glossary forbids a replacement.
        passage: The same words among the neighbouring sentences, if a `Reader` may be asked.
    """

    metaphor: Metaphor
    slot: Slot
    settled: bool = False
    kept: bool = False
    passage: Slot | None = None


@dataclass(frozen=True, slots=True)
class Reading:
    """What a generative model makes of a figure. A part that it did not give is empty.

    Args:
        meaning: What the figure says, in plain words.
        compares: What is described, and what that is likened to.
        replacement: Words that could stand in the figure's place.
    """

    meaning: str = ""
    compares: tuple[str, str] | None = None
    replacement: str = ""


class Finder(Protocol):
    """Texts in, metaphors out."""

    def find(
        self, texts: Sequence[str], all_words: bool, sensitivity: float
    ) -> list[list[Metaphor]]:
        """Each text's metaphors, in order and with no overlaps.

        Args:
            texts: Whole texts, of any length.
            all_words: Mark every metaphor-related word, not only the figures worth explaining.
            sensitivity: From 0, for vivid figures only, to 1, for every figurative word.
        """


@runtime_checkable
class SpanRater(Protocol):
    """A finder that can also do this lets a glossary replace a term that it did not mark."""

    def rate(self, slots: Sequence[Slot]) -> list[Metaphor]:
        """Each slot's span as a metaphor, however low its score."""


class Proposer(Protocol):
    """Offers candidates. The `Interpreter` has them graded, and ranks them again."""

    def propose(self, slots: Sequence[Slot], top: int) -> list[list[Paraphrase]]:
        """Each slot's paraphrases, best first, ready to replace its target.

        Args:
            slots: The spans to paraphrase.
            top: The most paraphrases wanted for one slot.
        """


class Grader(Protocol):
    """Judges whether one sentence says plainly what another says with a metaphor."""

    def grade(self, pairs: Sequence[tuple[str, str]]) -> list[Grade]:
        """A grade for each (metaphor, candidate) pair of sentences, in order."""


class Judge(Protocol):
    """Decides which meaning is shown, and which replacement is safe."""

    def meanings(self, asked: Sequence[tuple[Slot, Sequence[str]]]) -> list[list[float]]:
        """For each slot and its glosses, the chance that each gloss is what the words mean."""

    def edits(self, asked: Sequence[tuple[Slot, str]]) -> list[float]:
        """For each slot and replacement, the chance that the edit does no harm and is plainer."""


class Reader(Protocol):
    """A generative model, which explains what the dictionary does not hold."""

    def read(self, passages: Sequence[Slot]) -> list[Reading]:
        """A reading of each figure, not yet checked. Each slot holds a whole passage."""


class Tagger(Protocol):
    """Names the domains of metaphors."""

    def tag(self, spans: Sequence[tuple[str, int, int]]) -> list[tuple[str, str]]:
        """For each (whole text, start, end), the source domain and the target domain."""


class Memory(Protocol):
    """Keeps the models' answers, so that an unchanged paragraph is not worked on again."""

    def get(self, questions: Sequence[str]) -> dict[str, bytes]:
        """The answer to each of the questions that it still has."""

    def put(self, answers: Mapping[str, bytes]) -> None:
        """Keep each question's answer, for as long as there is room."""
