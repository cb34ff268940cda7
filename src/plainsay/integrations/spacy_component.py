"""`nlp.add_pipe("plainsay")`: metaphors and their meanings on a spaCy `Doc`."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import tee
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import raise_error

from plainsay.errors import InputError
from plainsay.pipeline.interpreter import Interpreter
from plainsay.results import Metaphor
from plainsay.rows import Task, answer_all
from plainsay.schema import Answer, load

SPANS_KEY = "metaphors"
# Results are stored as plain data, so they survive `DocBin` and `nlp.pipe(n_process=...)`.
_DATA_KEY = "plainsay"


@Language.factory(
    "plainsay",
    default_config={"command": "explain", "all_words": False, "options": {}},
    assigns=["doc.spans", "doc._.metaphors", "doc._.rewritten", "span._.metaphor"],
)
def make_component(
    nlp: Language, name: str, command: str, all_words: bool, options: dict[str, Any]
) -> "MetaphorComponent":
    """The factory behind `nlp.add_pipe("plainsay")`.

    Args:
        nlp: The pipeline, which spaCy passes.
        name: The component's name in it.
        command: "explain", or "find" to mark metaphors without their meanings.
        all_words: With "find", mark every metaphor-related word.
        options: The keywords of `Interpreter`. A glossary is given as its file's path.
    """
    if command not in ("explain", "find") or (all_words and command != "find"):
        raise InputError('Set "command" to "explain" or "find". Only "find" takes "all_words".')
    task = Task("find" if command == "find" else "explain", all_words=all_words)
    return MetaphorComponent(Interpreter(**options), task, name)


class MetaphorComponent:
    """Needs only a tokenizer before it, so `spacy.blank("en")` is enough.

    Args:
        interpreter: What answers.
        task: What it is asked: "explain" or "find".
        name: The component's name, for spaCy's error handler.
    """

    def __init__(self, interpreter: Interpreter, task: Task, name: str = "plainsay") -> None:
        self.interpreter = interpreter
        self.task = task
        self.name = name
        self._on_error: Callable[..., Any] = raise_error

    def __call__(self, doc: Doc) -> Doc:
        [answer] = answer_all(self.interpreter, self.task, [doc.text])
        return self._annotate(doc, answer)

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """The interpreter batches across documents by their length, so `batch_size` is unused."""
        kept, asked = tee(docs)
        answers = answer_all(self.interpreter, self.task, (doc.text for doc in asked))
        for answer, doc in zip(answers, kept, strict=True):
            try:
                yield self._annotate(doc, answer)
            except InputError as error:
                self._on_error(self.name, self, [doc], error)

    def set_error_handler(self, handler: Callable[..., Any]) -> None:
        """Called by `nlp.set_error_handler`."""
        self._on_error = handler

    def _annotate(self, doc: Doc, answer: Answer | InputError) -> Doc:
        if isinstance(answer, InputError):
            raise answer
        fields = self.task.schema(self.interpreter).dump(answer)
        doc.user_data[_DATA_KEY] = fields
        # spaCy's tokens may be wider than a metaphor. `span._.metaphor` has the exact offsets.
        spans = [
            doc.char_span(each["start"], each["end"], each["kind"], alignment_mode="expand")
            for each in fields["metaphors"]
        ]
        doc.spans[SPANS_KEY] = [span for span in spans if span is not None]
        return doc


def _stored(doc: Doc, field: str, default: Any = None) -> Any:
    return doc.user_data.get(_DATA_KEY, {}).get(field, default)


def _first_overlapping(doc: Doc, start: int, end: int) -> Metaphor | None:
    found = _stored(doc, "metaphors", ())
    index = bisect_right(found, start, key=lambda each: each["end"])
    overlaps = index < len(found) and found[index]["start"] < end
    return load(Metaphor, found[index]) if overlaps else None


Doc.set_extension(
    "metaphors",
    getter=lambda doc: [load(Metaphor, each) for each in _stored(doc, "metaphors", ())],
    force=True,
)
Doc.set_extension("rewritten", getter=lambda doc: _stored(doc, "rewritten"), force=True)
Span.set_extension(
    "metaphor",
    getter=lambda span: _first_overlapping(span.doc, span.start_char, span.end_char),
    force=True,
)
Token.set_extension(
    "metaphor",
    getter=lambda token: _first_overlapping(token.doc, token.idx, token.idx + len(token)),
    force=True,
)
