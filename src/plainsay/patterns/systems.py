"""The paper's three systems (Baseline, SP and SP-LexSub), and plainsay's own beside them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from plainsay.errors import OptionError
from plainsay.patterns.mining import Mined, Settings, mine
from plainsay.patterns.neighbours import rank_neighbours
from plainsay.patterns.pairs import Pair
from plainsay.patterns.preferences import Preferences, ready_made
from plainsay.patterns.substitutability import substitutable
from plainsay.search.engine import Engine, Index, open_engine
from plainsay.search.searcher import Search, searcher

System = Literal["baseline", "sp", "sp-lexsub", "neighbours"]
SYSTEMS: dict[System, str] = {
    "baseline": "Baseline",
    "sp": "SP",
    "sp-lexsub": "SP-LexSub",
    "neighbours": "Neighbours",
}
_LIST_LENGTH = 10
# With fewer sentences than this for the pair, the paper's systems are seldom right.
TRUSTED = 100
# Verbs with their scores, best first.
Ranking = dict[str, float]


@dataclass(frozen=True)
class Trace:
    """`rankings` holds `system` and each system that it builds on, as Table 5's columns do.

    `attested` holds the sentences in which Neighbours found each of its verbs with the noun.
    """

    pair: Pair
    system: System
    mined: Mined
    rankings: dict[System, Ranking]
    attested: Mapping[str, list[str]] = field(default_factory=dict)

    @property
    def ranking(self) -> Ranking:
        return self.rankings[self.system]

    def sentences(self, verb: str) -> list[str]:
        """The corpus's sentences that have a ranked verb with the noun."""
        found = self.mined.candidates.get(verb)
        return self.attested.get(verb) or (found.sentences if found else [])

    def note(self) -> str | None:
        """Why there is no answer, or why the answers should not be trusted. Otherwise None."""
        if not self.ranking:
            return self.why_empty()
        if self.system == "neighbours":
            if any(map(self.sentences, self.ranking)):
                return None
            return (
                f"The corpus has none of these verbs with '{self.pair.noun}', so they are guesses."
            )
        if self.mined.attestations >= TRUSTED:
            return None
        return (
            f"The corpus has '{self.pair}' in only {self.mined.attestations:,} sentence(s). Under "
            f"{TRUSTED}, the pair is too rare to trust the answers. Try the system neighbours."
        )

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
            system: "baseline", "sp", "sp-lexsub" or "neighbours".
            search: A search whose remembered answers are shared with other queries about the noun.
        """
        if system == "neighbours" and not isinstance(self.engine, Index):
            raise OptionError("The system neighbours needs an index: it asks too much of the web.")
        search = search or searcher(self.engine)
        mined = mine(search, pair, self.settings)
        candidates = mined.best(self.settings.candidates, besides=pair.verb)
        rankings: dict[System, Ranking] = {"baseline": _best(candidates, _LIST_LENGTH)}
        if system == "neighbours":
            chances, attested = rank_neighbours(search, pair, candidates, self.preferences)
            rankings[system] = _best(chances, _LIST_LENGTH)
            return Trace(pair, system, mined, rankings, attested)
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
