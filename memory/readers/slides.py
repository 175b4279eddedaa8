"""PowerPoint presentations."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import Any

from lxml import etree
from openpyxl.styles.numbers import is_date_format
from openpyxl.utils.datetime import from_excel
from pptx import Presentation
from pptx.opc.constants import RELATIONSHIP_TYPE as RT
from pptx.shapes.group import GroupShape

from memory.readers import limits
from memory.readers.draft import Draft
from memory.readers.formats import opening_office_file
from memory.readers.reading import Source
from memory.readers.tables.cells import Row, spans_rows
from memory.readers.tables.display import displayed

A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"


def read(source: Source, draft: Draft) -> None:
    with opening_office_file(source.content, "presentation"):
        slides = list(Presentation(BytesIO(source.content)).slides)
    limits.check_pages(len(slides), "slides")
    for number, slide in enumerate(slides, 1):
        draft.page = number
        with opening_office_file(b"", "presentation"):
            _add_slide(slide, draft)
        source.progress(number, len(slides))


def _add_slide(slide: Any, draft: Draft) -> None:
    title = slide.shapes.title
    if title is not None:
        draft.heading(_text(title.element), level=0 if draft.page == 1 else 1)
    _add_shapes((shape for shape in slide.shapes if shape != title), draft)
    for link in slide.part.rels.values():
        if link.reltype == RT.DIAGRAM_DATA:  # SmartArt
            parser = etree.XMLParser(resolve_entities=False)
            draft.text(_text(etree.fromstring(link.target_part.blob, parser)))
    notes = slide.notes_slide.notes_placeholder if slide.has_notes_slide else None
    if notes is not None and (text := _text(notes.element)):
        draft.text(f"Notes: {text}")


def _add_shapes(shapes: Iterable[Any], draft: Draft) -> None:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if isinstance(shape, GroupShape):
            _add_shapes(shape.shapes, draft)
        elif getattr(shape, "has_table", False):
            draft.table(_rows(shape.table))
        elif getattr(shape, "has_chart", False):
            _add_chart(shape.chart.element, draft)
        elif not shape.element.xpath(".//p:ph[@type='sldNum']"):
            draft.text(_text(shape.element))


def _rows(table: Any) -> Iterator[Row]:
    above: Row = []
    for element in table.rows:
        row = [cell.text for cell in element.cells]
        for n, cell in enumerate(element.cells):
            if cell._tc.vMerge and n < len(above) and spans_rows(above[n]):
                row[n] = above[n]
        yield (above := row)


def _add_chart(chart: Any, draft: Draft) -> None:
    """From the values cached for drawing, which every kind of chart keeps in the same way."""
    title = " ".join(map(_text, chart.xpath("c:chart/c:title")))
    by_labels: dict[tuple[tuple[int, str], ...], list[tuple[str, dict[int, str]]]] = {}
    for series in chart.xpath(".//c:ser"):
        labels = tuple(_points(series, "c:cat | c:xVal").items())
        name = " ".join(series.xpath("c:tx//c:v/text()")) or "Value"
        by_labels.setdefault(labels, []).append((name, _points(series, "c:val | c:yVal")))
    for labels, columns in by_labels.items():
        columns.insert(0, ("Category", dict(labels)))
        indexes = sorted({n for _, points in columns for n in points})
        rows = [[points.get(n, "") for _, points in columns] for n in indexes]
        draft.table([[name for name, _ in columns], *rows], title, header_rows=1)


def _points(series: Any, path: str) -> dict[int, str]:
    points: dict[int, str] = {}
    for data in series.xpath(path):
        style = data.findtext(".//{*}formatCode")  # only numbers have one
        for point in data.iter("{*}pt"):
            n, text = int(point.get("idx")), point.findtext("{*}v") or ""
            if style is not None and not text.startswith("#") and text:
                value = from_excel(float(text)) if is_date_format(style) else float(text)
                text = displayed(value, style)
            points[n] = f"{text} {points[n]}" if n in points else text  # a group, then its member
    return points


def _text(element: Any) -> str:
    lines = (
        "".join(
            each.text or "\n" * (each.tag == f"{A}br") for each in paragraph.iter(f"{A}t", f"{A}br")
        )
        for paragraph in element.iter(f"{A}p")
    )
    return "\n".join(line for line in lines if line.strip())
