"""What `plainsay train` and `plainsay evaluate` offer."""

from plainsay.cli.lazy_group import LazyGroup

train = LazyGroup(
    "train",
    {
        "finder": ("train:finder", "Train a finder on public data or your own annotations."),
        "small-finder": ("train:small_finder", "Prune a trained finder to about twice the speed."),
        "judge": ("train:judge", "Train the judge of meanings and edits."),
        "deep": ("train:deep", "Tune the generative model behind --deep."),
        "tagger": ("train:tagger", "Train the tagger of domains."),
        "proposer": ("train:proposer", "Train the default proposer."),
        "grader": ("train:grader", "Train the default grader."),
        "bizzoni-lappin": (
            "paper_grader:train",
            "Train Bizzoni and Lappin's network on rated pairs.",
        ),
    },
    help="Train a model and write it to a folder.",
)
evaluate = LazyGroup(
    "evaluate",
    {
        "figures": ("evaluate_real_text:figures", "Score `find` on real text, by genre."),
        "edits": ("evaluate_real_text:edits", "Score `rewrite` on real text, by genre."),
        "meanings": ("evaluate_real_text:meanings", "Score the meanings, by genre."),
        "domains": ("evaluate_real_text:domains", "Score `--domains` on LCC and by genre."),
        "finder": ("evaluate:finder", "Score the finder on VUA, MOH-X or your own annotations."),
        "proposer": ("evaluate:proposer", "Score `paraphrase` on MUNCH."),
        "grader": ("evaluate:grader", "Score the default grader."),
        "rewrite": ("evaluate:rewrite", "Score `rewrite` on MOH-X and Fig-QA."),
        "bizzoni-lappin": ("paper_grader:evaluate", "Regenerate Bizzoni and Lappin's tables."),
        "patterns": ("evaluate_patterns:patterns", "Score Bollegala and Shutova's systems."),
    },
    help="Score a model on labelled data.",
)
