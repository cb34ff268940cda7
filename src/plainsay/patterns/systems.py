"""The paper's three systems: Baseline, SP and SP-LexSub."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from plainsay.patterns.mining import Mined, Settings, mine
from plainsay.patterns.pairs import Pair
from plainsay.patterns.preferences import Preferences, ready_made
from plainsay.patterns.substitutability import substitutable
from plainsay.search.engine import Engine, Index, open_engine
from plainsay.search.searcher import Search, searcher

System = Literal["baseline", "sp", "sp-lexsub"]
SYSTEMS: dict[System, str] = {"baseline": "Baseline", "sp": "SP", "sp-lexsub": "SP-LexSub"}
_BASELINE_LENGTH = 10
# Verbs with their scores, best first.
Ranking = dict[str, float]


@dataclass(frozen=True)
class Trace:
    """`rankings` holds `system` and each system before it, as the columns of Table 5 do."""

    pair: Pair
    system: System
    mined: Mined
    rankings: dict[System, Ranking]

    @property
    def ranking(self) -> Ranking:
        return self.rankings[self.system]

    def why_empty(self) -> str | None:
        """Where the method ran dry, in plain words. None if it has an answer."""
        if self.ranking:
            return None
        pair = f"'{self.pair.verb}' and '{self.pair.noun}'"
        if not self.mined.attestations:
            return f"The corpus has no sentence with {pair} within three words of each other."
        held = f"The corpus has {self.mined.attestations:,} sentence(s) with {pair}"
        if not self.mined.patterns:
            return f"{held}, but they give no pattern that is particular to the pair."
        if not self.rankings["baseline"]:
            return f"{held}, but no other verb in the same patterns."
        return f"{held}, but no candidate passed the substitutability test. Try the system sp."


class Miner:
    """Runs the method over one corpus.

    Args:
        corpus: An index folder, a server's address or an `Engine`.
        settings: The method's thresholds and limits. By default, the paper's.
        preferences: Selectional preferences. By default the index's own, or the ready-made table.
    """

    def __init__(
        self,
        corpus: str | Path | Engine,
        *,
        settings: Settings | None = None,
        preferences: Preferences | None = None,
    ) -> None:
        self.engine = open_engine(corpus) if isinstance(corpus, str | Path) else corpus
        self.settings = settings or Settings()
        if preferences is None and isinstance(self.engine, Index):
            stored = self.engine.read_preferences()
            preferences = Preferences.from_json(stored) if stored else None
        self.preferences = preferences or ready_made()

    def trace(
        self, pair: Pair, system: System = "sp-lexsub", search: Search | None = None
    ) -> Trace:
        """Each system's ranking of the verbs that could replace the pair's, with the evidence.

        Args:
            pair: The metaphorical verb and its noun.
            system: The last system to run: "baseline", "sp" or "sp-lexsub".
            search: A search whose remembered answers are shared with other queries about the noun.
        """
        search = search or searcher(self.engine)
        mined = mine(search, pair, self.settings)
        # "Brush the accusation aside" also puts "brush" in the slot of "M the A".
        own = pair.verb.split()[0]
        scores = {verb: each.score for verb, each in mined.candidates.items() if verb != own}
        candidates = _best(scores, self.settings.candidates)
        rankings: dict[System, Ranking] = {"baseline": _best(candidates, _BASELINE_LENGTH)}
        if system != "baseline":
            noun_class = self.preferences.class_of(pair.noun, pair.relation, candidates)
            associations = {
                verb: self.preferences.association(verb, pair.relation, noun_class)
                for verb in candidates
            }
            rankings["sp"] = _best(associations, self.settings.preferred)
        if system == "sp-lexsub":
            tested = _best(rankings["sp"], self.settings.tested)
            rankings[system] = _best(substitutable(search, pair, tested, self.settings))
        return Trace(pair, system, mined, rankings)


def _best(scores: Mapping[str, float], count: int | None = None) -> Ranking:
    """A tie keeps the order of the stage before."""
    return dict(sorted(scores.items(), key=lambda item: -item[1])[:count])
