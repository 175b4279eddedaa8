"""Word documents, read as they stand with every tracked change accepted."""

import re
from collections import defaultdict
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from docx.opc.constants import RELATIONSHIP_TYPE as RT
from docx.package import Package

from memory.readers.draft import Draft
from memory.readers.formats import opening_office_file
from memory.readers.reading import Source
from memory.readers.tables.cells import Row, spans_rows
from memory.readers.word.markup import Element, W, index, nearest, parse, value
from memory.readers.word.numbering import Numbering

_CHARACTERS = {f"{W}tab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
_MATHS = "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"
_NOTES = {f"{W}footnoteReference": RT.FOOTNOTES, f"{W}endnoteReference": RT.ENDNOTES}


def read(source: Source, draft: Draft) -> None:
    with opening_office_file(source.content, "Word document"):
        _Document(Package.open(BytesIO(source.content)).main_document_part, draft).add()


class _Document:
    def __init__(self, main: Any, draft: Draft) -> None:
        self.draft = draft
        self.body = parse(main.blob).findall(f"{W}body")[0]
        self.related: dict[str, list[Element]] = defaultdict(list)
        wanted = {*_NOTES.values(), RT.STYLES, RT.NUMBERING, RT.HEADER, RT.FOOTER, RT.COMMENTS}
        for link in main.rels.values():
            if link.reltype in wanted and not link.is_external:
                self.related[link.reltype].append(parse(link.target_part.blob))
        self.styles = index(self.related[RT.STYLES], "style", "styleId")
        self.numbering = Numbering(self.related[RT.NUMBERING])
        self.notes = {tag: index(self.related[kind], "*", "id") for tag, kind in _NOTES.items()}

    def add(self) -> None:
        self._add_blocks(self.body)
        for kind, label in [
            (RT.HEADER, "Header"),
            (RT.FOOTER, "Footer"),
            (RT.COMMENTS, "Comments"),
        ]:
            for text in dict.fromkeys(map(self._all_text, self.related[kind])):
                if any(map(str.isalpha, text)):
                    self.draft.text(f"{label}: {text}")

    def _add_blocks(self, parent: Element) -> None:
        for block in nearest(parent, "p", "tbl"):
            if block.tag == f"{W}p":
                self._add_paragraph(block)
            elif block.find(f".//{W}tbl") is None and len(list(nearest(block, "tr"))) > 1:
                self.draft.table(self._rows(block))
            else:  # a frame for other things
                self._add_blocks(block)

    def _add_paragraph(self, paragraph: Element) -> None:
        text, level = self._text(paragraph), self._heading_level(paragraph)
        text = text and self.numbering.label(self._with_styles(paragraph)) + text
        if level is None:
            self.draft.text(text)
        else:
            self.draft.heading(text, level)
        for box in nearest(paragraph, "txbxContent"):
            self._add_blocks(box)
        for note in self._notes(paragraph):
            self.draft.text(note)

    def _rows(self, table: Element) -> Iterator[Row]:
        above: Row = []
        for element in nearest(table, "tr"):
            row = [""] * min(int(value(element, "trPr/gridBefore") or 0), 64)
            for cell in nearest(element, "tc"):
                text = " ".join([self._all_text(cell), *self._notes(cell)])
                if value(cell, "tcPr/vMerge") in ("", "continue") and len(row) < len(above):
                    text = above[len(row)] if spans_rows(above[len(row)].strip()) else ""
                row += [text, *[""] * (min(int(value(cell, "tcPr/gridSpan") or 1), 64) - 1)]
            yield (above := row)

    def _notes(self, parent: Element) -> Iterator[str]:
        for mark in parent.iter(*_NOTES):
            if (note := self.notes[str(mark.tag)].pop(mark.get(f"{W}id", ""), None)) is not None:
                yield f"Note: {self._all_text(note)}"

    def _all_text(self, parent: Element) -> str:
        return "\n".join(filter(None, map(self._text, parent.iter(f"{W}p"))))

    def _text(self, paragraph: Element) -> str:
        pieces = []
        for run in nearest(paragraph, "r", _MATHS):
            if value(run, "rPr/vanish") in ("", "1", "true"):
                continue
            text = "".join(
                _CHARACTERS.get(str(each.tag)) or each.text or ""
                for each in nearest(run, "t", "txbxContent", *_CHARACTERS)
            )
            is_raised = value(run, "rPr/vertAlign") == "superscript"
            is_power = is_raised and text.lstrip("-−–").isdecimal()
            pieces.append("^" * is_power + (text if len(run) else run.text or ""))
        return "".join(pieces).strip()

    def _heading_level(self, paragraph: Element) -> int | None:
        for each in self._with_styles(paragraph):
            name = (value(each, "name") or "").lower()
            if heading := re.fullmatch(r"title|heading (\d)", name):
                return int(heading[1] or 0)
            if outline := value(each, "pPr/outlineLvl"):
                return None if outline == "9" else int(outline) + 1
        # Many authors make a heading with the bold button.
        runs = [run for run in nearest(paragraph, "r") if run.findtext(f"{W}t", "").strip()]
        if not runs or any(value(run, "rPr/b") not in ("", "1", "true") for run in runs):
            return None
        return 9 if re.fullmatch(r".{1,80}[^.,;]", self._text(paragraph)) else None

    def _with_styles(self, paragraph: Element) -> list[Element]:
        """The paragraph, its style, and the styles that one is based on."""
        chain, name = [paragraph], value(paragraph, "pPr/pStyle")
        while (style := self.styles.get(name or "")) is not None and style not in chain:
            chain.append(style)
            name = value(style, "basedOn")
        return chain
