"""The one entry point. Every front (command line, server, spaCy) goes through it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar, overload

from plainsay.batching import MOST_CHARACTERS, check_text, run_batched
from plainsay.errors import InputError
from plainsay.protocols import Grader, Proposer
from plainsay.rewrite.glossary import Glossary
from plainsay.spans import Explanation, Grade, Metaphor, Paraphrase

DEFAULT_CAUTION = 0.5
Span = tuple[str, int, int]


class Interpreter:
    """Finds, paraphrases, grades and rewrites metaphors. Safe to share between threads.

    Each model loads on first use. Each `*_many` method is lazy, keeps order, and batches across
    its inputs. With `keep_going=True` it yields the `InputError` of a bad input in its place.
    """

    def __init__(
        self,
        *,
        finder: str | Path | None = None,
        proposer: Proposer | str | Path | None = None,
        grader: Grader | str | Path | None = None,
        corpus: str | Path | None = None,
        endpoint: str | None = None,
        endpoint_model: str | None = None,
        glossary: Glossary | None = None,
        caution: float = DEFAULT_CAUTION,
        threads: int | None = None,
        device: Literal["cpu", "cuda"] = "cpu",
    ) -> None: ...
