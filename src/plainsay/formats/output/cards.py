"""A glossary of a text's figures, as CSV that flash-card programs import."""

import csv
import io
from collections.abc import Iterable
from typing import IO

from plainsay.formats.output.row_result import RowResult
from plainsay.formats.tables.formulas import is_formula
from plainsay.pipeline.context import figures_in

# Anki would otherwise guess the separator, and might take the text for HTML.
_HEADERS = b"#separator:Comma\r\n#html:false\r\n"


def write_cards(file: IO[bytes], results: Iterable[RowResult]) -> None:
    """A card for each figure and meaning: the figure and its first sentence, then the meaning.

    There are two columns because Anki's basic card has two sides, and takes a third for tags.
    """
    file.write(_HEADERS)
    seen = set()
    for result in results:
        lines = io.StringIO()
        writer = csv.writer(lines, quoting=csv.QUOTE_ALL)  # Anki skips a line that starts with #.
        for figure in figures_in(result.text, result.metaphors):
            lemma, meaning = figure.metaphor.lemma or figure.metaphor.text, figure.metaphor.meaning
            if meaning and (lemma, meaning) not in seen:
                seen.add((lemma, meaning))
                front = " ".join(f"{lemma} — {figure.slot.text}".split())
                writer.writerow("'" * is_formula(side) + side for side in (front, meaning))
        file.write(lines.getvalue().encode(errors="replace"))
