"""What passes between a worker and its parsing process."""

import json
import pickle
from collections.abc import Iterator
from math import ceil
from typing import Any, NamedTuple

from memory.readers import Reading
from memory.splitting import Excerpt, split

PASSAGES_IN_BATCH = 64
CELLS_IN_BATCH = 20_000


class Order(NamedTuple):
    """The file's bytes follow it, unpickled, which saves a copy of them at each end."""

    filename: str
    password: str = ""
    only_limits: bool = False  # check them, and read nothing


class Progress(NamedTuple):
    done: int
    total: int


class Rows(NamedTuple):
    table: int  # its position among the tables
    start: int
    json: str  # an array of arrays, which goes to Postgres as it is


class Batch(NamedTuple):
    """As much as one short transaction should store."""

    excerpts: list[tuple[int, Excerpt]]  # each with its position
    rows: list[Rows]


class Parsed(NamedTuple):
    title: str
    warning: str
    passage_count: int
    tables: list[dict[str, Any]]  # the fields of each, without its rows
    # Unpickling a million rows at once would hold the worker's GIL, and searches need it.
    pickled_batches: list[bytes]

    def batches(self) -> Iterator[Batch]:
        return map(pickle.loads, self.pickled_batches)


def pack(reading: Reading) -> Parsed:
    excerpts, rows = list(enumerate(split(reading))), list(_rows(reading))
    cells = sum(len(table.rows) * len(table.columns) for table in reading.tables)
    count = max(1, ceil(len(excerpts) / PASSAGES_IN_BATCH), ceil(cells / CELLS_IN_BATCH))
    share = ceil(len(excerpts) / count)
    batches = (Batch(excerpts[n * share : (n + 1) * share], rows[n::count]) for n in range(count))
    tables = [
        {
            "position": position,
            "name": table.name,
            "page": table.page,
            "sheet": table.sheet,
            "columns": [column._asdict() for column in table.columns],
            "row_count": len(table.rows),
        }
        for position, table in enumerate(reading.tables)
    ]
    pickled = list(map(pickle.dumps, batches))
    return Parsed(reading.title, reading.warning, len(excerpts), tables, pickled)


def _rows(reading: Reading) -> Iterator[Rows]:
    for position, table in enumerate(reading.tables):
        step = ceil(CELLS_IN_BATCH / max(1, len(table.columns)))
        for start in range(0, len(table.rows), step):
            rows = table.rows[start : start + step]
            yield Rows(position, start, json.dumps(rows, ensure_ascii=False, allow_nan=False))
