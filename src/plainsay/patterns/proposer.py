"""The paper's systems as a `Proposer`."""

from collections.abc import Callable, Sequence

from plainsay.patterns.arguments import expressions
from plainsay.patterns.evidence import clearest
from plainsay.patterns.systems import Miner, System, Trace
from plainsay.protocols import Slot
from plainsay.results import Paraphrase


class PatternProposer:
    """The paper's method. A slot that it cannot answer gets an empty list.

    Args:
        miner: The corpus to search, with the method's settings.
        system: "baseline", "sp", "sp-lexsub" or "neighbours".
        tell: Called with the reason for each empty list, and for each that should not be trusted.
    """

    def __init__(
        self,
        miner: Miner,
        system: System = "sp-lexsub",
        tell: Callable[[str], object] = lambda reason: None,
    ) -> None:
        self._miner, self._system, self._tell = miner, system, tell
        self.version = f"{system} over {miner.engine.name}, {miner.settings}"

    def propose(self, slots: Sequence[Slot], top: int) -> list[list[Paraphrase]]:
        answers: list[list[Paraphrase]] = []
        for slot, expression in zip(slots, expressions(slots), strict=True):
            if expression is None:
                self._tell(no_pair(slot))
                answers.append([])
                continue
            trace = self._miner.trace(expression.pair, self._system)
            if reason := trace.note():
                self._tell(reason)
            answers.append(paraphrases(trace, expression.inflect)[:top])
        return answers


def no_pair(slot: Slot) -> str:
    return f"'{slot.target[:60]}' was not read as a verb with a noun for its subject or object."


def paraphrases(trace: Trace, inflect: Callable[[str], str] = str) -> list[Paraphrase]:
    """Each score is the verb's share of the system's scores, which have no common scale."""
    total = sum(max(score, 0) for score in trace.ranking.values()) or 1
    return [
        Paraphrase(
            inflect(verb),
            max(score, 0) / total,
            evidence=clearest(trace.sentences(verb)),
        )
        for verb, score in trace.ranking.items()
    ]
