"""The findings that a project already had, so that only new ones fail a check."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from plainsay.errors import InputError
from plainsay.formats.sources import read_text
from plainsay.jobs.outputs import open_output
from plainsay.lint.findings import Finding
from plainsay.lint.settings import folders_above, project_root
from plainsay.lint.walking import Project

NAME = ".plainsay-baseline.json"
_VERSION = 1

# By file, then by figure, the hashes of the sentences that it stands in.
Entries = dict[str, dict[str, list[str]]]


class Baselines:
    """Each file's nearest baseline. The methods take absolute paths.

    Args:
        project: Says where a new baseline belongs.
        given: One baseline for every file.
    """

    def __init__(self, project: Project, given: Path | None = None) -> None:
        self._project, self._given = project, given
        self._nearest, self._entries = cache(_nearest), cache(_read)

    def new(self, path: Path, findings: Sequence[Finding]) -> list[Finding]:
        """Those that are not in the baseline. An old figure stays old in a reworded sentence."""
        baseline = self._given or self._nearest(path.parent)
        if baseline is None:
            return list(findings)
        known = self._entries(baseline).get(_name(path, baseline), {})
        exact = Counter((lemma, each) for lemma, contexts in known.items() for each in contexts)
        moved = [each for each in findings if not _take(exact, (each.lemma, each.context))]
        spare = Counter((lemma, "") for lemma, _ in exact.elements())
        return [each for each in moved if not _take(spare, (each.lemma, ""))]

    def write(self, checked: Iterable[tuple[Path, Sequence[Finding]]]) -> list[Path]:
        """Record these files' findings, keep those of other files, and name the baselines."""
        changed: dict[Path, Entries] = {}
        for path, findings in checked:
            baseline = self._given or self._nearest(path.parent)
            baseline = baseline or project_root(path, self._project.settings(path.parent)) / NAME
            if baseline not in changed:
                changed[baseline] = _read(baseline) if baseline.exists() else {}
            figures = changed[baseline][_name(path, baseline)] = {}
            for each in findings:
                figures.setdefault(each.lemma, []).append(each.context)
        for baseline, entries in changed.items():
            files = {
                n: found for n, found in entries.items() if found and (baseline.parent / n).exists()
            }
            content = json.dumps({"version": _VERSION, "files": files}, indent=1, sort_keys=True)
            with open_output(baseline) as file:
                file.write(content.encode() + b"\n")
        return list(changed)


def _take(counts: Counter[tuple[str, str]], key: tuple[str, str]) -> bool:
    if counts[key] <= 0:
        return False
    counts[key] -= 1
    return True


def _nearest(folder: Path) -> Path | None:
    return next((each / NAME for each in folders_above(folder) if (each / NAME).is_file()), None)


def _name(path: Path, baseline: Path) -> str:
    return Path(os.path.relpath(path, baseline.parent)).as_posix()


def _read(baseline: Path) -> Entries:
    content = read_text(baseline)
    try:
        stored = json.loads(content)
        if stored["version"] <= _VERSION:
            return {
                name: {lemma: list(map(str, contexts)) for lemma, contexts in figures.items()}
                for name, figures in stored["files"].items()
            }
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"{baseline} is not a plainsay baseline. Restore it, or delete it and write it again."
        ) from error
    raise InputError(f"{baseline} was written by a newer plainsay. Upgrade to read it.")
