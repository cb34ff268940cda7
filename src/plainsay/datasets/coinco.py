"""CoInCo (Kremer et al. 2014): substitutes for every content word, metaphorical or not."""

import gzip
import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree import ElementTree

from plainsay.datasets.store import DataStore
from plainsay.text.inflection import TAGS


@dataclass(frozen=True)
class Substitution:
    """`votes` counts the people who gave each substitute, as a lemma. `tag` is a Penn tag."""

    text: str
    start: int
    end: int
    lemma: str
    upos: str
    tag: str
    votes: dict[str, int]


def read(store: DataStore) -> Iterator[Substitution]:
    upos_of = {tag: upos for upos, tags in TAGS.items() for tag in tags}
    with gzip.open(store.path("swords/coinco_patched.xml.gz")) as file:
        root = ElementTree.parse(file).getroot()
    for sentence in root:
        text = " ".join(sentence.findtext("targetsentence", "").split())
        position = 0
        for token in sentence.iter("token"):
            match = re.compile(re.escape(token.attrib["wordform"])).search(text, position)
            if match is None:
                continue
            position = match.end()
            tag = token.attrib["posMASC"].replace("VBP", "VB")
            votes = {
                substitute.attrib["lemma"]: int(substitute.attrib["freq"])
                for substitute in token.iter("subst")
                if re.fullmatch(r"[a-z]+(?:[ -][a-z]+)?", substitute.attrib["lemma"])
            }
            if votes and tag in upos_of and token.get("problematic") == "no":
                lemma = token.attrib["lemma"].lower()
                yield Substitution(text, *match.span(), lemma, upos_of[tag], tag, votes)
