"""What tells that a file, or a record, has come before."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("extractions", sa.Column("tenant_duplicate_of", sa.Text()))
    op.add_column("extractions", sa.Column("file_digest", sa.Text()))
    op.add_column("extractions", sa.Column("first_reading", sa.Text()))
    op.add_column("extractions", sa.Column("rejected_as_duplicate", sa.Boolean()))
    for name, columns, condition in (
        ("extractions_by_file", ["file_digest", "id"], "file_digest IS NOT NULL"),
        (
            "extractions_by_file_and_submitter",
            ["file_digest", "submitted_by", "id"],
            "file_digest IS NOT NULL AND submitted_by <> ''",
        ),
    ):
        where = sa.text(condition)
        op.create_index(name, "extractions", columns, sqlite_where=where, postgresql_where=where)
    op.create_table(
        "identities",
        sa.Column("extraction_id", sa.Text(), nullable=False),
        sa.Column("read_as", sa.Text(), nullable=False),
        sa.Column("decided_at", sa.Double(), nullable=False),
        sa.Column("by_values", sa.Text()),
        sa.Column("by_file", sa.Text()),
        sa.Column("paths", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["extraction_id"], ["extractions.id"], name="identities_extraction_id_fkey", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("extraction_id", "read_as", name="identities_pkey"),
    )
    op.create_index("identities_by_values", "identities", ["by_values"])
    op.create_index("identities_by_file", "identities", ["by_file"])
    op.create_table(
        "identity_progress",
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("read_as", sa.Text(), nullable=False),
        sa.Column("up_to", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("tenant", "name", "read_as", name="identity_progress_pkey"),
    )
