"""Scoring `explain` and `rewrite` through the public API."""

from collections.abc import Sequence

from plainsay.datasets.figqa import Question
from plainsay.datasets.mohx import MarkedVerb
from plainsay.errors import InputError, needs_extra
from plainsay.evaluation.finder import shares_by_label
from plainsay.evaluation.report import Score, bootstrap
from plainsay.pipeline.interpreter import Interpreter
from plainsay.results import Explanation
from plainsay.text.edits import apply_edits, edit_for
from plainsay.text.function_words import FUNCTION_WORDS
from plainsay.text.words import split_words

JUDGE = "facebook/bart-large-mnli"
_JUDGE_REVISION = "d7645e127eaf1aefc7862fd59a17a5aa8558b8ce"


def _explain(interpreter: Interpreter, texts: list[str]) -> list[Explanation]:
    results = interpreter.explain_many(texts, keep_going=True)
    return [
        Explanation(text, (), text, ()) if isinstance(result, InputError) else result
        for text, result in zip(texts, results, strict=True)
    ]


def score_rewritten_verbs(
    interpreter: Interpreter, verbs: Sequence[MarkedVerb], seed: int
) -> list[Score]:
    explained = _explain(interpreter, [verb.text for verb in verbs])
    hits = [
        any(edit.start <= verb.start < edit.end for edit in each.edits)
        for verb, each in zip(verbs, explained, strict=True)
    ]
    return shares_by_label("rewritten", verbs, hits, seed)


def _drops_figure(question: Question, answer: str) -> bool:
    """Fig-QA's figures end their sentences, so an answer must lose the last content word."""

    def content(text: str) -> list[str]:
        words = (word.text.lower() for word in split_words(text))
        return [word for word in words if word[0].isalnum() and word not in FUNCTION_WORDS]

    return not set(content(question.text)[-1:]) <= set(content(answer))


def _with_best_guesses(explained: Explanation) -> str:
    guessed = [metaphor for metaphor in explained.metaphors if metaphor.paraphrases]
    edits = [edit_for(explained.text, m.start, m.end, m.paraphrases[0].text) for m in guessed]
    return apply_edits(explained.text, edits)


def score_meanings(
    interpreter: Interpreter, questions: Sequence[Question], seed: int
) -> list[Score]:
    """An answer is right if, to the judge, it entails the right option more than the wrong."""
    explained = _explain(interpreter, [question.text for question in questions])
    judge = _Judge()
    unchanged = judge.prefers_right([(question.text, question) for question in questions])
    scores = [bootstrap("right, sentence unchanged (baseline)", unchanged, seed)]
    for name, answers in (
        ("rewrite", [each.rewritten for each in explained]),
        ("explain's best guess", [_with_best_guesses(each) for each in explained]),
    ):
        given = [(a, q) for a, q in zip(answers, questions, strict=True) if _drops_figure(q, a)]
        answered = [True] * len(given) + [False] * (len(questions) - len(given))
        scores.append(bootstrap(f"answered, {name}", answered, seed))
        scores.append(bootstrap(f"right, {name}", judge.prefers_right(given), seed))
    return scores


class _Judge:
    def __init__(self) -> None:
        with needs_extra("train"):
            from transformers import AutoModelForSequenceClassification, AutoTokenizer

            from plainsay.training.backbone import DTYPE

        self._tokenizer = AutoTokenizer.from_pretrained(JUDGE, revision=_JUDGE_REVISION)
        self._model = AutoModelForSequenceClassification.from_pretrained(
            JUDGE, revision=_JUDGE_REVISION, dtype=DTYPE
        ).requires_grad_(False)
        self._entailment: dict[tuple[str, str], float] = {}

    def prefers_right(self, answers: Sequence[tuple[str, Question]]) -> list[bool]:
        pairs = {(answer, option) for answer, q in answers for option in (q.right, q.wrong)}
        new = sorted(pairs - self._entailment.keys(), key=lambda p: (len(p[0]) + len(p[1]), p))
        for at in range(0, len(new), 32):
            batch = new[at : at + 32]
            inputs = self._tokenizer(batch, padding=True, return_tensors="pt")
            shares = self._model(**inputs).logits.float().softmax(1)
            entailed = shares[:, self._model.config.label2id["entailment"]].tolist()
            self._entailment.update(zip(batch, entailed, strict=True))
        return [self._entailment[a, q.right] > self._entailment[a, q.wrong] for a, q in answers]
