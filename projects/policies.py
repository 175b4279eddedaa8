"""Row-level security as model constraints, so that `makemigrations` writes it with the table."""

from typing import Any

from django.db.backends.ddl_references import Statement
from django.db.models import BaseConstraint

from projects.tenancy import SETTING

# Once a connection has used the setting, it reads as '' between transactions.
IN_SCOPE = f"organisation_id = NULLIF(current_setting('{SETTING}', true), '')::uuid"


def isolated(*parents: str) -> list[BaseConstraint]:
    """The constraints of a tenant table. `parents` are its keys to other tenant tables."""
    prefix = "%(app_label)s_%(class)s"
    return [
        RowSecurity(name=f"{prefix}_isolation"),
        *(SameOrganisation(name=f"{prefix}_{field}_tenant", field=field) for field in parents),
    ]


class DatabaseRule(BaseConstraint):
    """A constraint that needs statements of its own, and that only Postgres checks."""

    def constraint_sql(self, model: Any, schema_editor: Any) -> Any:
        schema_editor.deferred_sql.append(self.create_sql(model, schema_editor))

    def validate(self, *args: Any, **kwargs: Any) -> None:
        return

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DatabaseRule) and self.deconstruct() == other.deconstruct()

    def __hash__(self) -> int:
        return hash(self.name)

    def _statement(self, sql: str, model: Any, **parts: str) -> Statement:
        return Statement(sql, table=model._meta.db_table, name=self.name, **parts)


class RowSecurity(DatabaseRule):
    def create_sql(self, model: Any, schema_editor: Any) -> Any:
        return self._statement(
            "ALTER TABLE %(table)s ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY; "
            f"CREATE POLICY %(name)s ON %(table)s USING ({IN_SCOPE})",
            model,
        )

    def remove_sql(self, model: Any, schema_editor: Any) -> Any:
        return self._statement("DROP POLICY %(name)s ON %(table)s", model)


class SameOrganisation(DatabaseRule):
    """Foreign-key checks ignore policies, so a plain key could point into another organisation."""

    def __init__(self, *, name: str, field: str) -> None:
        super().__init__(name=name)
        self.field = field

    def create_sql(self, model: Any, schema_editor: Any) -> Any:
        key = model._meta.get_field(self.field)
        return self._statement(
            "CREATE UNIQUE INDEX IF NOT EXISTS %(parent)s_tenant_key "
            "ON %(parent)s (organisation_id, id); "
            "ALTER TABLE %(table)s ADD CONSTRAINT %(name)s "
            "FOREIGN KEY (organisation_id, %(column)s) REFERENCES %(parent)s (organisation_id, id) "
            "DEFERRABLE INITIALLY DEFERRED",
            model,
            parent=key.related_model._meta.db_table,
            column=key.column,
        )

    def remove_sql(self, model: Any, schema_editor: Any) -> Any:
        return self._statement("ALTER TABLE %(table)s DROP CONSTRAINT %(name)s", model)

    def deconstruct(self) -> Any:
        path, args, kwargs = super().deconstruct()
        return path, args, {**kwargs, "field": self.field}
