"""How far annotators agree on which words are metaphors, and on their domains."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby
from pathlib import Path

from plainsay.errors import InputError
from plainsay.formats.conll import read_annotations
from plainsay.formats.output.row_result import context
from plainsay.formats.sources import Say, Source, warn
from plainsay.schema import Row
from plainsay.study.corpus import Corpus
from plainsay.study.marked import Marked, count_of
from plainsay.text.sentences import split_sentences
from plainsay.text.words import Word, fingerprint, split_words

# What each annotator said of one thing, with None for one who said nothing.
Unit = Sequence[Hashable | None]
SCORE_COLUMNS = ("on", "annotators", "items", "agreed", "kappa", "alpha")
DISAGREEMENT_COLUMNS = ("on", "document", "left", "words", "right")
_DOMAINS = ("source_domain", "target_domain")
_DIGITS = 4


@dataclass(frozen=True)
class Agreement:
    """What `agree` found.

    Args:
        annotators: Their names, or else their files'.
        scores: A row for the words and for each kind of domain. With over two annotators, there
            is one for all of them and one for each pair. A score that is undefined is None.
        disagreements: A row for each, in its context, with a column for each annotator.
    """

    annotators: list[str]
    scores: list[Row]
    disagreements: list[Row]


@dataclass(frozen=True)
class _Sentence:
    """`marks` has the mark, or None, of each letter, so that words may be divided in any way."""

    text: Marked
    words: list[Word]
    marks: list[Row | None]


# A sentence is known by its letters, and by how many like it came before.
_Sentences = dict[tuple[str, int], _Sentence]


def agree(files: Iterable[str | Path | Source], *, say: Say = warn) -> Agreement:
    """Score two or more annotations of the same text. Only sentences that two share are scored.

    Args:
        files: Reviews from the workbench, results saved as JSON or JSONL, or CoNLL token labels.
        say: Told of whatever is left out.
    """
    sources = [Source.of(file) for file in files]
    if len(sources) < 2:
        raise InputError("Give at least two reviews or label files.")
    read = [_read(source, say) for source in sources]
    names = _distinct([name for name, _ in read], sources)
    annotations = [sentences for _, sentences in read]
    found = Counter(key for sentences in annotations for key in sentences)
    for source, sentences in zip(sources, annotations, strict=True):
        alone = sum(found[key] == 1 for key in sentences)
        if alone == len(sentences):
            raise InputError(f"{source.name} shares no sentence with the other files.")
        if alone:
            say(f"{source.name}: left out {count_of(alone, 'sentence')} that no other file has.")
    units: dict[str, list[Unit]] = {on: [] for on in ("words", *_DOMAINS)}
    disagreements = []
    for key in (key for key, count in found.items() if count > 1):
        versions = [sentences.get(key) for sentences in annotations]
        text = next(filter(None, versions)).text
        for words, marks in _runs(versions):
            for on, unit in _units(versions, marks):
                units[on] += [unit] * (len(words) if on == "words" else 1)
                if len(set(unit) - {None}) > 1:
                    said = dict(zip(names, unit, strict=True))
                    disagreements.append(_disagreement(text, words, on, said, marks))
    scores = [row for on, listed in units.items() if listed for row in _scores(on, listed, names)]
    return Agreement(names, scores, disagreements)


def cohens_kappa(pairs: Sequence[Unit]) -> float | None:
    first, second = (Counter(pair[side] for pair in pairs) for side in (0, 1))
    by_chance = sum(first[label] * second[label] for label in first)
    agreed = len(pairs) * sum(pair[0] == pair[1] for pair in pairs)
    return (agreed - by_chance) / rest if (rest := len(pairs) ** 2 - by_chance) else None


def krippendorffs_alpha(units: Iterable[Unit]) -> float | None:
    """For nominal labels, of which any may be missing."""
    totals: Counter[Hashable] = Counter()
    observed = 0.0
    for unit, times in Counter(map(tuple, units)).items():
        labels = Counter(label for label in unit if label is not None)
        if labels.total() > 1:
            observed += times * _unlike_pairs(labels) / (labels.total() - 1)
            totals.update({label: times * count for label, count in labels.items()})
    expected = _unlike_pairs(totals)
    return 1 - observed * (totals.total() - 1) / expected if expected else None


def _unlike_pairs(labels: Counter[Hashable]) -> int:
    return labels.total() ** 2 - sum(count**2 for count in labels.values())


def _read(source: Source, say: Say) -> tuple[str, _Sentences]:
    if source.kind in ("json", "jsonl"):
        corpus = Corpus([source], say=say, only_saved=True)
        sentences = _sentences(corpus.texts(), split_sentences)
        return next(iter(corpus.provenance.reviews), source.name), sentences
    texts = []
    for number, (tokens, labels) in enumerate(read_annotations(source), 1):
        marks, start = [], 0
        for token, label in zip(tokens, labels, strict=True):
            marks += [{"start": start, "end": start + len(token)}] * label
            start += len(token) + 1
        place = f"{source.name}, sentence {number}"
        texts.append(Marked(source.name, place, {}, " ".join(tokens), marks, len(tokens)))
    return source.name, _sentences(texts, lambda text: [(0, len(text))])


def _distinct(names: list[str], sources: Sequence[Source]) -> list[str]:
    """Each is a column of the disagreements, beside some that are always there."""
    taken = [*DISAGREEMENT_COLUMNS, "notes"]
    for name, source in zip(names, sources, strict=True):
        name = source.name if names.count(name) > 1 else name
        taken.append(f"{name} ({len(taken) - 5})" if name in taken else name)
    return taken[-len(names) :]


def _sentences(
    texts: Iterable[Marked], split: Callable[[str], list[tuple[int, int]]]
) -> _Sentences:
    sentences, seen = {}, Counter[str]()
    for text in texts:
        owners: list[Row | None] = [None] * len(text.text)
        for mark in text.marks:
            owners[mark["start"] : mark["end"]] = [mark] * (mark["end"] - mark["start"])
        for start, end in split(text.text):
            words = [word for word in split_words(text.text, start, end) if fingerprint(word.text)]
            marks = [
                next(filter(None, owners[word.start : word.end]), None)
                for word in words
                for _ in fingerprint(word.text)
            ]
            if letters := "".join(fingerprint(word.text) for word in words):
                seen[letters] += 1
                sentences[letters, seen[letters]] = _Sentence(text, words, marks)
    return sentences


def _runs(versions: Sequence[_Sentence | None]) -> Iterator[tuple[list[Word], list[Row | None]]]:
    """Stretches of words that lie in the same mark, or in none, for every annotator."""
    marked, at = [], 0
    for word in next(filter(None, versions)).words:
        letters = slice(at, at := at + len(fingerprint(word.text)))
        marks = [
            next(filter(None, each.marks[letters]), None) if each else None for each in versions
        ]
        marked.append((word, marks))
    for marks, run in groupby(marked, key=lambda each: each[1]):
        yield [word for word, _ in run], marks


def _units(
    versions: Sequence[_Sentence | None], marks: Sequence[Row | None]
) -> Iterator[tuple[str, Unit]]:
    labels = ["metaphor" if mark else "literal" for mark in marks]
    yield "words", [label if each else None for label, each in zip(labels, versions, strict=True)]
    for column in _DOMAINS:
        unit = [(mark or {}).get(column) or None for mark in marks]
        if len(unit) - unit.count(None) > 1:
            yield column, unit


def _disagreement(
    text: Marked, words: list[Word], on: str, said: Row, marks: Sequence[Row | None]
) -> Row:
    start, end = words[0].start, words[-1].end
    left, right = context(text.text, start, end)
    notes = {name: (mark or {}).get("note") for name, mark in zip(said, marks, strict=True)}
    return {
        "on": on,
        "document": text.name,
        "left": left,
        "words": " ".join(text.text[start:end].split()),
        "right": right,
        **said,
        "notes": "; ".join(f"{name}: {note}" for name, note in notes.items() if note) or None,
    }


def _scores(on: str, units: list[Unit], names: list[str]) -> Iterator[Row]:
    everyone = tuple(range(len(names)))
    for who in dict.fromkeys([everyone, *combinations(everyone, 2)]):
        theirs = ([unit[at] for at in who] for unit in units)
        shared = [unit for unit in theirs if len(unit) - unit.count(None) > 1]
        if shared:
            agreed = sum(len(set(unit) - {None}) == 1 for unit in shared) / len(shared)
            figures = (
                agreed,
                cohens_kappa(shared) if len(who) == 2 else None,
                krippendorffs_alpha(shared),
            )
            rounded = (None if each is None else round(each, _DIGITS) for each in figures)
            cells = on, ", ".join(names[at] for at in who), len(shared), *rounded
            yield dict(zip(SCORE_COLUMNS, cells, strict=True))
