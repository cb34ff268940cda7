"""The `plainsay` command."""

import sys
from typing import Any

import click

from plainsay.cli.lazy_group import LazyGroup
from plainsay.errors import OptionError, PlainsayError


class RootGroup(LazyGroup):
    """Runs `explain` when no command is named, and shows errors without a traceback."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        piped = not args and not sys.stdin.isatty()
        if piped or (args and args[0] not in (*self.lazy, "-h", "--help", "--version")):
            args = ["explain", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except OptionError as error:
            raise click.UsageError(str(error)) from error
        except (PlainsayError, OSError) as error:
            raise click.ClickException(str(error)) from error


main = click.version_option(package_name="plainsay")(
    RootGroup(
        "plainsay",
        {
            "explain": ("text:explain", "Show the metaphors, their meanings and a rewrite."),
            "find": ("text:find", "Mark the metaphors."),
            "paraphrase": ("paraphrase:paraphrase", "Rank literal paraphrases of a [marked] span."),
            "grade": ("text:grade", "Grade paraphrases of a metaphor from 1 to 4."),
            "rewrite": ("text:rewrite", "Print the text with its metaphors made plain."),
            "check": ("check:check", "Lint files and folders for figurative language."),
            "lsp": ("check:lsp", "Run the language server, for an editor."),
            "concordance": ("study:concordance", "List each metaphor in its context."),
            "compare": ("study:compare", "Compare the metaphors of groups, or through time."),
            "agree": ("study:agree", "Score how far annotators agree."),
            "corpus": ("corpus:corpus", "Index a corpus to mine paraphrases from."),
            "serve": ("serve:serve", "Open the workbench page and the JSON API."),
            "cluster": ("cluster:cluster", "Run a command over a Ray cluster."),
            "models": ("models:models", "List, download and remove the models."),
            "train": ("groups:train", "Train a model."),
            "evaluate": ("groups:evaluate", "Score a model."),
        },
        help="Find the metaphors in English text and say what they mean in plain words.\n\n"
        'With no command, runs explain: plainsay "The scandal torpedoed her campaign."',
        context_settings={"help_option_names": ["-h", "--help"]},
    )
)
