"""Rebuilds the tables of lemmas and forms from LemmInflect, which the `dev` extra installs.

LemmInflect itself imports spaCy if that is installed, which would add a second to every start.

Usage: python -m plainsay.training.morphology_table
"""

import gzip
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from importlib.resources import files

import lemminflect

from plainsay.text.morphology import DATA, LONGEST_ENDING

_GUESSED = {"VBD": "VERB", "VBN": "VERB", "VBZ": "VERB", "VBG": "VERB", "NNS": "NOUN"}
_TAGS = (*_GUESSED, "JJR", "JJS", "RBR", "RBS")
_FEWEST_EXAMPLES = 3

Entries = Mapping[str, Mapping[str, tuple[str, ...]]]


def headwords() -> list[str]:
    """LemmInflect cannot list its words, so they come from the first column of its data."""
    words = set()
    for file in files("lemminflect").joinpath("resources").iterdir():
        if ".csv" in file.name:
            content = file.read_bytes()
            text = (gzip.decompress(content) if file.name.endswith(".gz") else content).decode()
            words |= {line.split(",")[0].lower() for line in text.splitlines()}
    return sorted(words)


def forms_of(word: str) -> dict[str, tuple[str, ...]]:
    found = {tag: lemminflect.getInflection(word, tag, inflect_oov=False) for tag in _TAGS}
    return {tag: spellings for tag, spellings in found.items() if spellings}


def ending_rules(changes: Iterable[tuple[str, str, str]]) -> dict[str, str]:
    """From (wanted, word, changed word), the commonest change for each ending.

    A rule is kept only where it differs from that of the next shorter ending.
    """
    votes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for wanted, word, changed in changes:
        shared = max(at for at in range(len(word) + 1) if changed.startswith(word[:at]))
        cut = len(word) - shared
        # An ending must hold a letter that stays, or "knives" would make "cafe" into "caves".
        for length in range(cut + bool(cut), min(len(word) - 1, LONGEST_ENDING) + 1):
            votes[wanted, word[len(word) - length :]][f"{cut},{changed[shared:]}"] += 1
    rules: dict[str, str] = {}
    for wanted, ending in sorted(votes, key=lambda key: len(key[1])):
        [(rule, count)] = votes[wanted, ending].most_common(1)
        shorter = (rules.get(f"{wanted} {ending[at:]}") for at in range(1, len(ending) + 1))
        if count >= _FEWEST_EXAMPLES and rule != next(filter(None, shorter), None):
            rules[f"{wanted} {ending}"] = rule
    return rules


def _cells(entries: Entries) -> dict[str, str]:
    return {
        word: ";".join(f"{label}={','.join(spellings)}" for label, spellings in entry.items())
        for word, entry in entries.items()
        if entry
    }


def build() -> None:
    words = headwords()
    lemmas = {word: lemminflect.getAllLemmas(word) for word in words}
    forms = {word: forms_of(word) for word in words}
    changes = []
    for word in filter(str.isalpha, words):
        for tag, upos in _GUESSED.items():
            if tag in forms[word] and (form := forms[word][tag][0]) != word:
                changes += [(tag, word, form), (upos, form, word)]
        changes += [
            (upos, word, word) for upos in ("VERB", "NOUN") if word in lemmas[word].get(upos, ())
        ]
    tables = {"lemmas": _cells(lemmas), "forms": _cells(forms), "endings": ending_rules(changes)}
    for name, table in tables.items():
        text = "\n".join(f"{key}\t{value}" for key, value in sorted(table.items()))
        (DATA / f"{name}.txt.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    build()
