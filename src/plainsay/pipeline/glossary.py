"""A user's terms to keep and replacements to prefer."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from plainsay.errors import InputError
from plainsay.pipeline.context import slot_in
from plainsay.protocols import Figure, Finder, SpanRater
from plainsay.results import Paraphrase
from plainsay.text.decoding import decode, read_whole
from plainsay.text.function_words import BE, HAVE
from plainsay.text.inflection import inflect, match_case, possible_tags
from plainsay.text.language import is_foreign_sentence
from plainsay.text.phrases import PhraseMatch, PhraseTable
from plainsay.text.sentences import split_sentences
from plainsay.text.words import Word, split_words

_SEPARATOR = re.compile(r"\s*(?:=>?|->|→|\t)\s*")
# A preferred replacement needs only this score as a hint that its term is figurative.
_HINT = 0.15


class Glossary:
    """Terms to keep and replacements to prefer. Terms match in any letter case and inflection.

    Args:
        keep: Terms that are never replaced.
        prefer: Each term's replacement, in its base form. It is used where the term looks
            figurative.
    """

    def __init__(self, keep: Iterable[str] = (), prefer: Mapping[str, str] | None = None) -> None:
        self.entries: dict[str, str | None] = {**(prefer or {}), **dict.fromkeys(keep)}
        self._table = PhraseTable(self.entries.items())

    @classmethod
    def read(cls, path: str | Path) -> "Glossary":
        """Read a glossary from a text file.

        Args:
            path: One entry a line: `term` to keep it, `term = replacement` to prefer that.
        """
        try:
            with Path(path).open("rb") as file, decode(file, str(path)) as text:
                lines = read_whole(text, str(path)).splitlines()
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}.") from error
        keep, prefer = [], {}
        for number, line in enumerate(lines, 1):
            if not line.strip() or line.lstrip().startswith("#"):
                continue
            parts = _SEPARATOR.split(line.strip())
            if len(parts) > 2 or not all(parts) or re.search("[,;]", parts[0]):
                raise InputError(
                    f"{path}, line {number}: write one `term` to keep or one "
                    f"`term = replacement` a line, not {line.strip()!r}."
                )
            if len(parts) == 1:
                keep.append(parts[0])
            else:
                prefer[parts[0]] = parts[1]
        return cls(keep, prefer)

    def matches(self, words: list[Word]) -> list[PhraseMatch[str | None]]:
        """Each term in the sentence. Its `value` is the replacement, or None to keep it."""
        return self._table.matches(words)


def apply_glossary(
    glossary: Glossary, finder: Finder, text: str, figures: list[Figure]
) -> list[Figure]:
    """The text's `figures`, with those to keep marked and the preferred replacements settled."""
    sentences = split_sentences(text)
    done: list[Figure] = []
    position = 0
    for start, end in sentences:
        stop = bisect_left(figures, end, position, key=lambda each: each.metaphor.start)
        here, position = figures[position:stop], stop
        if not is_foreign_sentence(text[start:end]):
            words = split_words(text, start, end)
            for match in glossary.matches(words):
                here = _apply_match(match, finder, text, words, here)
        done += sorted(here, key=lambda each: each.metaphor.start)
    return done


def _apply_match(
    match: PhraseMatch[str | None],
    finder: Finder,
    text: str,
    words: list[Word],
    figures: list[Figure],
) -> list[Figure]:
    head, end = words[match.first], words[match.stop - 1].end
    start, sentence = head.start, [(words[0].start, words[-1].end)]
    touched = [f for f in figures if f.metaphor.start < end and f.metaphor.end > start]
    if match.value is None:
        return [replace(each, kept=True) if each in touched else each for each in figures]
    if any(each.settled or each.kept for each in touched):
        return figures
    slot = slot_in(text, sentence, start, end, "word")
    if isinstance(finder, SpanRater):
        rated, first = finder.rate([slot, replace(slot, end=slot.start + head.end - start)])
    elif touched:
        rated = first = touched[0].metaphor
    else:
        return figures
    if not touched and rated.score < _HINT:
        return figures
    is_verb = first.kind in ("verb", "phrasal verb")
    preferred = match_case(_inflected_replacement(match, words, is_verb), slot.target)
    metaphor = replace(
        rated, start=start, end=end, text=slot.target, paraphrases=(Paraphrase(preferred, 1.0),)
    )
    settled = Figure(metaphor, replace(slot, kind=metaphor.kind), settled=True)
    return [each for each in figures if each not in touched] + [settled]


def _inflected_replacement(match: PhraseMatch[str | None], words: list[Word], is_verb: bool) -> str:
    """The user's replacement, in the form that its term has in the sentence."""
    replacement = match.value or ""
    first, last = words[match.first].text.lower(), words[match.stop - 1].text.lower()
    if is_verb and first != match.phrase[0]:
        tags = possible_tags(first, "VERB")
        before = {word.text.lower() for word in words[max(match.first - 2, 0) : match.first]}
        return inflect(replacement, tags[-1] if before & (BE | HAVE) else tags[0])
    if last != match.phrase[-1] and "NNS" in possible_tags(last, "NOUN"):
        return inflect(replacement, "NNS")
    return replacement
