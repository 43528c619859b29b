"""Indexes that give a contract's extractions in the order in which they were decided."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    in_order = ["contract_name", "status", "decided_at", "id"]
    for name, columns, condition in (
        ("extractions_decided", ["tenant", *in_order], "decided_at IS NOT NULL"),
        (
            "extractions_decided_by_submitter",
            ["tenant", "submitted_by", *in_order],
            "decided_at IS NOT NULL AND submitted_by <> ''",
        ),
    ):
        where = sa.text(condition)
        op.create_index(name, "extractions", columns, sqlite_where=where, postgresql_where=where)
