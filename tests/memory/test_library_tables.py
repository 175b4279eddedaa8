import json
from datetime import UTC, datetime
from decimal import Decimal

from django.db.models import Sum
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.models import Row, Table
from memory.parsing.messages import CELLS_IN_BATCH, pack
from memory.readers import Column, Part, Reading
from memory.readers import Table as ReadTable
from projects.api.base import PAGE_SIZE

PRICES = b"Metal;Day;Price\nTin;04.03.2024;1.200,10\nTin;05.03.2024;0,20\n<b>Zinc;06.03.2024;\n"


def test_a_table_is_stored_as_typed_rows(api, owner):
    project = api.project()
    document = api.upload(project, "prices.csv", PRICES)
    [table] = api.read(f"documents/{document['id']}/tables/")["results"]

    assert api.read(f"projects/{project}/tables/")["results"] == [table]
    assert [(each["name"], each["type"]) for each in table["columns"]] == [
        ("Metal", "text"),
        ("Day", "date"),
        ("Price", "number"),
    ]
    assert [row["cells"] for row in api.read(f"tables/{table['id']}/rows/")["results"]] == [
        ["Tin", "2024-03-04", 1200.1],
        ["Tin", "2024-03-05", 0.2],
        ["<b>Zinc", "2024-03-06", None],
    ]
    with owner.scope():
        rows = Table.objects.ready().get().typed_rows()
        assert rows.filter(c0="Tin").aggregate(total=Sum("c2")) == {"total": Decimal("1200.3")}
        assert [row.c2 for row in rows.filter(c1__gt=datetime(2024, 3, 5, tzinfo=UTC))] == [None]
    for path in (f"documents/{document['id']}/", f"tables/{table['id']}/"):
        assert '<td class="text">&lt;b&gt;Zinc</td>' in owner.client.get(owner.page(path)).text


def test_rows_are_paged_in_order_and_leave_with_their_file(api, owner):
    numbers = list(range(1, PAGE_SIZE + 51))
    content = "\n".join(["Crate,Tents", *(f"c,{number}" for number in numbers)]).encode()
    document = api.upload(api.project(), "crates.csv", content)
    [table] = api.read(f"documents/{document['id']}/tables/")["results"]
    first = api.read(f"tables/{table['id']}/rows/")
    rows = first["results"] + api.read(first["next"])["results"]
    assert [row["cells"][1] for row in rows] == numbers
    assert "201 to 250 of 250" in owner.client.get(owner.page(f"tables/{table['id']}/?page=3")).text

    api.put(f"documents/{document['id']}/", files={"file": ("prices.csv", PRICES)})
    api.settled(document)
    with owner.scope():
        assert (Table.objects.count(), Row.objects.count()) == (1, 3)
    api.delete(f"documents/{document['id']}/")
    with owner.scope():
        assert (Table.objects.count(), Row.objects.count()) == (0, 0)


@settings(max_examples=8)
@given(st.integers(1, 200), st.lists(st.integers(0, 2 * CELLS_IN_BATCH + 1), max_size=3))
def test_batches_hold_every_passage_and_row_once(pages, lengths):
    tables = [
        ReadTable("", None, "", [Column("n", "number")], [[n] for n in range(length)])
        for length in lengths
    ]
    parts = [Part(f"Page {page}.", page) for page in range(pages)]
    batches = list(pack(Reading(parts=parts, tables=tables)).batches())

    excerpts = [(position, each.page) for batch in batches for position, each in batch.excerpts]
    assert excerpts == [(page, page) for page in range(pages)]
    stored = sorted(
        (rows.table, position, row)
        for batch in batches
        for rows in batch.rows
        for position, row in enumerate(json.loads(rows.json), rows.start)
    )
    assert stored == [(t, n, [n]) for t, length in enumerate(lengths) for n in range(length)]
