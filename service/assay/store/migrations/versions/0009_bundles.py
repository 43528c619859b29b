"""Bundles with their members, and the column in which an extraction names its earlier copy."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("extractions", sa.Column("bundle_id", sa.Text()))
    op.add_column("extractions", sa.Column("first_page", sa.Integer()))
    op.add_column("extractions", sa.Column("last_page", sa.Integer()))
    op.add_column("extractions", sa.Column("duplicate_of", sa.Text()))
    _partial_index("extractions_by_bundle", "extractions", ["bundle_id"], "bundle_id IS NOT NULL")
    op.create_table(
        "bundles",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("submitted_by", sa.Text(), nullable=False),
        sa.Column("contracts", sa.Text(), nullable=False),
        sa.Column("idempotency_digest", sa.Text()),
        sa.Column("request_digest", sa.Text()),
        sa.Column("sent_digest", sa.Text(), nullable=False),
        sa.Column("rerun_of", sa.Text()),
        sa.Column("lane", sa.SmallInteger(), nullable=False),
        sa.Column("lease", sa.Text()),
        sa.Column("due_at", sa.Double(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("split_at", sa.Double()),
        sa.PrimaryKeyConstraint("id", name="bundles_pkey"),
    )
    op.create_index("bundles_by_sent", "bundles", ["sent_digest"])
    _partial_index("bundles_waiting", "bundles", ["tenant", "lane", "id"], "split_at IS NULL")
    _partial_index(
        "bundles_by_idempotency",
        "bundles",
        ["tenant", "idempotency_digest", "submitted_by"],
        "idempotency_digest IS NOT NULL",
        unique=True,
    )
    op.create_table(
        "bundle_files",
        sa.Column("bundle_id", sa.Text(), nullable=False),
        sa.Column("metadata", sa.Text(), nullable=False),
        sa.Column("webhook", sa.Text()),
        sa.Column("inputs", sa.Text(), nullable=False),
        sa.Column("name", sa.Text()),
        sa.Column("charset", sa.Text()),
        sa.Column("is_text", sa.Boolean(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        _owned_by("bundles", "bundle_files", "bundle_id"),
        sa.PrimaryKeyConstraint("bundle_id", name="bundle_files_pkey"),
    )
    op.create_table(
        "members",
        sa.Column("extraction_id", sa.Text(), nullable=False),
        sa.Column("bundle_id", sa.Text(), nullable=False),
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("enclosure", sa.Integer(), nullable=False),
        sa.Column("is_recognised", sa.Boolean(), nullable=False),
        sa.Column("unsure_of", sa.Text(), nullable=False),
        sa.Column("held_from", sa.Text()),
        sa.Column("confirmed_by", sa.Text()),
        sa.Column("teaches", sa.Text()),
        sa.Column("inputs", sa.Text(), nullable=False),
        _owned_by("extractions", "members", "extraction_id"),
        _owned_by("bundles", "members", "bundle_id"),
        sa.PrimaryKeyConstraint("extraction_id", name="members_pkey"),
    )
    op.create_index("members_by_bundle", "members", ["bundle_id"])
    _partial_index(
        "members_teaching", "members", ["tenant", "teaches", "extraction_id"], "teaches IS NOT NULL"
    )


def _owned_by(owner: str, table: str, column: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        [column], [f"{owner}.id"], name=f"{table}_{column}_fkey", ondelete="CASCADE"
    )


def _partial_index(name: str, table: str, columns: list[str], where: str, *, unique: bool = False) -> None:
    op.create_index(
        name, table, columns, unique=unique, sqlite_where=sa.text(where), postgresql_where=sa.text(where)
    )
