"""The JSON API's requests and answers, as OpenAPI shows them."""

from typing import Annotated, Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from plainsay.results import Edit, Kind

MOST_ROWS = 100_000
Added = TypeVar("Added")
Top = Annotated[int, Field(ge=1, le=100, description="How many paraphrases to return.")]
AllWords = Annotated[bool, Field(description="Mark every metaphor-related word, as in MIPVU.")]
_EXAMPLE = "The scandal torpedoed her campaign."


class Strict(BaseModel):
    """A misspelt option is refused rather than ignored."""

    model_config = ConfigDict(extra="forbid")


class TextRequest(Strict):
    text: str = Field(examples=[_EXAMPLE])


class FindRequest(TextRequest):
    all_words: AllWords = False


class ParaphraseRequest(TextRequest):
    """Give `start` and `end`, in code points, or put the span in [brackets]."""

    start: int | None = Field(None, examples=[12])
    end: int | None = Field(None, examples=[21])
    top: Top = 10


class GradeRequest(TextRequest):
    candidate: str = Field(examples=["The scandal ruined her campaign."])


class BatchRequest(Strict):
    """Each row has the fields of a single request, and any of your own, which are kept."""

    rows: list[dict[str, Any]] = Field(
        max_length=MOST_ROWS, fail_fast=True, examples=[[{"id": 1, "text": _EXAMPLE}]]
    )
    column: str = Field("text", description="The field that holds the text.")


class FindBatchRequest(BatchRequest):
    all_words: AllWords = False


class ParaphraseBatchRequest(BatchRequest):
    top: Top = 10


class Meaning(BaseModel):
    text: str = Field(description="Literal words, inflected to replace the span.")
    score: float = Field(description="From 0 to 1.")
    grade: float | None = Field(None, description="From 1 to 4, if the grader has read it.")
    evidence: list[str] = Field([], description="Sentences from the corpus, if one was given.")


class FoundMetaphor(BaseModel):
    start: int
    end: int
    text: str
    score: float = Field(description="From 0 to 1.")
    novelty: float = Field(description="From -1 (stock) to 1.")
    kind: Kind


class ExplainedMetaphor(FoundMetaphor):
    sure: bool = Field(description="An unsure metaphor is never rewritten.")
    paraphrases: list[Meaning]


class Found(BaseModel):
    metaphors: list[FoundMetaphor]


class Paraphrased(BaseModel):
    paraphrases: list[Meaning] = Field(description="Best first.")


class Graded(BaseModel):
    grade: float = Field(description="From 1 (not a paraphrase) to 4 (a strong one).")
    is_paraphrase: bool


class Explained(BaseModel):
    metaphors: list[ExplainedMetaphor]
    rewritten: str


class Rewritten(BaseModel):
    rewritten: str
    edits: list[Edit]


class BadRow(BaseModel):
    error: str


class Batch(BaseModel, Generic[Added]):
    rows: list[Added | BadRow] = Field(description="One for each row sent, in order.")
    models: dict[str, str] = Field(description="The version of each model used.")


class Problem(BaseModel):
    detail: str = Field(description="The cause, and what to do about it.")
