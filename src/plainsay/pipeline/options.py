"""The `Interpreter`'s options, each declared once.

From these declarations come its keywords and their documentation, the flags of every command
(`cluster` and `serve` included), the options of HTTP requests, spaCy's `options`, and what an
interrupted job must match to resume.
"""

import copy
import textwrap
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args, get_origin

from plainsay.errors import InputError, OptionError
from plainsay.models.manifest import STAGES, Device
from plainsay.pipeline.glossary import Glossary
from plainsay.protocols import Finder, Grader, Judge, Proposer, Reader, Tagger
from plainsay.results import Command

_REWRITING: tuple[Command, ...] = ("explain", "rewrite")
_PROPOSING: tuple[Command, ...] = (*_REWRITING, "paraphrase")
_MARKING: tuple[Command, ...] = ("find", "explain", "paraphrase")


@dataclass(frozen=True)
class Option:
    """How the fronts offer an option. One of type bool is a flag, and a Literal is a choice.

    Args:
        help: What it does, for `--help`, OpenAPI and the `Interpreter`'s docstring.
        commands: The commands that take it.
        least: The lowest number allowed.
        most: The highest number allowed.
        metavar: What `--help` calls its value.
        path: What it names on the command line, if that must exist.
        per_request: It may differ from call to call, so HTTP requests and `with_options` take it.
            Loading a model must not depend on it.
        changes_results: If not, an interrupted job may resume with another value.
    """

    help: str
    commands: tuple[Command, ...] = get_args(Command)
    least: float | None = None
    most: float | None = None
    metavar: str | None = None
    path: Literal["file", "folder"] | None = None
    per_request: bool = False
    changes_results: bool = True


