"""What the finder's network reads and what it writes, in training and in use alike."""

from functools import lru_cache
from typing import NamedTuple

from tokenizers import Tokenizer

from plainsay.find.passages import Passage, Sentence
from plainsay.text.capitals import in_sentence_case

TAGS = ("VERB", "NOUN", "ADJ", "ADV", "PROPN", "OTHER")
# The columns of the network's output for a word. A figurative word is `NEEDED` if it would
# puzzle a reader, and `BEGINS` if it is the first of its figure.
FIGURATIVE, NEEDED, BEGINS, NOVELTY = range(4)
TAG = slice(4, 4 + len(TAGS))
TERM = TAG.stop
OUTPUTS = TERM + 1
# The network is told what the dictionary lists, so that it can find idioms that it never saw.
# The hints: nothing; a word; and the first and later words of a phrasal verb, of another
# two-word phrase, of a longer phrase, and of a varied one.
_WORD, _PHRASAL, _SHORT, _LONG, _VARIED = 1, 2, 4, 6, 8
HINTS = 10

_UNSPACED = frozenset([*".,;:!?)]%\n", "n't", "'s", "'re", "'ve", "'ll", "'d", "'m"])
_MOST_PIECES = 8


class Encoded(NamedTuple):
    """Token ids, each token's hint, and the position of each word's first and last token."""

    ids: list[int]
    hints: list[int]
    firsts: list[int]
    lasts: list[int]


class WordEncoder:
    """Spacing is set by the kind of word, so "said , no" and "said, no" read the same."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._open, self._close = tokenizer.encode("").ids
        self._pieces = lru_cache(maxsize=200_000)(self._split)

    def _split(self, word: str) -> list[int]:
        spaced = word if word in _UNSPACED else f" {word[:64]}"
        return self._tokenizer.encode(spaced, add_special_tokens=False).ids[:_MOST_PIECES] or [3]

    def encode(self, passage: Passage, hinted: bool = True) -> Encoded:
        ids, hints, firsts, lasts = [self._open], [0], [], []
        for number, sentence in enumerate(passage):
            if number and passage[number - 1].words[-1].text[-1].isalnum():
                ids += self._pieces("\n")  # A list item or a line of verse, with no full stop.
            hints += [0] * (len(ids) - len(hints))
            word_hints = _hints(sentence) if hinted else [0] * len(sentence.words)
            for text, hint in zip(in_sentence_case(sentence.words), word_hints, strict=True):
                pieces = self._pieces(text)
                firsts.append(len(ids))
                ids += pieces
                hints += [hint] * len(pieces)
                lasts.append(len(ids) - 1)
        return Encoded([*ids, self._close], [*hints, 0], firsts, lasts)


def _hints(sentence: Sentence) -> list[int]:
    hints = [0] * len(sentence.words)
    for match in sentence.listed:
        own = match.own_words()
        if any(hints[at] for at in own):
            continue
        if len(match.phrase) == 1:
            hint = _WORD
        elif match.varied:
            hint = _VARIED
        else:
            hint = _PHRASAL if match.value.code == "p" else _SHORT if len(own) < 3 else _LONG
        for at in own:
            hints[at] = hint + (at > own[0])
    return hints
