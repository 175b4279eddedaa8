"""What Postgres does for the table of notes, beyond what it does for every tenant table."""

from typing import Any

from memory.notebooks.scope import CITIZEN_SETTING, PROJECT_SETTING
from projects.policies import DatabaseRule

PARTITIONS = 16


class PartitionedByProject(DatabaseRule):
    """Django cannot create a partitioned table, so this swaps its new, empty one for one.

    List it first. A query that names a partition meets only that partition's policies, and with
    row security on and no policy at all, it sees and writes nothing.
    """

    def create_sql(self, model: Any, schema_editor: Any) -> Any:
        partitions = "".join(
            f"CREATE TABLE %(table)s_{number} PARTITION OF %(table)s "
            f"FOR VALUES WITH (MODULUS {PARTITIONS}, REMAINDER {number}); "
            f"ALTER TABLE %(table)s_{number} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY; "
            for number in range(PARTITIONS)
        )
        return self._statement(
            "ALTER TABLE %(table)s RENAME TO %(table)s_plain; "
            "CREATE TABLE %(table)s (LIKE %(table)s_plain INCLUDING ALL EXCLUDING INDEXES) "
            "PARTITION BY HASH (project_id); "
            f"DROP TABLE %(table)s_plain; {partitions}"
            "ALTER TABLE %(table)s ADD PRIMARY KEY (project_id, citizen_id, id)",
            model,
        )


class OpenNotebookOnly(DatabaseRule):
    """Restrictive, so it narrows the organisation's policy and can never widen it."""

    def create_sql(self, model: Any, schema_editor: Any) -> Any:
        return self._statement(
            "CREATE POLICY %(name)s ON %(table)s AS RESTRICTIVE USING ("
            f"project_id = NULLIF(current_setting('{PROJECT_SETTING}', true), '')::uuid AND "
            f"citizen_id = NULLIF(current_setting('{CITIZEN_SETTING}', true), '')::uuid)",
            model,
        )

    def remove_sql(self, model: Any, schema_editor: Any) -> Any:
        return self._statement("DROP POLICY %(name)s ON %(table)s", model)


class DeletedWith(DatabaseRule):
    """A key from notes to a table that owns them. Django's cascade could not see them."""

    def __init__(self, *, name: str, column: str, owner: str) -> None:
        super().__init__(name=name)
        self.column, self.owner = column, owner

    def create_sql(self, model: Any, schema_editor: Any) -> Any:
        return self._statement(
            "CREATE UNIQUE INDEX IF NOT EXISTS %(owner)s_tenant_key "
            "ON %(owner)s (organisation_id, id); "
            "ALTER TABLE notebooks_note ADD CONSTRAINT %(name)s "
            "FOREIGN KEY (organisation_id, %(column)s) REFERENCES %(owner)s (organisation_id, id) "
            "ON DELETE CASCADE",
            model,
            owner=self.owner,
            column=self.column,
        )

    def remove_sql(self, model: Any, schema_editor: Any) -> Any:
        return self._statement("ALTER TABLE notebooks_note DROP CONSTRAINT %(name)s", model)

    def deconstruct(self) -> Any:
        path, args, kwargs = super().deconstruct()
        return path, args, {**kwargs, "column": self.column, "owner": self.owner}
