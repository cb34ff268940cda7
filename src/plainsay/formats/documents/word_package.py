"""The parts of a .docx file (ECMA-376, part 2). Those that do not change keep their bytes."""

import io
import posixpath
import zipfile
from copy import copy
from typing import Any
from urllib.parse import unquote

from lxml import etree

_CONTENT_TYPES = "[Content_Types].xml"
_RELATIONSHIPS = "http://schemas.openxmlformats.org/package/2006/relationships"


class Package:
    """A Word file, whose `main` part is the body. It may be Transitional or Strict Open XML."""

    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._names = {name.lower(): name for name in self._archive.namelist()}
        self._roots: dict[str, Any] = {}
        self._as_read: dict[str, bytes] = {}
        found = self._related("", "officeDocument")
        if not found or etree.QName(self.root(found[0][0])).localname != "document":
            raise ValueError("it has no Word document in it")
        self.main, relation = found[0]
        self._relations = relation.rpartition("/")[0]
        self._namespace = etree.QName(self.root(self.main)).namespace

    def w(self, name: str) -> str:
        """The full name of one of Word's elements or attributes."""
        return f"{{{self._namespace}}}{name}"

    def element(self, tag: str, **attributes: object) -> Any:
        named = {self.w(name): str(value) for name, value in attributes.items()}
        return etree.Element(self.w(tag), named, {"w": self._namespace})

    def root(self, name: str) -> Any:
        """A part's XML. Changes to it are saved."""
        if name not in self._roots:
            parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
            self._roots[name] = etree.fromstring(self._archive.read(name), parser)
            self._as_read[name] = _serialize(self._roots[name])
        return self._roots[name]

    def parts(self, *kinds: str) -> list[Any]:
        """The XML of the body's parts of these kinds, such as "footnotes"."""
        names = (name for kind in kinds for name, _ in self._related(self.main, kind))
        return [self.root(name) for name in dict.fromkeys(names)]

    def add_part(self, kind: str) -> Any:
        """A new, empty part of the body."""
        folder, base = posixpath.dirname(self.main), f"{kind}.xml"
        while posixpath.join(folder, base).lower() in self._names:
            base = "new-" + base
        name, listing = posixpath.join(folder, base), _listing(self.main)
        listing = self._names.setdefault(listing.lower(), listing)
        if listing not in self._archive.namelist():
            self._roots[listing] = etree.fromstring(f'<Relationships xmlns="{_RELATIONSHIPS}"/>')
        links, types = self.root(listing), self.root(self._names[_CONTENT_TYPES.lower()])
        link = {"Id": f"plainsay{len(links)}", "Type": f"{self._relations}/{kind}", "Target": base}
        content = f"application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml"
        # An entry for a missing part would now be a second one.
        for stale in [each for each in links if each.get("Type") == link["Type"]]:
            links.remove(stale)
        for stale in [each for each in types if each.get("PartName") == f"/{name}"]:
            types.remove(stale)
        etree.SubElement(links, etree.QName(etree.QName(links).namespace, "Relationship"), link)
        override = etree.QName(etree.QName(types).namespace, "Override")
        etree.SubElement(types, override, PartName=f"/{name}", ContentType=content)
        self._names[name.lower()], self._roots[name] = name, self.element(kind)
        return self._roots[name]

    def save(self) -> bytes:
        written = {name: _serialize(root) for name, root in self._roots.items()}
        changed = {name: xml for name, xml in written.items() if xml != self._as_read.get(name)}
        with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for member in self._archive.infolist():
                content = changed.pop(member.filename, None) or self._archive.read(member)
                archive.writestr(copy(member), content)
            for name, content in changed.items():
                archive.writestr(name, content)
        return saved.getvalue()

    def _related(self, part: str, kind: str) -> list[tuple[str, str]]:
        """Each part of this kind, with the relation's full type. Missing parts are passed over."""
        listing = self._names.get(_listing(part).lower())
        found = []
        for link in self.root(listing) if listing else ():
            if link.get("Type", "").endswith(f"/{kind}") and link.get("TargetMode") != "External":
                path = posixpath.join("/", posixpath.dirname(part), unquote(link.get("Target", "")))
                if name := self._names.get(posixpath.normpath(path).lstrip("/").lower()):
                    found.append((name, link.get("Type")))
        return found


def _listing(part: str) -> str:
    return posixpath.join(posixpath.dirname(part), "_rels", posixpath.basename(part) + ".rels")


def _serialize(root: Any) -> bytes:
    xml: bytes = etree.tostring(
        root.getroottree(), encoding="UTF-8", xml_declaration=True, standalone=True
    )
    return xml
