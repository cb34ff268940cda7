"""Each reader and each further feature through the command line, on a small and a large input."""

import csv
import html
import json
import subprocess
import tempfile
from pathlib import Path

import docx
import openpyxl
from inputs import first_words
from interfaces import run_process

from plainsay.text.words import plain

_SMALL = 300
_LATEX = str.maketrans({sign: f"\\{sign}" for sign in "%$&#_{}"} | dict.fromkeys("\\^~", " "))


def _write(paragraphs: list[str], folder: Path) -> dict[str, Path]:
    """The same paragraphs in each format."""
    rows = [["group", "text"], *(["ab"[at % 2], each] for at, each in enumerate(paragraphs))]
    prose = "\n\n".join(paragraphs)
    written = dict.fromkeys(("txt", "md", "rst"), prose) | {
        "html": "".join(f"<p>{html.escape(each)}</p>\n" for each in paragraphs),
        "tex": f"\\begin{{document}}\n{prose.translate(_LATEX)}\n\\end{{document}}",
        "srt": "".join(
            f"{at}\n00:{at // 60 % 60:02}:{at % 60:02},000 --> 00:59:59,900\n{each}\n\n"
            for at, each in enumerate(paragraphs, 1)
        ),
        "jsonl": "\n".join(json.dumps(dict(zip(rows[0], row, strict=True))) for row in rows[1:]),
    }
    paths = {kind: folder / f"input.{kind}" for kind in (*written, "csv", "xlsx", "docx", "pdf")}
    for kind, content in written.items():
        paths[kind].write_text(content, "utf-8")
    with paths["csv"].open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    workbook, document = openpyxl.Workbook(), docx.Document()
    for row in rows:
        workbook.active.append(row)
    for each in paragraphs:
        document.add_paragraph(each)
    workbook.save(paths["xlsx"])
    document.save(paths["docx"])
    convert = ["soffice", "--headless", "--convert-to", "pdf", "--outdir", folder, paths["docx"]]
    subprocess.run(convert, check=True, capture_output=True)
    return paths


def _commands(paths: dict[str, Path]) -> dict[str, list]:
    text, table = ["--input", paths["txt"]], ["--input", paths["csv"]]
    return {f"find, {kind}": ["find", "--input", path] for kind, path in paths.items()} | {
        "find --domains": ["find", "--domains", *text],
        "rewrite": ["rewrite", *text],
        "rewrite --gloss": ["rewrite", "--gloss", *text],
        "check": ["check", "--no-cache", paths["md"]],
        "concordance": ["concordance", *table],
        "compare": ["compare", *table, "--by", "group"],
    }


def time_features(texts: list[str], words: int) -> None:
    """It needs LibreOffice, to make the PDF."""
    results: dict[str, list[tuple[float, float]]] = {}
    for size in (_SMALL, words):
        paragraphs = [plain(p) for text in first_words(texts, size) for p in text.split("\n\n")]
        with tempfile.TemporaryDirectory() as folder:
            paths = _write(list(filter(None, paragraphs)), Path(folder))
            for name, arguments in _commands(paths).items():
                results.setdefault(name, []).append(run_process(*arguments))
    print(f"\nFrom process start: {_SMALL} words, then {words:,}")
    for name, ((small, _), (large, memory)) in results.items():
        print(f"  {name:<16} {small:5.2f} s {words / large:7.0f} words a second {memory:5.0f} MB")
