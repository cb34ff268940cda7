"""How sure the judge must be before a sense from the dictionary is shown."""

from dataclasses import replace

import pytest

from plainsay.pipeline.context import slot_at
from plainsay.pipeline.explaining import choose_meanings
from plainsay.text.brackets import parse_brackets


class Gives:
    def __init__(self, chance):
        self.chance = chance

    def meanings(self, asked):
        return [[self.chance] * len(glosses) for _, glosses in asked]


@pytest.mark.parametrize(
    ("marked", "chance", "is_shown"),
    [
        ("He is a [lame duck].", 0.6, True),
        ("He is a [lame duck].", 0.4, False),
        ("We [hum and haw].", 0.4, True),
        ("We [hum and haw].", 0.1, False),
        ("It was [sleight of hand].", 0.4, False),
    ],
)
def test_only_a_long_idioms_only_sense_is_shown_in_doubt(marked, chance, is_shown):
    slot = replace(slot_at(*parse_brackets(marked)), kind="idiom")
    [chosen] = choose_meanings(Gives(chance), [slot], [[]], lambda places: {})
    assert (chosen.meaning is not None) == is_shown
