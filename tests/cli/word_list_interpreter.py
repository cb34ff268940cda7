"""A stand-in for the models that marks the words of a short list. Run it as the command line."""

import os
import re
import signal

from plainsay import Edit, Explanation, Grade, InputError, Metaphor, NotEnglishError, Paraphrase
from plainsay.pipeline.batching import run_batched
from plainsay.pipeline.options import Options
from plainsay.text.checks import check_text

MEANINGS = {"stirred": "caused", "soared": "rose", "melted": "vanished", "fox": "trickster"}
UNSURE = {"fox"}


class WordListInterpreter(Options):
    def __init__(self, **settings):
        super().__init__(**settings)
        self.settings = settings
        self.answered = 0
        self.stop_after = int(os.environ.get("STOP_AFTER", -1))

    def versions(self, *stages):
        return dict.fromkeys(stages, "word-list-1")

    def find_many(self, texts, all_words=False, keep_going=False):
        return self._run(texts, _check, lambda text: _find(text, all_words), keep_going)

    def explain_many(self, texts, keep_going=False):
        return self._run(texts, _check, _explain, keep_going)

    def paraphrase_many(self, spans, top=10, keep_going=False):
        def paraphrase(span):
            text, start, end = span
            return [Paraphrase(MEANINGS.get(text[start:end], "was"), 0.9), Paraphrase("did", 0.1)][
                :top
            ]

        return self._run(spans, tuple, paraphrase, keep_going)

    def grade_many(self, pairs, keep_going=False):
        def check(pair):
            if not pair[1].strip():
                raise InputError("The candidate is empty.")
            return pair[1]

        def grade(candidate):
            return Grade(candidate, 3.5 if "cunning" in candidate else 1.5, "cunning" in candidate)

        return self._run(pairs, check, grade, keep_going)

    def _run(self, items, check, answer, keep_going):
        for each in run_batched(items, check, len, lambda batch: map(answer, batch), keep_going):
            if self.answered == self.stop_after:
                signal.raise_signal(getattr(signal, os.environ.get("STOP_WITH", "SIGINT")))
            self.answered += 1
            yield each


def _check(text):
    if "Bonjour" in check_text(text):
        raise NotEnglishError("The text is not English.")
    return text


def _find(text, all_words=False):
    words = "|".join([*MEANINGS, *["in"] * all_words])
    return [
        Metaphor(*m.span(), m[0], 0.9, 0.1, "verb", lemma=m[0])
        for m in re.finditer(rf"\b({words})\b", text)
    ]


def _explain(text):
    metaphors = tuple(
        Metaphor(
            *(m.start, m.end, m.text, m.score, m.novelty, m.kind),
            paraphrases=(Paraphrase(MEANINGS[m.text], 0.9),),
            sure=m.text not in UNSURE,
            lemma=m.lemma,
            meaning=None if m.text in UNSURE else MEANINGS[m.text],
        )
        for m in _find(text)
    )
    edits = tuple(Edit(m.start, m.end, MEANINGS[m.text]) for m in metaphors if m.sure)
    rewritten = text
    for edit in reversed(edits):
        rewritten = rewritten[: edit.start] + edit.replacement + rewritten[edit.end :]
    return Explanation(text, metaphors, rewritten, edits)


if __name__ == "__main__":
    import plainsay.pipeline.interpreter
    from plainsay.cli.main import main

    plainsay.pipeline.interpreter.Interpreter = WordListInterpreter
    main()
