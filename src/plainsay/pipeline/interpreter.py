"""The entry point for finding, paraphrasing, grading and rewriting."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Any, Literal, Self, overload

from plainsay.errors import InputError, needs_extra
from plainsay.models.manifest import Stage
from plainsay.pipeline.batching import run_batched
from plainsay.pipeline.context import figures_in, passage_at, slot_at
from plainsay.pipeline.glossary import Glossary, apply_glossary
from plainsay.pipeline.options import Options, describe_options
from plainsay.pipeline.stages import Stages
from plainsay.protocols import Figure, Memory, Proposer
from plainsay.results import Explanation, Grade, Metaphor, Metaphors, Paraphrase, Paraphrases
from plainsay.text.brackets import parse_brackets
from plainsay.text.checks import check_pair, check_span, check_text
from plainsay.text.language import require_english

Span = tuple[str, int, int]
# How many candidates the grader reads for a word.
_PARAPHRASE_DEPTH = 6


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Interpreter(Options):
    """Finds, paraphrases, grades and rewrites metaphors. Safe to share between threads.

    Each model loads on first use. Each `*_many` method is lazy, keeps order, and batches across
    its inputs. `glossary` is a `Glossary` or its file. `finder`, `judge`, `proposer`, `grader`
    and `tagger` are each a folder, or an object of your own that follows the protocol of that name.
    """

    _stages: Stages = field(init=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "_stages", Stages(self))

    def with_options(self, **changes: Any) -> Self:
        """A copy that shares the loaded models. It refuses `deep` at once if that cannot run.

        Args:
            changes: New values for options that may differ from call to call, such as `caution`.
        """
        is_local = not self.endpoint and isinstance(self.deep_model, str | Path | None)
        if changes.get("deep") and is_local and not find_spec("ctranslate2"):
            with needs_extra("deep"):
                raise ModuleNotFoundError(name="ctranslate2")
        return super().with_options(**changes)

    def versions(self, *stages: Stage) -> dict[str, str]:
        """The models' names, without loading them.

        Args:
            stages: Any of "finder", "word-finder", "judge", "proposer" and "grader". With
                `deep`, the deep model is named beside the judge. With `domains`, the tagger is
                named beside the finder or the judge.
        """
        if self.deep and not self.endpoint and "judge" in stages:
            stages = (*stages, "deep")
        if self.domains and ("finder" in stages or "judge" in stages):
            stages = (*stages, "tagger")
        return {stage: self._stages.version(stage) for stage in stages}

    def identities(self, *stages: Stage) -> list[str]:
        """As `versions`, but changed by a model's thresholds and device too, for a cache's keys."""
        return list(map(self._stages.identity, stages))

    def remembering(self, memory: Memory) -> Self:
        """A copy that gives the same results, but whose models read no passage twice.

        Args:
            memory: Keeps their answers. It must forget them when plainsay itself changes.
        """
        changed = copy.copy(self)
        object.__setattr__(changed, "_stages", Stages(self, memory))
        return changed

    def find(self, text: str, all_words: bool = False) -> list[Metaphor]:
        """The metaphors that a reader would want explained, in order.

        Args:
            text: English text, of up to 20 million characters.
            all_words: Mark every metaphor-related word, as MIPVU does, even "in" and "have".
        """
        return next(self.find_many([text], all_words))

    def paraphrase(
        self, text: str, start: int | None = None, end: int | None = None, top: int = 10
    ) -> Paraphrases:
        """Literal paraphrases of a span, best first, inflected to replace it.

        Args:
            text: The text. With no `start` and `end`, the span stands in [brackets].
            start: The offset of the span's first character, in code points.
            end: The offset just past its last.
            top: The most paraphrases to give.
        """
        if start is None and end is None:
            text, start, end = parse_brackets(check_text(text))
        return next(self.paraphrase_many([check_span((text, start, end))], top))

    def name_domains(self, text: str, spans: Sequence[tuple[int, int]]) -> list[tuple[str, str]]:
        """The source and target domain of each span. For non-commercial use only.

        Args:
            text: The text.
            spans: The (start, end) of each metaphor.
        """
        check_text(text)
        for start, end in spans:
            if not (0 <= start < end <= len(text) and text[start:end].strip()):
                raise InputError(f"{start}:{end} is not a span of the text's words.")
        return self._stages.tagger().tag([(text, start, end) for start, end in spans])

    def grade(self, text: str, candidates: str | Iterable[str]) -> list[Grade]:
        """Each candidate's grade as a paraphrase, best first.

        Args:
            text: A sentence with a metaphor.
            candidates: One sentence or several, each meant to say the same plainly.
        """
        listed = [candidates] if isinstance(candidates, str) else candidates
        grades = self.grade_many((text, candidate) for candidate in listed)
        return sorted(grades, key=lambda grade: -grade.grade)

    def explain(self, text: str) -> Explanation:
        """The metaphors with their meanings, and the text with the sure ones made plain.

        Args:
            text: English text, of up to 20 million characters.
        """
        return next(self.explain_many([text]))

    def rewrite(self, text: str) -> str:
        """The text with its sure metaphors made plain, and every other character as it was.

        Args:
            text: English text, of up to 20 million characters.
        """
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
        """`find` for each text.

        Args:
            texts: Any iterable of English texts.
            all_words: Mark every metaphor-related word, as MIPVU does, even "in" and "have".
            keep_going: Yield the `InputError` of a bad input in its place, instead of raising it.
        """

        def run(batch: Sequence[str]) -> Iterator[list[Metaphor]]:
            return map(Metaphors, batch, self._with_domains(batch, self._find(batch, all_words)))

        return run_batched(texts, _check_english, len, run, keep_going)

    @overload
    def paraphrase_many(
        self, spans: Iterable[Span], top: int = 10, *, keep_going: Literal[False] = False
    ) -> Iterator[Paraphrases]: ...
    @overload
    def paraphrase_many(
        self, spans: Iterable[Span], top: int = 10, *, keep_going: bool
    ) -> Iterator[Paraphrases | InputError]: ...
    def paraphrase_many(
        self, spans: Iterable[Span], top: int = 10, *, keep_going: bool = False
    ) -> Iterator[Paraphrases | InputError]:
        """`paraphrase` for each span.

        Args:
            spans: Any iterable of (text, start, end).
            top: The most paraphrases to give.
            keep_going: Yield the `InputError` of a bad input in its place, instead of raising it.
        """
        if top < 1:
            raise InputError(f"Ask for at least one paraphrase, not {top}.")

        def check(span: Span) -> Span:
            _check_english(check_span(span)[0])
            return span

        def run(batch: Sequence[Span]) -> list[Paraphrases]:
            figures = [self._with_passage(span[0], _marked(*span)) for span in batch]
            slots = [each.slot for each in figures]
            offers = self._proposer(_PARAPHRASE_DEPTH).propose(slots, top)
            marks = self._with_domains([span[0] for span in batch], [[f.metaphor] for f in figures])
            return [
                Paraphrases(replace(mark, paraphrases=tuple(best[:top]), meaning=meaning))
                for (mark,), (meaning, best) in zip(
                    marks, self._meanings(figures, offers), strict=True
                )
            ]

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
        """A grade for each pair, in the order given.

        Args:
            pairs: Any iterable of (sentence with a metaphor, candidate).
            keep_going: Yield the `InputError` of a bad input in its place, instead of raising it.
        """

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
        """`explain` for each text.

        Args:
            texts: Any iterable of English texts.
            keep_going: Yield the `InputError` of a bad input in its place, instead of raising it.
        """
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
        """`rewrite` for each text.

        Args:
            texts: Any iterable of English texts.
            keep_going: Yield the `InputError` of a bad input in its place, instead of raising it.
        """
        results = self.explain_many(texts, keep_going=keep_going)
        return (each if isinstance(each, InputError) else each.rewritten for each in results)

    def _find(self, texts: Sequence[str], all_words: bool) -> list[list[Metaphor]]:
        if not any(map(str.strip, texts)):  # No model need be loaded, or downloaded.
            return [[] for _ in texts]
        return self._stages.finder(all_words).find(texts, all_words, self.sensitivity)

    def _with_domains(
        self, texts: Sequence[str], found: list[list[Metaphor]]
    ) -> list[list[Metaphor]]:
        if not self.domains or not any(found):
            return found
        spans = [(t, m.start, m.end) for t, marks in zip(texts, found, strict=True) for m in marks]
        named = iter(self._stages.tagger().tag(spans))

        def name(metaphor: Metaphor) -> Metaphor:
            source, target = next(named)
            return replace(metaphor, source_domain=source, target_domain=target)

        return [list(map(name, marks)) for marks in found]

    def _proposer(self, depth: int) -> Proposer:
        return self._stages.graded_proposer(depth)

    def _meanings(
        self, figures: Sequence[Figure], offers: Sequence[list[Paraphrase]]
    ) -> list[tuple[str | None, list[Paraphrase]]]:
        from plainsay.pipeline.explaining import explain_marked

        return explain_marked(self._stages, figures, offers)

    def _with_passage(self, text: str, figure: Figure) -> Figure:
        if not (self.deep or self.endpoint):
            return figure
        metaphor = figure.metaphor
        return replace(
            figure, passage=passage_at(text, metaphor.start, metaphor.end, metaphor.kind)
        )

    def _figures(self, text: str, metaphors: list[Metaphor]) -> list[Figure]:
        figures = [self._with_passage(text, each) for each in figures_in(text, metaphors)]
        if isinstance(self.glossary, Glossary) and text.strip():
            return apply_glossary(self.glossary, self._stages.finder(), text, figures)
        return figures

    def _explain(self, texts: Sequence[str]) -> Iterator[Explanation]:
        from plainsay.pipeline.explaining import Explainer
        from plainsay.rewrite.rewriter import glossed, rewritten

        explainer = Explainer(self._stages, self)
        by_text = list(map(self._figures, texts, self._find(texts, all_words=False)))
        marks = self._with_domains(texts, [[each.metaphor for each in found] for found in by_text])
        figures = zip(chain(*by_text), chain(*marks), strict=True)
        explained = iter(explainer.explain([replace(f, metaphor=mark) for f, mark in figures]))
        by_text = [[next(explained) for _ in found] for found in by_text]
        if self.gloss:
            return map(glossed, texts, by_text)
        return rewritten(texts, by_text, self.caution, self._stages.judge)


Interpreter.__doc__ = f"{Interpreter.__doc__}\n{describe_options()}"


class UngradedInterpreter(Interpreter):
    """Gives its proposer's own ranking, for comparing methods. It is never sure of a rewrite."""

    def _proposer(self, depth: int) -> Proposer:
        return self._stages.proposer()

    def _meanings(
        self, figures: Sequence[Figure], offers: Sequence[list[Paraphrase]]
    ) -> list[tuple[str | None, list[Paraphrase]]]:
        return [(None, offered) for offered in offers]

    def versions(self, *stages: Stage) -> dict[str, str]:
        return super().versions(*(stage for stage in stages if stage not in ("grader", "judge")))


def _marked(text: str, start: int, end: int) -> Figure:
    """A span that the user marked is taken to be a metaphor."""
    slot = slot_at(text, start, end)
    start = text.index(slot.target, start)
    return Figure(Metaphor(start, start + len(slot.target), slot.target, 1.0, 0.0, slot.kind), slot)


def _check_english(text: str) -> str:
    require_english(check_text(text))
    return text
