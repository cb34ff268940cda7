"""A review: a document, its metaphors, and what the user decided about each."""

from collections.abc import Sequence
from dataclasses import MISSING, fields
from typing import TYPE_CHECKING, Annotated, Any, Final, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, create_model, model_validator

from plainsay.results import Metaphor
from plainsay.schema import declared_fields

FORMAT: Final = "plainsay-review"
VERSION: Final = 2
# Version 1 only lacks some fields, which take their defaults.
READABLE_VERSIONS: Final = (1, 2)
Offset = Annotated[int, Field(ge=0)]


# A mark has offsets of its own, its passage has the words, and the page shows no scores.
_NOT_SAVED = ("start", "end", "text", "score", "novelty")


def _saved_fields() -> dict[str, Any]:
    """A metaphor's fields. Each may be missing, as from a user's own mark or an older review."""
    defaults = {field.name: field.default for field in fields(Metaphor)}
    return {
        field.name: (field.annotation | None, None)
        if defaults[field.name] is MISSING
        else (field.annotation, defaults[field.name])
        for field in declared_fields(Metaphor)
        if field.name not in _NOT_SAVED
    }


if TYPE_CHECKING:
    _SavedMetaphor = BaseModel
else:
    _SavedMetaphor = create_model("SavedMetaphor", **_saved_fields())


class Mark(_SavedMetaphor):
    """Offsets count code points from the start of the passage.

    `safe` says that `rewrite` would make the change, so it is sure, and not quoted or kept.
    `explained` is set once its meaning has been asked for. `draft` holds the user's own words,
    and `drafting` says that they were typed after the last decision. `by_hand` is set once the
    user has accepted or taken back a change to this very mark. `coded` names the domains that
    the user gave it.
    """

    start: Offset
    end: Offset
    origin: Literal["model", "user"]
    status: Literal["open", "accepted", "kept", "dismissed"] = "open"
    replacement: str | None = None
    safe: bool = False
    explained: bool = False
    draft: str = ""
    drafting: bool = False
    by_hand: bool = False
    coded: list[Literal["source_domain", "target_domain"]] = Field(default_factory=list)
    note: str = ""

    @classmethod
    def of(cls, metaphor: Metaphor, safe: bool) -> "Mark":
        saved = {name: getattr(metaphor, name) for name in _SavedMetaphor.model_fields}
        start, end = metaphor.start, metaphor.end
        return cls(start=start, end=end, origin="model", safe=safe, explained=True, **saved)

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
    `next_line` says that it starts on the line after the last passage, as in verse or a list.
    """

    record: Offset
    start: Offset
    text: str
    locked: list[tuple[Offset, Offset]] = []
    read: bool = False
    next_line: bool = False

    @model_validator(mode="after")
    def _check_marks(self) -> Self:
        position = 0
        for mark in self.marks:
            if not position <= mark.start < mark.end <= len(self.text):
                raise ValueError(f"the mark at {mark.start} overlaps another or leaves the text")
            position = mark.end
        return self


class Settings(BaseModel):
    """The options that the page sets. None leaves one as the server was started."""

    sensitivity: float | None = Field(default=None, ge=0, le=1)
    deep: bool | None = None
    domains: bool | None = None


class Review(BaseModel):
    """`file` is the document as it was opened, so that it can be written back in its format."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    format: Literal["plainsay-review"]
    version: Literal[1, 2]
    name: str
    annotator: str = ""
    column: str | None = None
    settings: Settings = Settings()
    file: bytes
    passages: list[Passage] = Field(min_length=1)


def describe_invalid(location: Sequence[str | int], message: str) -> str:
    """One of pydantic's errors, as a sentence."""
    return f"{'.'.join(map(str, location))[:100]}: {message.removeprefix('Value error, ')}."
