"""Reads a table: the row, the column and the year of each figure in it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from agents.verification.grids import Row, Span
from agents.verification.mentions import (
    NOTHING,
    Axis,
    Cell,
    Label,
    Mention,
    date_words,
    scales_noted,
    words_of,
)
from agents.verification.prose import Lead, is_time, read_prose
from memory.figures import Figure, blanked, figures

MOST_HEADER_ROWS = 6
LONGEST_NAME = 400  # characters of a row's or a column's name that are read

_FOOTNOTE = re.compile(r"(?<=\S) ?\(\d\)")
_YEAR_AND_UNIT = re.compile(r"^((?:19|20)\d\d) (?=\D)")
_ASIDE = re.compile(r"\([^()]*\)")
_PERCENT = re.compile(r"%|percent|per cent|rate|margin|share of|yield|growth|ratio|change", re.I)
_OF_YEARS = re.compile("year|date|fy|period|since|matur", re.IGNORECASE)
_OUTLAY = re.compile(r"[^()/]*\b(?:expens|cost|used|paid|payment)[^()/]*", re.IGNORECASE)
_PRICE = re.compile(r"per share|price|\bEPS\b", re.IGNORECASE)


class Entry(NamedTuple):
    """A cell as it is written."""

    span: Span
    figures: list[Figure]
    value: Figure | None  # the amount that it consists of

    @property
    def is_number(self) -> bool:
        return bool(self.value) and not re.search(r"[^\W\d]{4}", self.span.text)

    @classmethod
    def of(cls, span: Span, found: list[Figure]) -> "Entry":
        """`found` are placed within the cell."""
        notes = {note.end() for note in _FOOTNOTE.finditer(span.text)}
        found = [each for each in found if each.end not in notes]
        amounts = [each for each in found if each.kind == "amount" and not each.years]
        rest = re.findall(r"[^\W\d_]+", blanked(span.text, found))
        is_value = (
            amounts and len(rest) <= 1 and not re.match(r"[^\W\d]", span.text[: amounts[0].start])
        )
        is_note = scales_noted(span.text) and amounts and amounts[0].digits in (0, 1000)
        is_words = amounts and (amounts[0].is_spelt or any(map(is_time, found)))
        return cls(span, found, amounts[0] if is_value and not (is_note or is_words) else None)


def _entries(row: Row, decimal_comma: bool) -> list[Entry]:
    """In a row of headings such as "2019 €m", the year is no sum of money."""
    is_of_years = sum(bool(_YEAR_AND_UNIT.match(cell.text)) for cell in row.cells) > 1
    texts = (
        _YEAR_AND_UNIT.sub(r"\1\n", cell.text) if is_of_years else cell.text for cell in row.cells
    )
    return [
        Entry.of(cell, figures(text, decimal_comma))
        for cell, text in zip(row.cells, texts, strict=True)
    ]


def read_table(rows: list[Row], title: str, decimal_comma: bool) -> Iterator[Mention]:
    """`title` is the line above it."""
    entries = [_entries(row, decimal_comma) for row in rows]
    width = max(map(len, entries))
    has_values = [any(entry.is_number for entry in row[1:]) for row in entries]
    if not any(has_values):  # "3 days" is a value, unless it heads a column of plain numbers
        has_values = [any(entry.value for entry in row[1:]) for row in entries]
    is_headless = entries[0][0].span.text and all(entry.value for entry in entries[0][1:])
    has_values[0] = len(entries) == 1 or bool(
        has_values[0] and is_headless and _has_cells(entries[0])
    )
    depth = has_values.index(True) if any(has_values) else 1
    headers = [row for row in entries[: min(depth, MOST_HEADER_ROWS)] if _has_cells(row)]
    corner = " ".join([title[-200:], *(row[0].span.text for row in headers)])
    heading = " ".join([corner, *(entry.span.text for row in headers for entry in row[1:])])
    top = " ".join(row[0].span.text for row in entries[:depth])
    title_words, scales = words_of(corner[:LONGEST_NAME]), scales_noted(f"{heading} {top}")
    is_percent = bool(re.search("%|percent", heading, re.IGNORECASE))
    columns, axis, section = _columns(headers, width), Axis(), _label([])
    heading_rows = set(map(id, headers))

    for n, (row, cells) in enumerate(zip(rows, entries, strict=True)):
        is_data = n >= depth and _has_cells(cells)
        if is_data and not has_values[n] and _is_another_header(cells, headers):
            columns, is_data = _columns([cells], width), False  # a second table, straight below
        elif not is_data and id(cells) not in heading_rows:
            section = _label(cells)
        are_values = [
            k > 0 and bool(entry.value or _is_year_like_value(entry, columns.labels[k]))
            for k, entry in enumerate(cells)
        ]
        label = _label([each for k, each in enumerate(cells) if not are_values[k]], section)
        axis.labels += [label] if is_data else []
        has_mixed_signs = _has_mixed_signs(cells)
        for k, entry in enumerate(cells):
            column = columns.labels[k]
            is_date = k > 0 and [each.text for each in entry.figures if is_time(each)] == [
                entry.span.text
            ]
            if not (is_data and (are_values[k] or is_date)):
                yield from _in_label(entry, row, label, column if is_data else None)
                continue
            column.holds_times.add(not are_values[k])
            named = f"{section.text} {label.text} {column.text}"
            may_be_percent = is_percent or bool(_PERCENT.search(f"{named} {row.line.text[:300]}"))
            cell = Cell(label, column, axis, columns, title_words, has_mixed_signs, may_be_percent)
            own_scales = scales_noted(column.text) or scales | scales_noted(named)
            for figure in entry.figures:
                is_a_price = figure.digits.as_tuple().exponent == -2 and _PRICE.search(named)
                yield Mention(
                    _placed(figure, entry.span),
                    row.line.text,
                    words=label.words | column.words,
                    wider=label.words | column.words | title_words,
                    topic=title_words,
                    years=label.years | column.years,
                    scales=frozenset([0]) if is_a_price else own_scales,
                    cell=cell,
                )
        if is_data and re.match(r"total|$", label.text, re.IGNORECASE):
            section = _label([])


def _has_cells(row: list[Entry]) -> bool:
    return any(entry.span.text for entry in row[1:])


def _has_mixed_signs(row: list[Entry]) -> bool:
    """An expense that is mostly in brackets is so by convention, though one year had a refund."""
    signs = [bool(each.value.sign) for each in row[1:] if each.value]
    is_outlay = _OUTLAY.fullmatch(row[0].span.text[:LONGEST_NAME]) and sum(signs) > len(signs) / 2
    return len(set(signs)) > 1 and not is_outlay


def _is_another_header(row: list[Entry], headers: list[list[Entry]]) -> bool:
    corners = {"", *(header[0].span.text for header in headers)}
    has_times = any(is_time(figure) for entry in row[1:] for figure in entry.figures)
    return has_times and row[0].span.text in corners


def _is_year_like_value(entry: Entry, column: Label) -> bool:
    """2019 is an amount in a column that is not one of years."""
    return bool(entry.span.text.isdecimal() and column.text and not _OF_YEARS.search(column.text))


def _placed(figure: Figure, cell: Span) -> Figure:
    return figure._replace(start=figure.start + cell.start, end=figure.end + cell.start)


def _in_label(entry: Entry, row: Row, label: Label, column: Label | None) -> Iterator[Mention]:
    """A figure among words, as in "Level 2" or "Balance at 30 June"."""
    if entry.figures:
        for mention in read_prose(entry.span.text, entry.figures, Lead()):
            mention.figure, mention.quote = _placed(mention.figure, entry.span), row.line.text
            mention.wider |= label.words | (column.words if column else NOTHING)
            mention.is_heading = column is None
            yield mention


def _label(entries: list[Entry], above: Label | None = None) -> Label:
    """Every cell carries its labels' words, so only so much of a long one is read."""
    names, years, texts, room = [], NOTHING, [], LONGEST_NAME
    for entry in entries:
        if room <= 0:
            break
        if not entry.span.text:
            continue
        times = [each for each in entry.figures if is_time(each)]
        undated, dates = blanked(entry.span.text, times)[:room], date_words(times)
        names += [words_of(undated) | dates, words_of(_ASIDE.sub(" ", undated))]
        years = years.union(*(each.years for each in times))
        texts += [entry.span.text[:room]] if re.search(r"\w", entry.span.text) else []
        room -= len(entry.span.text)
    words = NOTHING.union(*names, above.words if above else NOTHING)
    return Label(" ".join(texts), names, words, years or (above.years if above else NOTHING))


def _columns(headers: list[list[Entry]], width: int) -> Axis:
    """A heading over several columns is written in only one of them."""
    stacks: list[list[Entry]] = [[] for _ in range(width)]
    for row in headers:
        filled = [k for k, entry in enumerate(row) if k and entry.span.text]
        span = (width - 1) // len(filled)
        is_even = span * len(filled) == width - 1 and all(
            (k - 1) // span == n for n, k in enumerate(filled)
        )
        is_spanning = is_even and row is not headers[-1]
        for n, k in enumerate(filled):
            for column in range(1 + n * span, 1 + (n + 1) * span) if is_spanning else [k]:
                stacks[column].append(row[k])
    return Axis([_label(stack) for stack in stacks])
