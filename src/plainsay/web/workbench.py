"""What the page asks of the server. The page keeps the review, so these routes keep no state."""

from typing import Literal
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from plainsay.domains import SOURCE_DOMAINS, TARGET_DOMAINS
from plainsay.errors import InputError, PlainsayError
from plainsay.pipeline.context import slot_at
from plainsay.pipeline.interpreter import Interpreter
from plainsay.results import Explanation, Grade, Paraphrase
from plainsay.rows import STAGES
from plainsay.text.edits import apply_edits
from plainsay.web.accepting import edit_with
from plainsay.web.api import EscapedJSON
from plainsay.web.columns import ColumnNeededError
from plainsay.web.exporting import EXPORTS, Preview, preview_edits
from plainsay.web.opening import most_file_bytes, open_review
from plainsay.web.review import Mark, Offset, Reading, Review, Settings
from plainsay.web.schemas import Top


class Setup(BaseModel):
    """The server's own settings, with None for one that it cannot offer, and its limits."""

    settings: Settings
    domains: dict[str, dict[str, str]] = {
        "source_domain": SOURCE_DOMAINS,
        "target_domain": TARGET_DOMAINS,
    }
    file_bytes: int
    request_bytes: int


class Texts(BaseModel):
    texts: list[str]
    settings: Settings = Settings()


class Span(BaseModel):
    text: str
    start: Offset
    end: Offset


class MeaningRequest(Span):
    top: Top
    settings: Settings = Settings()


class Meaning(BaseModel):
    meaning: str | None
    paraphrases: tuple[Paraphrase, ...]
    source_domain: str | None
    target_domain: str | None


class GradeRequest(Span):
    replacement: str


def workbench_routes(interpreter: Interpreter, most_bytes: int) -> APIRouter:
    router = APIRouter(prefix="/workbench", include_in_schema=False)

    def set_to(settings: Settings) -> Interpreter:
        """A review may ask for more than this server offers."""
        offered = set(_offered(interpreter).model_dump(exclude_none=True))
        return interpreter.with_options(**settings.model_dump(include=offered, exclude_none=True))

    @router.get("/setup")
    def setup() -> Setup:
        limit = most_file_bytes(most_bytes)
        return Setup(settings=_offered(interpreter), file_bytes=limit, request_bytes=most_bytes)

    @router.post("/open")
    async def open_file(
        request: Request, name: str, column: str | None = None, ask: bool = False
    ) -> Response:
        data = await request.body()
        try:
            review = await run_in_threadpool(open_review, name, data, column, most_bytes, ask)
        except ColumnNeededError as error:
            return EscapedJSON({"detail": str(error), "columns": error.columns}, 422)
        return Response(review.model_dump_json(), media_type="application/json")

    @router.post("/read")
    def read(body: Texts) -> list[Reading]:
        asked = set_to(body.settings)
        models = asked.versions(*STAGES["explain"])
        return [_reading(each, models) for each in asked.explain_many(body.texts, keep_going=True)]

    @router.post("/meaning")
    def meaning(body: MeaningRequest) -> Meaning:
        found = set_to(body.settings).paraphrase(body.text, body.start, body.end, top=body.top)
        return Meaning.model_validate(found.metaphor, from_attributes=True)

    @router.post("/grade")
    def grade(body: GradeRequest) -> Grade:
        """The grader compares sentences, so the replacement is first put in its own."""
        if body.end > len(body.text) or not body.text[body.start : body.end].strip():
            raise InputError("The span holds no words of the text.")
        slot = slot_at(body.text, body.start, body.end)
        edit = edit_with(slot.text, slot.start, slot.end, body.replacement)
        return interpreter.grade(slot.text, [apply_edits(slot.text, [edit])])[0]

    @router.post("/edits")
    def edits(review: Review) -> list[list[Preview]]:
        return preview_edits(review)

    @router.post("/export/{kind}")
    def export(kind: Literal["document", "annotations", "inception"], review: Review) -> Response:
        made = EXPORTS[kind](review)
        headers = {
            "Content-Disposition": f"attachment; filename*=UTF-8''{quote(made.name, safe='')}",
            "Plainsay-Warning": quote(made.warning),
        }
        return Response(made.content, headers=headers, media_type="application/octet-stream")

    return router


def _offered(interpreter: Interpreter) -> Settings:
    """`with_options` refuses `deep` if its extra is not installed."""
    own = Settings(sensitivity=interpreter.sensitivity, domains=interpreter.domains)
    try:
        interpreter.with_options(deep=True)
    except PlainsayError:
        return own
    return own.model_copy(update={"deep": "deep" in interpreter.switched_on()})


def _reading(answer: Explanation | InputError, models: dict[str, str]) -> Reading:
    if isinstance(answer, InputError):
        return Reading(error=str(answer))
    edited = {edit.end for edit in answer.edits}
    marks = [Mark.of(metaphor, safe=metaphor.end in edited) for metaphor in answer.metaphors]
    return Reading(marks=marks, models=models)
