"""Rebuilds the tables derived from WordNet 3.0. Its example sentences are left out.

Usage: python -m plainsay.training.wordnet_table WORDNET_DICT_FOLDER
"""

import gzip
import re
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from plainsay.text.inflection import lemmas

_FILES = {"v": "verb", "n": "noun", "a": "adj", "r": "adv"}
_RELATED = ("@", "&", "$", "^")  # Hypernym, similar, verb group, see also.
_ABSTRACT_NOUN_FILES = {4, 7, 9, 10, 11, 12, 26}
_MOST_WORDS = 24
_LONGEST_GLOSS = 6


@dataclass(frozen=True)
class Synset:
    code: str
    lexical_file: int
    words: list[str]
    pointers: list[tuple[str, str, str]]
    gloss: str


def _read(folder: Path) -> dict[str, Synset]:
    synsets = {}
    for code, name in _FILES.items():
        for line in (folder / f"data.{name}").read_text("latin-1").splitlines():
            if line.startswith(" "):
                continue
            fields, gloss = line.split(" | ")[0].split(), line.split(" | ")[1]
            end = 4 + 2 * int(fields[3], 16)
            words = [re.sub(r"\(.*", "", word).replace("_", " ") for word in fields[4:end:2]]
            starts = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
            pointers = [
                (fields[i], fields[i + 2].replace("s", "a") + fields[i + 1], fields[i + 3])
                for i in starts
            ]
            definition = re.sub(r"\(.*?\) ?", "", re.split(r'[;:"]', gloss)[0]).strip()
            synsets[code + fields[0]] = Synset(code, int(fields[1]), words, pointers, definition)
    return synsets


def _frequencies(folder: Path) -> Counter[str]:
    counts: Counter[str] = Counter()
    for line in (folder / "cntlist.rev").read_text().splitlines():
        counts[line.split("%")[0].replace("_", " ")] += int(line.split()[2])
    return counts


def _antonyms(synset: Synset, synsets: dict[str, Synset]) -> list[str]:
    heads = [synset] + [synsets[key] for kind, key, _ in synset.pointers if kind == "&"]
    heads = heads if len(heads) == 2 else heads[:1]  # An adjective satellite has one head.
    opposed = [synsets[key] for head in heads for kind, key, _ in head.pointers if kind == "!"]
    return [word for each in opposed for word in each.words]


def build(folder: Path, output: Path) -> None:
    synsets, frequency = _read(folder), _frequencies(folder)
    words: dict[str, list[set[str]]] = defaultdict(lambda: [set(), set(), set()])
    phrases: dict[str, list[str]] = defaultdict(list)

    def usable(word: str) -> bool:
        return word.islower() and (frequency[word] > 0 or bool(lemmas(word)))

    def commonest(group: set[str], most: int = _MOST_WORDS) -> list[str]:
        return sorted(filter(usable, group), key=lambda word: (-frequency[word], word))[:most]

    for synset in synsets.values():
        related = [synsets[key] for kind, key, _ in synset.pointers if kind in _RELATED]
        for word in filter(str.islower, synset.words):
            if " " not in word and usable(word):
                same, near, opposite = words[f"{word}|{synset.code}"]
                same.update(set(synset.words) - {word})
                near.update(other for each in related for other in each.words if other != word)
                opposite.update(_antonyms(synset, synsets))
            elif " " in word and (
                synset.code != "n" or synset.lexical_file in _ABSTRACT_NOUN_FILES
            ):
                senses = commonest({each for each in synset.words if " " not in each}, 2)
                # A phrasal verb's gloss seldom has room for the verb's object.
                short = 0 < len(synset.gloss.split()) <= _LONGEST_GLOSS and "," not in synset.gloss
                if short and (synset.code != "v" or word.count(" ") > 1):
                    senses.insert(0, re.sub(r"^the | or \w+", "", synset.gloss))
                phrases[f"{word}|{synset.code if synset.code in 'vn' else 'o'}"] += senses
    tables = {
        "wordnet-words": [
            "|".join([key, *(";".join(commonest(g)) for g in (same, near - same, opposite - same))])
            for key, (same, near, opposite) in words.items()
        ],
        "wordnet-phrases": [
            f"{key}|{';'.join(list(dict.fromkeys(senses))[:6])}"
            for key, senses in phrases.items()
            if senses
        ],
    }
    for name, lines in tables.items():
        content = gzip.compress("\n".join(sorted(lines)).encode(), mtime=0)
        (output / f"{name}.txt.gz").write_bytes(content)


if __name__ == "__main__":
    build(Path(sys.argv[1]), Path(__file__).parents[1] / "lexicon" / "data")
