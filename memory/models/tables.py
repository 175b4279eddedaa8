from typing import Any

from django.db import connection, models
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast

from memory.models.documents import Document, place
from projects.models import TenantModel
from projects.policies import isolated

_SQL_TYPES: dict[str, "models.Field[Any, Any]"] = {
    "text": models.TextField(),
    "number": models.DecimalField(
        max_digits=400, decimal_places=20
    ),  # holds any float's whole part
    "date": models.DateTimeField(),
    "boolean": models.BooleanField(),
}
_INSERT_ROWS = """
    INSERT INTO memory_row (organisation_id, table_id, position, cells)
    SELECT %s, %s, %s + number - 1, cells
    FROM jsonb_array_elements(%s::jsonb) WITH ORDINALITY AS given (cells, number)
"""


class TableQuerySet(models.QuerySet["Table"]):
    def ready(self) -> "TableQuerySet":
        """Those that have all their rows."""
        return self.filter(document__status=Document.Status.READY).select_related("document")


class Table(TenantModel):
    document = models.ForeignKey(Document, models.CASCADE, related_name="tables")
    position = models.PositiveIntegerField()
    name = models.TextField(blank=True)
    page = models.PositiveIntegerField(null=True)
    sheet = models.CharField(blank=True)
    columns = models.JSONField()  # the name, type and unit of each
    row_count = models.PositiveIntegerField()

    objects = TableQuerySet.as_manager()

    class Meta:
        constraints = isolated("document")

    def __str__(self) -> str:
        return self.name or f"Table {self.position + 1}"

    @property
    def place(self) -> str:
        return place(self.document.name, self.page, self.sheet)

    def insert(self, start: int, rows: str) -> None:
        """`rows` is a JSON array of arrays, so no Python object is made for any of them."""
        with connection.cursor() as cursor:
            cursor.execute(_INSERT_ROWS, [self.organisation_id, self.id, start, rows])

    def typed_rows(self) -> "models.QuerySet[Row]":
        """The rows with their cells as SQL values `c0`, `c1`, ..., to filter, group and add up."""
        cells = {
            f"c{index}": Cast(KeyTextTransform(str(index), "cells"), _SQL_TYPES[column["type"]])
            for index, column in enumerate(self.columns)
        }
        return self.rows.annotate(**cells).order_by("position")


class Row(TenantModel):
    id = models.BigAutoField(primary_key=True)  # type: ignore[assignment]
    table = models.ForeignKey(Table, models.CASCADE, related_name="rows", db_index=False)
    position = models.PositiveIntegerField()
    cells = models.JSONField()  # one for each column: dates in ISO 8601, and null if it is empty

    class Meta:
        constraints = (
            *isolated("table"),
            models.UniqueConstraint(fields=["table", "position"], name="row_once"),
        )
