"""The values that flow between the stages. Offsets count code points."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "verb", "noun", "adjective", "adverb", "phrasal verb", "idiom", "simile", "multi-word", "word"
]


@dataclass(frozen=True, slots=True)
class Paraphrase:
    """Literal words, inflected to replace a span.

    `score` runs from 0 to 1. `grade` (1 to 4) is set if the grader has read the paraphrase.
    `evidence` holds corpus sentences that attest it, if a corpus was searched.
    """

    text: str
    score: float
    grade: float | None = None
    evidence: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Metaphor:
    """Words used metaphorically. `score` runs from 0 to 1, `novelty` from -1 (stock) to 1.

    `paraphrases` and `sure` are set by `explain`. An unsure metaphor is never rewritten.
    """

    start: int
    end: int
    text: str
    score: float
    novelty: float
    kind: Kind
    paraphrases: tuple[Paraphrase, ...] = ()
    sure: bool = False


class Metaphors(list[Metaphor]):
    """The metaphors of `text`: a list that a notebook shows as highlighted text."""

    def __init__(self, text: str, metaphors: Iterable[Metaphor]) -> None:
        super().__init__(metaphors)
        self.text = text

    def _repr_html_(self) -> str:
        from plainsay.highlight import highlight

        return highlight(self.text, self)


@dataclass(frozen=True, slots=True)
class Slot:
    """The span `text[start:end]` that a proposer is asked about. `text` is its sentence."""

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


@dataclass(frozen=True, slots=True)
class Grade:
    """How well `candidate` paraphrases a metaphor, from 1 (not at all) to 4 (strongly)."""

    candidate: str
    grade: float
    is_paraphrase: bool


@dataclass(frozen=True, slots=True)
class Edit:
    """Replace `text[start:end]` of the original text with `replacement`."""

    start: int
    end: int
    replacement: str


@dataclass(frozen=True, slots=True)
class Explanation:
    """A text, its metaphors with their meanings, and the text with `edits` applied."""

    text: str
    metaphors: tuple[Metaphor, ...]
    rewritten: str
    edits: tuple[Edit, ...]

    def _repr_html_(self) -> str:
        return Metaphors(self.text, self.metaphors)._repr_html_()
