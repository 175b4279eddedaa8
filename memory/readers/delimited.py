"""CSV and its kin, whatever the separator."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from io import StringIO
from itertools import islice

from memory.readers import limits
from memory.readers.decoding import decode
from memory.readers.draft import Draft
from memory.readers.reading import Source
from memory.readers.tables.cells import Row, meaning

_SEPARATORS = "\t;|,"  # the rarer in ordinary text, the earlier
_DECLARATION = re.compile(r'"?sep=(.)"?[^\w\n]*\n', re.IGNORECASE)

csv.field_size_limit(limits.MAX_CHARACTERS)


def read(source: Source, draft: Draft) -> None:
    text = decode(source.content)
    if declared := _DECLARATION.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _find_separator(text[:100_000])
    if '\\"' in text and not _is_well_quoted(text, separator):  # as MySQL and PHP escape it
        doubled = text.replace('\\"', '""')
        text = doubled if _is_well_quoted(doubled, separator) else text
    dialect = _dialect(separator)
    if line := _stray_quote(text, separator):
        dialect.quoting = csv.QUOTE_NONE
        draft.warn(f"The quotation mark on line {line:,} is not closed, so all are read as text.")
    draft.spreadsheet(csv.reader(StringIO(text), dialect))


def _find_separator(sample: str) -> str:
    """The one that gives the most rows of one width. `csv.Sniffer` is misled by title rows."""

    def fit(separator: str) -> tuple[int, int]:
        rows = list(islice(_rows(sample, separator), 200))
        widths = Counter(len(row) for row in rows if len(row) > 1)
        width = max(widths, key=widths.__getitem__, default=0)
        # Under a header of one name, "1,5" is a number.
        if (
            rows
            and len(rows[0]) == 1
            and all(meaning(separator.join(r)).type == "number" for r in rows[1:])
        ):
            return 0, 0
        return widths[width], -_SEPARATORS.index(separator)

    best = max(_SEPARATORS, key=fit)
    return best if fit(best)[0] else "\t"


def _is_well_quoted(text: str, separator: str) -> bool:
    try:
        deque(csv.reader(StringIO(text), _dialect(separator), strict=True), maxlen=0)
    except csv.Error:
        return False
    return True


def _stray_quote(text: str, separator: str) -> int | None:
    """The line of a quotation mark that would swallow the rows after it."""
    reader, line = csv.reader(StringIO(text), _dialect(separator), strict=True), 0
    while True:
        try:
            for _ in reader:
                line = reader.line_num
            return None
        except csv.Error:
            if reader.line_num > line + 1:
                return line + 1
            line = reader.line_num


def _rows(text: str, separator: str) -> Iterator[Row]:
    return filter(None, csv.reader(StringIO(text), _dialect(separator)))


def _dialect(separator: str) -> csv.Dialect:
    dialect = csv.excel()
    dialect.delimiter, dialect.skipinitialspace = separator, True
    return dialect
