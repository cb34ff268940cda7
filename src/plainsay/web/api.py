"""The five commands over HTTP, each for one input and for a batch of rows."""

import json
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from plainsay.pipeline.interpreter import Interpreter
from plainsay.rows import STAGES, Command, Task, run_rows
from plainsay.web import schemas

_OPTIONS = {"all_words", "top", "column"}
_PROBLEMS = {
    403: "The request came from another site's page, or used an unknown host name.",
    413: "The request is too large.",
    422: "The input cannot be used.",
    503: "A model or a service is not available.",
}


@dataclass(frozen=True)
class _Route:
    summary: str
    single: type[BaseModel]
    batch: type[BaseModel]
    answer: type[BaseModel]


_ROUTES: dict[Command, _Route] = {
    "explain": _Route(
        "Find the metaphors, their meanings and a rewrite",
        schemas.TextRequest,
        schemas.BatchRequest,
        schemas.Explained,
    ),
    "find": _Route(
        "Mark the metaphors", schemas.FindRequest, schemas.FindBatchRequest, schemas.Found
    ),
    "paraphrase": _Route(
        "Rank literal paraphrases of a span",
        schemas.ParaphraseRequest,
        schemas.ParaphraseBatchRequest,
        schemas.Paraphrased,
    ),
    "grade": _Route(
        "Grade a paraphrase from 1 to 4", schemas.GradeRequest, schemas.BatchRequest, schemas.Graded
    ),
    "rewrite": _Route(
        "Make the metaphors plain", schemas.TextRequest, schemas.BatchRequest, schemas.Rewritten
    ),
}


class EscapedJSON(JSONResponse):
    """Escapes all but ASCII, so that even a row with a broken character can be sent back."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content, separators=(",", ":")).encode()


def api_routes(interpreter: Interpreter) -> APIRouter:
    router = APIRouter(
        prefix="/api",
        responses={
            status: {"model": schemas.Problem, "description": description}
            for status, description in _PROBLEMS.items()
        },
    )
    for command, route in _ROUTES.items():
        _add_command(router, interpreter, command, route)

    @router.get("/models", summary="Name the models", operation_id="models", tags=["server"])
    def models() -> dict[str, str]:
        return interpreter.versions(*STAGES["explain"])

    return router


def _add_command(
    router: APIRouter, interpreter: Interpreter, command: Command, route: _Route
) -> None:
    """Answers are returned as responses, which FastAPI does not validate a second time."""

    def task(body: BaseModel) -> Task:
        return Task(command, **body.model_dump(include=_OPTIONS))

    def single(body: route.single) -> EscapedJSON:  # type: ignore[name-defined]
        row = body.model_dump(exclude=_OPTIONS, exclude_none=True)
        return EscapedJSON(next(run_rows(interpreter, task(body), [row], keep_going=False)))

    def batch(body: route.batch) -> EscapedJSON:  # type: ignore[name-defined]
        rows = list(run_rows(interpreter, task(body), body.rows))
        return EscapedJSON({"rows": rows, "models": interpreter.versions(*STAGES[command])})

    router.post(
        f"/{command}",
        summary=route.summary,
        operation_id=command,
        tags=["one input"],
        response_model=route.answer,
    )(single)
    router.post(
        f"/{command}/batch",
        summary=route.summary,
        operation_id=f"{command}_batch",
        tags=["many rows"],
        response_model=schemas.Batch[route.answer],  # type: ignore[name-defined]
    )(batch)
