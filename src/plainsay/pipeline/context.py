"""From texts to the metaphors in them, each with the sentence that a proposer needs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from plainsay.find.encoding import FIGURE, METAPHOR
from plainsay.find.figures import find_figures
from plainsay.find.finder import KIND_OF_TAG, NetworkFinder, ScoredSentence
from plainsay.models.network import sigmoid
from plainsay.pipeline.glossary import Glossary, inflected_replacement
from plainsay.propose.frames import lead_for
from plainsay.results import Kind, Metaphor, Paraphrase, Slot
from plainsay.text.inflection import match_case
from plainsay.text.language import is_foreign_sentence
from plainsay.text.sentences import split_sentences
from plainsay.text.words import split_words

_HINT = 0.15
_CONTEXT_CHARACTERS = 300
_SENTENCES_AT_ONCE = 2048


@dataclass(frozen=True)
class Figure:
    """A metaphor in its sentence. The glossary has chosen its replacement if it is `settled`,
    and forbidden one if it is `kept`.
    """

    metaphor: Metaphor
    slot: Slot
    settled: bool = False
    kept: bool = False

    def meaning(self, paraphrases: Sequence[Paraphrase]) -> "Figure":
        return replace(self, metaphor=replace(self.metaphor, paraphrases=tuple(paraphrases)))


def slot_in(text: str, sentence: tuple[int, int], start: int, end: int, kind: Kind) -> Slot:
    first = max(min(sentence[0], start), start - _CONTEXT_CHARACTERS)
    last = min(max(sentence[1], end), end + _CONTEXT_CHARACTERS)
    return Slot(text[first:last], start - first, end - first, kind)


def slot_at(text: str, start: int, end: int) -> Slot:
    """The slot for a span that the user chose, without any space at its edges."""
    target = text[start:end]
    start, end = end - len(target.lstrip()), start + len(target.rstrip())
    near = slot_in(text, (0, len(text)), start, end, "word")
    spans = [s for s in split_sentences(near.text) if s[0] < near.end and s[1] > near.start]
    words = [word.text.lower() for word in split_words(near.target)]
    kind: Kind = "word" if len(words) == 1 else "multi-word"
    if len(words) > 1 and ("like" in words[:2] or "as" in words[:-1] or lead_for(near.target, "")):
        kind = "simile"
    return slot_in(near.text, (spans[0][0], spans[-1][1]), near.start, near.end, kind)


def find_in(
    texts: Sequence[str],
    load_finder: Callable[[], NetworkFinder],
    all_words: bool,
    glossary: Glossary | None = None,
) -> list[list[Figure]]:
    spans = [
        (number, span)
        for number, text in enumerate(texts)
        for span in split_sentences(text)
        if not is_foreign_sentence(text[span[0] : span[1]])
    ]
    found: list[list[Figure]] = [[] for _ in texts]
    for at in range(0, len(spans), _SENTENCES_AT_ONCE):
        finder = load_finder()
        part = spans[at : at + _SENTENCES_AT_ONCE]
        scored = finder.score([(texts[n], split_words(texts[n], *span)) for n, span in part])
        for (number, span), sentence in zip(part, scored, strict=True):
            metaphors = (
                finder.all_words(sentence)
                if all_words
                else find_figures(sentence, finder.figure_threshold)
            )
            here = [
                Figure(m, slot_in(sentence.text, span, m.start, m.end, m.kind)) for m in metaphors
            ]
            found[number] += _apply_glossary(glossary, sentence, span, here) if glossary else here
    return found


def _apply_glossary(
    glossary: Glossary, sentence: ScoredSentence, span: tuple[int, int], found: list[Figure]
) -> list[Figure]:
    """A preferred replacement needs only a hint that its term is figurative here."""
    for match in glossary.matches(sentence.words):
        start, end = sentence.words[match.first].start, sentence.words[match.stop - 1].end
        touched = [f for f in found if f.metaphor.start < end and f.metaphor.end > start]
        if match.value is None:
            found = [replace(each, kept=True) if each in touched else each for each in found]
            continue
        score = sigmoid(sentence.outputs[match.first : match.stop, [METAPHOR, FIGURE]].max())
        if (touched or score >= _HINT) and not any(each.settled or each.kept for each in touched):
            tag = sentence.tag(match.first)
            kind = KIND_OF_TAG.get(tag, "word") if len(match.phrase) == 1 else "multi-word"
            metaphor = sentence.metaphor(match.first, match.stop, score, kind)
            preferred = match_case(inflected_replacement(match, sentence.words, tag), metaphor.text)
            metaphor = replace(metaphor, paraphrases=(Paraphrase(preferred, 1.0),))
            settled = Figure(metaphor, slot_in(sentence.text, span, start, end, kind), settled=True)
            found = [each for each in found if each not in touched] + [settled]
    return sorted(found, key=lambda each: each.metaphor.start)
