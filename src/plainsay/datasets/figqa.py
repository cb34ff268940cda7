"""Fig-QA (Liu et al. 2022): novel metaphors and similes, each with a right and a wrong meaning."""

from dataclasses import dataclass

from plainsay.datasets.store import DataStore, Split

_DEV_EVERY = 16


@dataclass(frozen=True)
class Question:
    text: str
    right: str
    wrong: str


def _is_dev(question_id: str) -> bool:
    return int(question_id.lstrip("X")) % _DEV_EVERY == 0


def read(store: DataStore, split: Split) -> list[Question]:
    """The published dev file is our test set. Our dev set is carved from train by question id."""
    if split == "test":
        rows = store.rows("fig-qa/dev.csv")
    else:
        rows = store.rows("fig-qa/train_xl.csv")
        rows = [row for row in rows if _is_dev(row["qid"]) == (split == "dev")]
    return [
        Question(
            row["startphrase"].strip(),
            row[f"ending{int(row['labels']) + 1}"].strip(),
            row[f"ending{2 - int(row['labels'])}"].strip(),
        )
        for row in rows
    ]
