"""The one entry point. Every front (command line, server, spaCy) goes through it."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal, overload

from plainsay.errors import InputError
from plainsay.models.manifest import Device, Stage
from plainsay.pipeline.batching import check_pair, check_span, check_text, run_batched
from plainsay.pipeline.glossary import Glossary
from plainsay.pipeline.stages import Stages
from plainsay.protocols import Grader, Proposer
from plainsay.results import Explanation, Grade, Metaphor, Metaphors, Paraphrase
from plainsay.text.brackets import parse_brackets
from plainsay.text.language import require_english

DEFAULT_CAUTION = 0.5
Span = tuple[str, int, int]
# How many candidates the grader reads for a word, and how many meanings `explain` shows.
_PARAPHRASE_DEPTH, _EXPLAIN_DEPTH, _MEANINGS = 6, 3, 5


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
        device: Device = "cpu",
    ) -> None:
        if not 0 <= caution <= 1:
            raise InputError(f"Caution runs from 0 to 1, not {caution}.")
        if threads is not None and threads < 1:
            raise InputError(f"At least one thread is needed, not {threads}.")
        if device not in ("cpu", "cuda"):
            raise InputError(f"The device is 'cpu' or 'cuda', not {device!r}.")
        self._stages = Stages(
            finder, proposer, grader, corpus, endpoint, endpoint_model, threads, device
        )
        self._glossary, self._caution = glossary, caution

    def versions(self, *stages: Stage) -> dict[str, str]:
        """The models' names, without loading them."""
        return {stage: self._stages.version(stage) for stage in stages}

    def find(self, text: str, all_words: bool = False) -> list[Metaphor]:
        """The metaphors worth explaining, or every metaphor-related word."""
        return next(self.find_many([text], all_words))

    def paraphrase(
        self, text: str, start: int | None = None, end: int | None = None, top: int = 10
    ) -> list[Paraphrase]:
        """Literal paraphrases of `text[start:end]`, or of the span in [brackets], best first."""
        if start is None and end is None:
            text, start, end = parse_brackets(check_text(text))
        return next(self.paraphrase_many([check_span((text, start, end))], top))

    def grade(self, text: str, candidates: str | Iterable[str]) -> list[Grade]:
        """Each candidate's grade as a paraphrase of `text`, best first."""
        listed = [candidates] if isinstance(candidates, str) else candidates
        grades = self.grade_many((text, candidate) for candidate in listed)
        return sorted(grades, key=lambda grade: -grade.grade)

    def explain(self, text: str) -> Explanation:
        """The metaphors with their meanings, and the text with the sure ones made plain."""
        return next(self.explain_many([text]))

    def rewrite(self, text: str) -> str:
        return self.explain(text).rewritten

    @overload
    def find_many(
        self, texts: Iterable[str], all_words: bool = False, *, keep_going: Literal[False] = False
    ) -> Iterator[list[Metaphor]]: ...
    @overload
    def find_many(
        self, texts: Iterable[str], all_words: bool = False, *, keep_going: bool
    ) -> Iterator[list[Metaphor] | InputError]: ...
    def find_many(
        self, texts: Iterable[str], all_words: bool = False, *, keep_going: bool = False
    ) -> Iterator[list[Metaphor] | InputError]:
        def run(batch: Sequence[str]) -> Iterator[list[Metaphor]]:
            from plainsay.pipeline.context import find_in

            for text, found in zip(
                batch, find_in(batch, self._stages.finder, all_words), strict=True
            ):
                yield Metaphors(text, (each.metaphor for each in found))

        return run_batched(texts, _check_english, len, run, keep_going)

    @overload
    def paraphrase_many(
        self, spans: Iterable[Span], top: int = 10, *, keep_going: Literal[False] = False
    ) -> Iterator[list[Paraphrase]]: ...
    @overload
    def paraphrase_many(
        self, spans: Iterable[Span], top: int = 10, *, keep_going: bool
    ) -> Iterator[list[Paraphrase] | InputError]: ...
    def paraphrase_many(
        self, spans: Iterable[Span], top: int = 10, *, keep_going: bool = False
    ) -> Iterator[list[Paraphrase] | InputError]:
        if top < 1:
            raise InputError(f"Ask for at least one paraphrase, not {top}.")

        def check(span: Span) -> Span:
            _check_english(check_span(span)[0])
            return span

        def run(batch: Sequence[Span]) -> list[list[Paraphrase]]:
            from plainsay.pipeline.context import slot_at

            proposer = self._stages.proposer(_PARAPHRASE_DEPTH)
            return proposer.propose([slot_at(*span) for span in batch], top)

        return run_batched(spans, check, lambda span: len(span[0]), run, keep_going)

    @overload
    def grade_many(
        self, pairs: Iterable[tuple[str, str]], *, keep_going: Literal[False] = False
    ) -> Iterator[Grade]: ...
    @overload
    def grade_many(
        self, pairs: Iterable[tuple[str, str]], *, keep_going: bool
    ) -> Iterator[Grade | InputError]: ...
    def grade_many(
        self, pairs: Iterable[tuple[str, str]], *, keep_going: bool = False
    ) -> Iterator[Grade | InputError]:
        def check(pair: tuple[str, str]) -> tuple[str, str]:
            _check_english(" ".join(check_pair(pair)))
            return pair

        def run(batch: Sequence[tuple[str, str]]) -> list[Grade]:
            return self._stages.grader().grade(batch)

        return run_batched(pairs, check, lambda pair: len(pair[0]), run, keep_going)

    @overload
    def explain_many(
        self, texts: Iterable[str], *, keep_going: Literal[False] = False
    ) -> Iterator[Explanation]: ...
    @overload
    def explain_many(
        self, texts: Iterable[str], *, keep_going: bool
    ) -> Iterator[Explanation | InputError]: ...
    def explain_many(
        self, texts: Iterable[str], *, keep_going: bool = False
    ) -> Iterator[Explanation | InputError]:
        return run_batched(texts, _check_english, len, self._explain, keep_going)

    @overload
    def rewrite_many(
        self, texts: Iterable[str], *, keep_going: Literal[False] = False
    ) -> Iterator[str]: ...
    @overload
    def rewrite_many(
        self, texts: Iterable[str], *, keep_going: bool
    ) -> Iterator[str | InputError]: ...
    def rewrite_many(
        self, texts: Iterable[str], *, keep_going: bool = False
    ) -> Iterator[str | InputError]:
        results = self.explain_many(texts, keep_going=keep_going)
        return (each if isinstance(each, InputError) else each.rewritten for each in results)

    def _explain(self, texts: Sequence[str]) -> Iterator[Explanation]:
        from plainsay.pipeline.context import find_in
        from plainsay.rewrite.rewriter import explanation

        by_text = find_in(texts, self._stages.finder, False, self._glossary)
        slots = [each.slot for found in by_text for each in found if not each.settled]
        proposer = self._stages.proposer(_EXPLAIN_DEPTH) if slots else None
        meanings = iter(proposer.propose(slots, _MEANINGS) if proposer else ())
        for text, found in zip(texts, by_text, strict=True):
            explained = [each if each.settled else each.meaning(next(meanings)) for each in found]
            yield explanation(text, explained, self._caution)


def _check_english(text: str) -> str:
    require_english(check_text(text))
    return text
