"""The one result schema. JSON rows, tables, Parquet, HTTP, reviews and spaCy derive from it.

To add a field, declare it here with a `Shown` and a default. The default is what a stored result
that lacks the field opens with. Offsets count code points.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Literal

from plainsay.highlight import Highlight, highlight

Command = Literal["find", "paraphrase", "grade", "explain", "rewrite"]
Kind = Literal[
    "verb",
    "noun",
    "adjective",
    "adverb",
    "phrasal verb",
    "idiom",
    "simile",
    "multi-word",
    "word",
    "term",
]
# The default grader calls a candidate a paraphrase above this grade.
PARAPHRASE_FROM = 2.5
_MARKING: tuple[Command, ...] = ("find", "explain", "paraphrase")


@dataclass(frozen=True)
class Shown:
    """Says what a field holds, and which output has it. A field without one is not written.

    Args:
        description: What the field holds, for the HTTP API's documentation.
        by: The commands that show it. By default, all that show the object it is on. A field of
            `Metaphor` that names "paraphrase" stands on that command's row.
        option: The option of the `Interpreter` that must be on for it to be shown.
        optional: Leave it out of JSON when it is None or empty.
    """

    description: str
    by: tuple[Command, ...] | None = None
    option: str | None = None
    optional: bool = False


@dataclass(frozen=True, slots=True)
class Paraphrase:
    """Literal words that could replace a span."""

    text: Annotated[str, Shown("Literal words, inflected to replace the span.")]
    score: Annotated[float, Shown("From 0 to 1.")]
    grade: Annotated[float | None, Shown("From 1 to 4, if it was graded.", optional=True)] = None
    evidence: Annotated[
        tuple[str, ...], Shown("Sentences that attest it, if a corpus was given.", optional=True)
    ] = ()


@dataclass(frozen=True, slots=True)
class Metaphor:
    """Words used metaphorically."""

    start: Annotated[int, Shown("The offset of its first character.")]
    end: Annotated[int, Shown("The offset just past its last character.")]
    text: Annotated[str, Shown("The words, as the author wrote them.")]
    score: Annotated[float, Shown("How surely it is a metaphor, from 0 to 1.")]
    novelty: Annotated[float, Shown("From -1 (stock) to 1.")]
    kind: Annotated[Kind, Shown("Its part of speech, its kind of phrase, or a field's term.")]
    paraphrases: Annotated[
        tuple[Paraphrase, ...], Shown("Best first.", by=("explain", "paraphrase"))
    ] = ()
    sure: Annotated[bool, Shown("An unsure metaphor is never rewritten.", by=("explain",))] = False
    lemma: Annotated[str, Shown("Its dictionary form.", by=("find", "explain"))] = ""
    meaning: Annotated[
        str | None, Shown("What it means here, or null if not known.", by=("explain", "paraphrase"))
    ] = None
    source_domain: Annotated[
        str | None, Shown("What the words are taken from.", by=_MARKING, option="domains")
    ] = None
    target_domain: Annotated[
        str | None, Shown("What the words are about.", by=_MARKING, option="domains")
    ] = None

    def as_highlight(self) -> Highlight:
        """How a report or a notebook marks it."""
        if self.meaning is None:
            return Highlight(
                self.start, self.end, "", f"{self.kind}, score {self.score:.2f}", False
            )
        plainly = f"; plainly: {self.paraphrases[0].text}" if self.sure else ""
        return Highlight(self.start, self.end, self.meaning, self.kind + plainly, False)


@dataclass(frozen=True, slots=True)
class Grade:
    """How well `candidate` paraphrases a metaphor."""

    candidate: str
    grade: Annotated[float, Shown("From 1 (not a paraphrase) to 4 (a strong one).")]
    is_paraphrase: Annotated[bool, Shown("The grader's yes or no.")]


@dataclass(frozen=True, slots=True)
class Edit:
    """Replace `text[start:end]` of the original text with `replacement`."""

    start: Annotated[int, Shown("The offset of the first character replaced.")]
    end: Annotated[int, Shown("The offset just past the last.")]
    replacement: Annotated[str, Shown("The new words.")]


@dataclass(frozen=True, slots=True)
class Explanation:
    """A `text`, its metaphors with their paraphrases, and the text made plain."""

    text: str
    metaphors: Annotated[tuple[Metaphor, ...], Shown("In order.", by=("find", "explain"))]
    rewritten: Annotated[str, Shown("The text with its edits made.", by=("explain", "rewrite"))]
    edits: Annotated[tuple[Edit, ...], Shown("In order, with no overlaps.", by=("rewrite",))]

    def _repr_html_(self) -> str:
        return Metaphors(self.text, self.metaphors)._repr_html_()


class Metaphors(list[Metaphor]):
    """The `metaphors` of `text`: a list that a notebook shows as highlighted text."""

    def __init__(self, text: str, metaphors: Iterable[Metaphor]) -> None:
        super().__init__(metaphors)
        self.text = text

    def _repr_html_(self) -> str:
        return highlight(self.text, map(Metaphor.as_highlight, self))


class Paraphrases(list[Paraphrase]):
    """The paraphrases of a span that the user marked. `metaphor` holds all that is known of it."""

    def __init__(self, metaphor: Metaphor) -> None:
        super().__init__(metaphor.paraphrases)
        self.metaphor = metaphor
