"""Studies over HTTP: compare, concordance and agree."""

import json
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from plainsay import study
from plainsay.formats.sources import Source
from plainsay.pipeline.interpreter import Interpreter
from plainsay.study.table import Per
from plainsay.study.tally import Counted
from plainsay.web.api import EscapedJSON
from plainsay.web.schemas import BatchRequest, Strict

_OF_THE_CORPUS = {"rows", "column", "sensitivity", "domains"}
_ROWS: Any = [
    {"party": "Red", "text": "We will fight poverty."},
    {"party": "Blue", "text": "A flood of orders came in."},
]


class StudyRequest(BatchRequest):
    """Rows that already have `metaphors`, as `find` gives them, are not read again."""

    sensitivity: float = Field(1, ge=0, le=1, description="1 marks every figurative content word.")
    domains: bool = Field(True, description="Name the domains. For non-commercial use only.")
    topic: str | list[str] = Field([], description="A target domain, or words with commas between.")
    where: str | list[str] = Field([], description='Conditions such as "year>=1990".')


class CompareRequest(StudyRequest):
    model_config = ConfigDict(json_schema_extra={"examples": [{"rows": _ROWS, "by": "party"}]})

    by: str = Field(description="The field that holds the groups.")
    of: Counted = Field("source", description="What is counted.")
    document: str | None = Field(None, description="Rows that share this field are one document.")
    per: Per = Field("words", description="What the rates are taken over.")
    trend: bool | None = Field(None, description="By default, numbers and dates make a trend.")
    min_count: int = Field(0, ge=0, description="Items with fewer uses are left out.")


class ConcordanceRequest(StudyRequest):
    model_config = ConfigDict(json_schema_extra={"examples": [{"rows": _ROWS}]})

    sort: str | list[str] = Field([], description="Fields to sort by. A minus reverses one.")
    width: int = Field(70, ge=1, le=1000, description="Characters of context on each side.")


class AgreeRequest(Strict):
    reviews: list[dict[str, Any]] = Field(
        min_length=2, max_length=50, description="Reviews, as the workbench saves them."
    )


class Rows(BaseModel):
    rows: list[dict[str, Any]]
    notes: list[str] = Field(description="Rows that could not be used, and whatever was left out.")


class Compared(Rows):
    method: str = Field(description="The corpus, the models and the statistics, for a paper.")
    svg: str = Field(description="The chart.")


class Agreed(BaseModel):
    annotators: list[str]
    scores: list[dict[str, Any]]
    disagreements: list[dict[str, Any]]
    notes: list[str] = Field(description="Whatever was left out.")


def add_study_routes(router: APIRouter, interpreter: Interpreter) -> None:
    def corpus_of(body: StudyRequest, notes: list[str]) -> study.Corpus:
        asked = interpreter.with_options(sensitivity=body.sensitivity, domains=body.domains)
        return study.Corpus(body.rows, asked, column=body.column, say=notes.append)

    def post(name: str, summary: str, answer: type[BaseModel]) -> Any:
        return router.post(
            f"/{name}", summary=summary, operation_id=name, tags=["studies"], response_model=answer
        )

    def compare(body: CompareRequest) -> EscapedJSON:
        notes: list[str] = []
        options = body.model_dump(exclude=_OF_THE_CORPUS)
        found = study.compare(corpus_of(body, notes), **options, examples=False)
        return EscapedJSON(
            {"rows": list(found.rows()), "notes": notes, "method": found.method, "svg": found.svg()}
        )

    def concordance(body: ConcordanceRequest) -> EscapedJSON:
        notes: list[str] = []
        rows = study.concordance(corpus_of(body, notes), **body.model_dump(exclude=_OF_THE_CORPUS))
        return EscapedJSON({"rows": list(rows), "notes": notes})

    def agree(body: AgreeRequest) -> EscapedJSON:
        notes: list[str] = []
        files = [
            Source(f"review {number}", "json", json.dumps(review).encode())
            for number, review in enumerate(body.reviews, 1)
        ]
        return EscapedJSON(vars(study.agree(files, say=notes.append)) | {"notes": notes})

    post("compare", "Compare groups of rows, or fit a trend", Compared)(compare)
    post("concordance", "List each metaphor in its context", Rows)(concordance)
    post("agree", "Score the agreement of reviews", Agreed)(agree)
