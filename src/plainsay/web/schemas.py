"""The JSON API's requests and answers, as OpenAPI shows them."""

from functools import cache
from typing import Annotated, Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field, create_model

from plainsay import schema
from plainsay.pipeline.options import declared_options
from plainsay.results import Command

MOST_ROWS = 100_000
Added = TypeVar("Added")
Top = Annotated[int, Field(ge=1, le=100, description="How many paraphrases to return.")]
AllWords = Annotated[bool, Field(description="Mark every metaphor-related word, as in MIPVU.")]
# Each request has one whole example. Without it, /docs fills in every field, offsets included.
_TEXT = {"text": "The scandal torpedoed her campaign."}
_EXAMPLES: dict[Command, dict[str, Any]] = {
    "paraphrase": {"text": "The scandal [torpedoed] her campaign."},
    "grade": {**_TEXT, "candidate": "The scandal ruined her campaign."},
}


class Strict(BaseModel):
    """A misspelt option is refused rather than ignored."""

    model_config = ConfigDict(extra="forbid")


class TextRequest(Strict):
    text: str


class FindRequest(TextRequest):
    all_words: AllWords = False


class ParaphraseRequest(TextRequest):
    """Give `start` and `end`, in code points, or put the span in [brackets]."""

    start: int | None = None
    end: int | None = None
    top: Top = 10


class GradeRequest(TextRequest):
    candidate: str


class BatchRequest(Strict):
    """Each row has the fields of a single request, and any of your own, which are kept."""

    rows: list[dict[str, Any]] = Field(max_length=MOST_ROWS, fail_fast=True)
    column: str = Field("text", description="The field that holds the text.")


class FindBatchRequest(BatchRequest):
    all_words: AllWords = False


class ParaphraseBatchRequest(BatchRequest):
    top: Top = 10


class BadRow(BaseModel):
    error: str


class Batch(BaseModel, Generic[Added]):
    rows: list[Added | BadRow] = Field(description="One for each row sent, in order.")
    models: dict[str, str] = Field(description="The version of each model used.")


class Problem(BaseModel):
    detail: str = Field(description="The cause, and what to do about it.")


def request_model(command: Command, base: type[BaseModel], form: str = "") -> type[BaseModel]:
    """`base`, with the `Interpreter`'s options that one request may set."""
    options: dict[str, Any] = {
        each.name: (
            each.annotation | None,
            Field(
                None,
                ge=each.offer.least,
                le=each.offer.most,
                description=f"{each.offer.help} By default, as the server was started.",
            ),
        )
        for each in declared_options(command)
        if each.offer.per_request
    }
    name = f"{command.title()}{form}Request"
    row = _EXAMPLES.get(command, _TEXT)
    example: Any = {"rows": [{"id": 1, **row}]} if issubclass(base, BatchRequest) else row
    config = ConfigDict(json_schema_extra={"examples": [example]})
    return create_model(name, __base__=base, __config__=config, __doc__=base.__doc__, **options)


def answer_model(command: Command) -> type[BaseModel]:
    """The fields that the command can add to a row, with any options."""
    shown = schema.Schema(command, frozenset(each.name for each in declared_options(command)))
    return _model(f"{command.title()}Answer", shown, shown.row_fields())


@cache
def _model(name: str, shown: schema.Schema, fields: tuple[schema.Field, ...]) -> type[BaseModel]:
    declared: dict[str, Any] = {}
    for field in fields:
        item: Any = field.item
        if field.is_nested:
            item = _model(shown.command.title() + item.__name__, shown, shown.fields_of(item))
        annotation = list[item] if field.is_list else item if field.is_nested else field.annotation
        default: Any = None if field.shown.optional or field.shown.option else ...
        declared[field.name] = annotation, Field(default, description=field.shown.description)
    return create_model(name, **declared)
