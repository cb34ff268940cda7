"""A review: a document, its metaphors, and what the user decided about each."""

from collections.abc import Sequence
from typing import Annotated, Final, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from plainsay.results import Kind, Metaphor, Paraphrase

FORMAT: Final = "plainsay-review"
VERSION: Final = 1
Offset = Annotated[int, Field(ge=0)]


class Mark(BaseModel):
    """Offsets count code points from the start of the passage.

    `safe` says that `rewrite` would make the change, so it is sure, and not quoted or kept.
    """

    start: Offset
    end: Offset
    origin: Literal["model", "user"]
    status: Literal["open", "accepted", "kept", "dismissed"] = "open"
    replacement: str | None = None
    kind: Kind | None = None
    sure: bool = False
    safe: bool = False
    paraphrases: tuple[Paraphrase, ...] = ()

    @classmethod
    def of(cls, metaphor: Metaphor, safe: bool) -> "Mark":
        return cls(
            start=metaphor.start,
            end=metaphor.end,
            origin="model",
            kind=metaphor.kind,
            sure=metaphor.sure,
            safe=safe,
            paraphrases=metaphor.paraphrases,
        )

    @model_validator(mode="after")
    def _check_replacement(self) -> Self:
        if (self.status == "accepted") != bool(self.replacement):
            raise ValueError("an accepted mark needs a replacement, and no other mark has one")
        return self


class Reading(BaseModel):
    """What the models made of a passage, or why they refused it."""

    marks: list[Mark] = []
    models: dict[str, str] = {}
    error: str | None = None


class Passage(Reading):
    """A paragraph, at `start` in its `record`: a table's row, or else the one document.

    `locked` spans hold code and links. `read` is set once the models have been asked.
    """

    record: Offset
    start: Offset
    text: str
    locked: list[tuple[Offset, Offset]] = []
    read: bool = False

    @model_validator(mode="after")
    def _check_marks(self) -> Self:
        position = 0
        for mark in self.marks:
            if not position <= mark.start < mark.end <= len(self.text):
                raise ValueError(f"the mark at {mark.start} overlaps another or leaves the text")
            position = mark.end
        return self


class Review(BaseModel):
    """`file` is the document as it was opened, so that it can be written back in its format."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    format: Literal["plainsay-review"]
    version: Literal[1]
    name: str
    column: str | None = None
    file: bytes
    passages: list[Passage] = Field(min_length=1)


def describe_invalid(location: Sequence[str | int], message: str) -> str:
    """One of pydantic's errors, as a sentence."""
    return f"{'.'.join(map(str, location))[:100]}: {message.removeprefix('Value error, ')}."
