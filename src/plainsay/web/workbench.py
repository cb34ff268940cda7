"""What the page asks of the server. The page keeps the review, so these routes keep no state."""

from typing import Literal
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from plainsay.errors import InputError
from plainsay.pipeline.context import slot_at
from plainsay.pipeline.interpreter import Interpreter
from plainsay.results import Explanation, Grade, Paraphrase
from plainsay.rows import STAGES
from plainsay.text.edits import substitute
from plainsay.web.api import EscapedJSON
from plainsay.web.exporting import export_annotations, export_document, one_line
from plainsay.web.opening import ColumnNeededError, open_review
from plainsay.web.review import Mark, Offset, Reading, Review
from plainsay.web.schemas import Top


class Texts(BaseModel):
    texts: list[str]


class Span(BaseModel):
    text: str
    start: Offset
    end: Offset


class MeaningsRequest(Span):
    top: Top


class GradesRequest(Span):
    replacements: list[str] = Field(max_length=100)


def workbench_routes(interpreter: Interpreter, most_bytes: int) -> APIRouter:
    router = APIRouter(prefix="/workbench", include_in_schema=False)

    @router.post("/open")
    async def open_file(request: Request, name: str, column: str | None = None) -> Response:
        data = await request.body()
        try:
            review = await run_in_threadpool(open_review, name, data, column, most_bytes)
        except ColumnNeededError as error:
            return EscapedJSON({"detail": str(error), "columns": error.columns}, 422)
        return Response(review.model_dump_json(), media_type="application/json")

    @router.post("/read")
    def read(body: Texts) -> list[Reading]:
        models = interpreter.versions(*STAGES["explain"])
        answers = interpreter.explain_many(body.texts, keep_going=True)
        return [_reading(answer, models) for answer in answers]

    @router.post("/meanings")
    def meanings(body: MeaningsRequest) -> list[Paraphrase]:
        return interpreter.paraphrase(body.text, body.start, body.end, top=body.top)

    @router.post("/grades")
    def grades(body: GradesRequest) -> list[Grade]:
        """The grader compares sentences, so each replacement is first put in its own."""
        if body.end > len(body.text) or not body.text[body.start : body.end].strip():
            raise InputError("The span holds no words of the text.")
        slot = slot_at(body.text, body.start, body.end)
        candidates = [
            substitute(slot.text, slot.start, slot.end, one_line(words))
            for words in body.replacements
        ]
        return list(interpreter.grade_many((slot.text, each) for each in candidates))

    @router.post("/export/{kind}")
    def export(kind: Literal["document", "annotations"], review: Review) -> Response:
        made = export_document(review) if kind == "document" else export_annotations(review)
        headers = {
            "Content-Disposition": f"attachment; filename*=UTF-8''{quote(made.name, safe='')}",
            "Plainsay-Warning": quote(made.warning),
        }
        return Response(made.content, headers=headers, media_type="application/octet-stream")

    return router


def _reading(answer: Explanation | InputError, models: dict[str, str]) -> Reading:
    if isinstance(answer, InputError):
        return Reading(error=str(answer))
    edited = {edit.end for edit in answer.edits}
    marks = [Mark.of(metaphor, safe=metaphor.end in edited) for metaphor in answer.metaphors]
    return Reading(marks=marks, models=models)
