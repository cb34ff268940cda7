"""The one rule for what may be edited, whether a text is an argument, a cell or a file."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from plainsay.protocols import Figure
from plainsay.results import Metaphor
from plainsay.text.capitals import is_title_case
from plainsay.text.function_words import FUNCTION_WORDS
from plainsay.text.identifiers import identifiers
from plainsay.text.inflection import lemmas
from plainsay.text.markup import markup
from plainsay.text.quotations import quotations
from plainsay.text.sentences import split_paragraphs
from plainsay.text.words import first_words, last_words, split_words

_MARKUP = re.compile(r"[<>\[\]{}*_`|#@\\]")
_NAMING = re.compile(
    r"\b(?:called|calls?|termed|named|dubbed|known as|term|word|phrase)(?: an?| the)? \W?$"
)
_DEFINING = re.compile(
    r"\W?\s+(?:refers? to|means|is defined as|(?:is|are) (?:an?|the) (?:term|name))\b"
)
_OPENS_DEFINITION = re.compile(r"\s+(?:is|are) (?:an?|the|when) |\s*:\s")
_LONGEST_HEADING = 10
_SPACE = re.compile(r"\s+")
# A noun that recurs this often, and as densely as this, is what the document is about.
_LEAST_REPEATS, _CHARACTERS_A_REPEAT = 3, 12_000


class Protection:
    """What a document says about which of its `figures` must stay as they are."""

    def __init__(self, text: str, figures: Sequence[Figure]) -> None:
        self._text, self._figures = text, figures

    def is_off_limits(self, figure: Figure) -> bool:
        """Whether nothing may be changed or added here: a name, a quotation or markup."""
        start, end = figure.metaphor.start, figure.metaphor.end
        starts, ends = self._off_limits
        following = bisect_right(ends, start)
        inside = following < len(starts) and starts[following] < end
        return inside or bool(_MARKUP.search(figure.metaphor.text)) or _is_a_name(figure)

    def is_a_term(self, metaphor: Metaphor) -> bool:
        return metaphor.kind == "term" or metaphor.lemma in self._terms

    @cached_property
    def _headings(self) -> list[tuple[int, int]]:
        """Short lines with no full stop that have more text after them."""
        text = self._text.rstrip()
        return [
            (start, end)
            for start, end in split_paragraphs(text)[:-1]
            if (line := text[start:end].strip())[-1:].isalnum()
            and "\n" not in line
            and len(line.split()) <= _LONGEST_HEADING
        ]

    @cached_property
    def _off_limits(self) -> tuple[list[int], list[int]]:
        text = self._text
        return _merged([*quotations(text), *markup(text), *identifiers(text, 0, len(text))])

    @cached_property
    def _terms(self) -> set[str]:
        """The lemmas that the document defines, repeats, or has in a heading."""
        terms = {each.metaphor.lemma for each in self._figures if _is_defined(each)}
        nouns = Counter(each.metaphor.lemma for each in self._figures if _is_a_noun(each.metaphor))
        often = max(_LEAST_REPEATS, len(self._text) / _CHARACTERS_A_REPEAT)
        headings = " ".join(self._text[start:end] for start, end in self._headings).lower()
        in_headings = set(re.findall(r"\w+", headings))
        in_headings |= {word.removesuffix("s") for word in in_headings}
        return terms | {
            noun
            for noun, count in nouns.items()
            if count >= often or in_headings.issuperset(noun.split())
        }


def _merged(spans: Iterable[tuple[int, int]]) -> tuple[list[int], list[int]]:
    starts, ends = list[int](), list[int]()
    for start, end in sorted(spans):
        if ends and start <= ends[-1]:
            ends[-1] = max(ends[-1], end)
        else:
            starts.append(start)
            ends.append(end)
    return starts, ends


def _is_a_noun(metaphor: Metaphor) -> bool:
    if " " not in metaphor.lemma:
        return metaphor.kind == "noun"
    words = metaphor.lemma.split()
    return not FUNCTION_WORDS.intersection(words) and "NOUN" in lemmas(words[-1])


def _is_defined(figure: Figure) -> bool:
    before = _SPACE.sub(" ", last_words(figure.slot.before, 3).lower())
    after = _SPACE.sub(" ", first_words(figure.slot.after, 5))
    opens = before.strip() in ("", "a", "an") and _is_a_noun(figure.metaphor)
    return bool(
        _NAMING.search(before)
        or _DEFINING.match(after)
        or (opens and _OPENS_DEFINITION.match(after))
    )


def _is_a_name(figure: Figure) -> bool:
    """Whether the words are a name or a title, or part of one."""
    slot = figure.slot
    if slot.text.isupper():
        return False
    words, opens = (
        split_words(slot.text, slot.start, slot.end),
        not any(map(str.isalnum, slot.before)),
    )
    if is_title_case(split_words(slot.text)):
        # With a subject and a verb it is a headline. Otherwise it may well be a title.
        verb = words[0].text.lower()
        is_verb = figure.metaphor.kind in ("verb", "phrasal verb", "idiom") and "VERB" in lemmas(
            verb
        )
        return opens or not is_verb or verb.endswith("ing")
    if not opens:
        suspects = words
    elif words[0].text.isupper() and len(words[0].text) > 1:
        return True
    elif len(words) == 1 and not slot.after:
        suspects = words  # A word on a line of its own is a signature, a label or a title.
    else:
        # Any first word has a capital, so the next word has to tell.
        following = [word for word in split_words(slot.after) if word.text not in ("&", ",")]
        suspects = words[1:] or following[:1]
    return any(word.text[0].isupper() and word.text != "I" for word in suspects)
