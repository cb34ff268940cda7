"""Marked texts as UIMA CAS XMI, which INCEpTION imports."""

import io
import re
import zipfile
from collections.abc import Iterable

from plainsay.errors import needs_extra
from plainsay.study.drawing import NOT_XML
from plainsay.study.marked import Marked
from plainsay.study.selection import mark_value

LAYER = "webanno.custom.Metaphor"
_FEATURES = {
    "sourceDomain": "source_domain",
    "targetDomain": "target_domain",
    "lemma": "lemma",
    "kind": "kind",
    "note": "note",
}


def inception_archive(texts: Iterable[Marked]) -> bytes:
    """A ZIP of `layer.xml`, which declares the Metaphor layer, and an XMI file for each text.

    INCEpTION splits the sentences and words itself.

    Args:
        texts: Such as `Corpus(...).texts()`.
    """
    with needs_extra("study"):
        import cassis
    types = cassis.TypeSystem()
    layer = types.create_type(LAYER, description="Words that are used metaphorically.")
    for feature in _FEATURES:
        types.create_feature(layer, feature, "uima.cas.String")
    taken: set[str] = set()
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("layer.xml", types.to_xml())
        for marked in texts:
            cas = cassis.Cas(types, sofa_string=_for_xml(marked.text), sofa_mime="text")
            for mark in marked.marks:
                values = {name: mark_value(mark, column) for name, column in _FEATURES.items()}
                given = {name: _for_xml(str(value)) for name, value in values.items() if value}
                cas.add(layer(begin=mark["start"], end=mark["end"], **given))
            archive.writestr(f"documents/{_file_name(marked.name, taken)}.xmi", cas.to_xmi())
    return packed.getvalue()


def _for_xml(text: str) -> str:
    """One space for each character that XML cannot hold, so that the offsets stay."""
    return NOT_XML.sub(" ", text)


def _file_name(name: str, taken: set[str]) -> str:
    chosen = plain = re.sub(r"[^\w.-]+", "_", name).strip("._")[-100:] or "text"
    if chosen.casefold() in taken:
        chosen = f"{plain}_{len(taken) + 1}"
    while chosen.casefold() in taken:
        chosen += "_"
    taken.add(chosen.casefold())
    return chosen
