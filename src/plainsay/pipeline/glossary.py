"""A user's terms to keep and replacements to prefer."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from plainsay.errors import InputError
from plainsay.text.function_words import BE, HAVE
from plainsay.text.inflection import inflect, possible_tags
from plainsay.text.phrases import PhraseMatch, PhraseTable
from plainsay.text.words import Word

_SEPARATOR = re.compile(r"\s*(?:=>?|->|→|\t)\s*")


class Glossary:
    """Terms match in any letter case and inflection."""

    def __init__(self, keep: Iterable[str] = (), prefer: Mapping[str, str] | None = None) -> None:
        entries: dict[str, str | None] = {**(prefer or {}), **dict.fromkeys(keep)}
        self._table = PhraseTable(entries.items())

    @classmethod
    def read(cls, path: str | Path) -> "Glossary":
        """One entry a line: `term` to keep it, `term = replacement` to prefer that."""
        from plainsay.text.decoding import read_text

        keep, prefer = [], {}
        for number, line in enumerate(read_text(Path(path)).splitlines(), 1):
            if not line.strip() or line.lstrip().startswith("#"):
                continue
            parts = _SEPARATOR.split(line.strip())
            if len(parts) > 2 or not all(parts) or re.search("[,;]", parts[0]):
                raise InputError(
                    f"{path}, line {number}: write one `term` to keep or one "
                    f"`term = replacement` a line, not {line.strip()!r}."
                )
            if len(parts) == 1:
                keep.append(parts[0])
            else:
                prefer[parts[0]] = parts[1]
        return cls(keep, prefer)

    def matches(self, words: list[Word]) -> list[PhraseMatch[str | None]]:
        """Each term in the sentence. Its `value` is the replacement, or None to keep it."""
        return self._table.matches(words)


def inflected_replacement(match: PhraseMatch[str | None], words: list[Word], upos: str) -> str:
    """The user's replacement, in the form that its term has in the sentence."""
    replacement = match.value or ""
    first, last = words[match.first].text.lower(), words[match.stop - 1].text.lower()
    if upos == "VERB" and first != match.phrase[0]:
        tags = possible_tags(first, "VERB")
        before = {word.text.lower() for word in words[max(match.first - 2, 0) : match.first]}
        return inflect(replacement, tags[-1] if before & (BE | HAVE) else tags[0])
    if last != match.phrase[-1] and "NNS" in possible_tags(last, "NOUN"):
        return inflect(replacement, "NNS")
    return replacement
