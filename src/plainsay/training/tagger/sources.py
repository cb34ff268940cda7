"""The marks that the tagger learns from."""

from collections.abc import Iterable, Iterator

from plainsay.datasets import domains
from plainsay.datasets.domains import LabelledMark
from plainsay.datasets.leakage import HeldOut
from plainsay.datasets.store import DataStore
from plainsay.domains.tagger import SOURCES
from plainsay.domains.word_lists import base_form, source_words
from plainsay.pipeline.context import slot_at
from plainsay.text.function_words import FUNCTION_WORDS
from plainsay.text.words import split_words


def labelled_marks(store: DataStore, with_lcc: bool = True) -> list[LabelledMark]:
    marks = domains.read_written("train") + domains.read_real_text(store, "train")
    if with_lcc:
        marked = domains.read_lcc(store, "train")
        marks += [*marked, *place_marks(domains.read_unmarked_lcc(store), marked)]
    return HeldOut.from_store(store).drop(marks, lambda mark: slot_at(*mark[:3]).text)


def place_marks(
    rows: Iterable[tuple[str, str]], marked: Iterable[LabelledMark]
) -> Iterator[LabelledMark]:
    """Marks for rows of (text, source) in which just one word is known to have that source."""
    known = {(base_form(m.text[m.start : m.end].lower()), *m.sources) for m in marked}

    def fits(word: str, source: str) -> bool:
        is_listed = source_words().votes(word)[SOURCES.index(source)] > 0
        return word not in FUNCTION_WORDS and (is_listed or (base_form(word), source) in known)

    for text, source in rows:
        words = [word for word in split_words(text) if fits(word.text.lower(), source)]
        if len(words) == 1:
            yield LabelledMark(text, words[0].start, words[0].end, (source,), (), "lcc")