# An address among the options may hold a password, so there is no repr.
@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Options:
    """The keywords of `Interpreter`, which are also its attributes."""

    glossary: Annotated[
        Glossary | str | Path | None,
        Option(
            "One entry a line: `term` to keep it, or `term = replacement` to prefer that.",
            _REWRITING,
            path="file",
        ),
    ] = None
    sensitivity: Annotated[
        float,
        Option(
            "From vivid figures only (0) to every figurative content word and term (1).",
            (*_REWRITING, "find"),
            least=0,
            most=1,
            metavar="0..1",
            per_request=True,
        ),
    ] = 0.5
    domains: Annotated[
        bool,
        Option(
            "Name each metaphor's source and target domain. For non-commercial use only.",
            _MARKING,
            per_request=True,
        ),
    ] = False
    gloss: Annotated[
        bool,
        Option(
            "Keep the author's words, and add each figure's meaning in brackets.",
            ("rewrite",),
            per_request=True,
        ),
    ] = False
    caution: Annotated[
        float,
        Option(
            "Higher rewrites fewer metaphors, with fewer mistakes.",
            _REWRITING,
            least=0,
            most=1,
            metavar="0..1",
            per_request=True,
        ),
    ] = 0.5
    deep: Annotated[
        bool,
        Option(
            "Have a larger local model explain what the dictionary lacks. It is slower, and a "
            "3.4 GB download.",
            _PROPOSING,
            per_request=True,
        ),
    ] = False
    corpus: Annotated[
        str | Path | None,
        Option(
            "Also draw on a corpus made by `plainsay corpus index`.", _PROPOSING, metavar="INDEX"
        ),
    ] = None
    endpoint: Annotated[
        str | None,
        Option(
            "Also ask this OpenAI-compatible chat endpoint. Passages are sent to it.",
            _PROPOSING,
            metavar="URL",
        ),
    ] = None
    endpoint_model: Annotated[
        str | None, Option("The model to ask for at the endpoint.", _PROPOSING, metavar="NAME")
    ] = None
    finder: Annotated[
        Finder | str | Path | None,
        Option("Use a finder made by `plainsay train`.", (*_REWRITING, "find"), path="folder"),
    ] = None
    proposer: Annotated[
        Proposer | str | Path | None,
        Option("Use a proposer made by `plainsay train`.", _PROPOSING, path="folder"),
    ] = None
    grader: Annotated[
        Grader | str | Path | None,
        Option("Use a grader made by `plainsay train`.", _PROPOSING, path="folder"),
    ] = None
    judge: Annotated[
        Judge | str | Path | None,
        Option("Use a judge made by `plainsay train`.", _PROPOSING, path="folder"),
    ] = None
    deep_model: Annotated[
        Reader | str | Path | None,
        Option(
            "For --deep, use a model made by `plainsay train deep`.",
            _PROPOSING,
            path="folder",
            changes_results=False,  # A job compares its version instead.
        ),
    ] = None
    tagger: Annotated[
        Tagger | str | Path | None,
        Option("For --domains, use a tagger made by `plainsay train`.", _MARKING, path="folder"),
    ] = None
    threads: Annotated[
        int | None, Option("Processor threads to use.", least=1, metavar="N", changes_results=False)
    ] = None
    device: Annotated[Device, Option("Where the models run.")] = "cpu"

    def __post_init__(self) -> None:
        if isinstance(self.glossary, str | Path):
            object.__setattr__(self, "glossary", Glossary.read(self.glossary))
        if self.endpoint_model and not self.endpoint:
            raise OptionError("--endpoint-model needs --endpoint.")
        for option in declared_options():
            option.check(getattr(self, option.name))

    def with_options(self, **changes: Any) -> Self:
        """A copy that shares the loaded models.

        Args:
            changes: New values for options that may differ from call to call, such as `caution`.
        """
        changeable = {each.name: each for each in declared_options() if each.offer.per_request}
        changed = copy.copy(self)
        for name, value in changes.items():
            if name not in changeable:
                raise InputError(f"Only {', '.join(changeable)} can be changed, not {name!r}.")
            changeable[name].check(value)
            object.__setattr__(changed, name, value)
        return changed

    def with_glossary(self, glossary: Glossary | None) -> Self:
        """A copy that shares the loaded models, and has this `glossary` or none."""
        changed = copy.copy(self)
        object.__setattr__(changed, "glossary", glossary)
        return changed

    def switched_on(self) -> frozenset[str]:
        """The names of the flags that are set. They decide which fields the output has."""
        return frozenset(o.name for o in declared_options() if getattr(self, o.name) is True)

    def deciding_options(self) -> dict[str, Any]:
        """The values that results depend on, but for the models, which have their versions."""
        values = {
            each.name: getattr(self, each.name)
            for each in declared_options()
            if each.offer.changes_results and each.name not in STAGES
        }
        if isinstance(self.glossary, Glossary):
            values["glossary"] = self.glossary.entries
        return values


@dataclass(frozen=True)
class DeclaredOption:
    """A field of `Options`, as a front reads it."""

    name: str
    annotation: Any
    default: Any
    offer: Option

    @property
    def choices(self) -> tuple[Any, ...]:
        return get_args(self.annotation) if get_origin(self.annotation) is Literal else ()

    def check(self, value: Any) -> None:
        least, most = self.offer.least, self.offer.most
        if self.choices and value not in self.choices:
            allowed = " or ".join(map(repr, self.choices))
        elif self.annotation is bool and not isinstance(value, bool):
            allowed = "True or False"
        elif least is None or value is self.default:
            return
        elif most is None and not value >= least:
            allowed = f"at least {least}"
        elif most is not None and not least <= value <= most:
            allowed = f"from {least} to {most}"
        else:
            return
        raise InputError(f"{self.name} must be {allowed}, not {value!r}.")


@cache
def declared_options(command: Command | None = None) -> tuple[DeclaredOption, ...]:
    """The options that a command takes, or by default all."""
    declared = []
    for field in fields(Options):
        annotation, offer = get_args(field.type)
        if command is None or command in offer.commands:
            declared.append(DeclaredOption(field.name, annotation, field.default, offer))
    return tuple(declared)


def describe_options() -> str:
    """The options as the "Args" of a docstring."""
    lines = (f"{each.name}: {each.offer.help}" for each in declared_options())
    return textwrap.indent("Args:\n" + textwrap.indent("\n".join(lines), "    "), "    ")
