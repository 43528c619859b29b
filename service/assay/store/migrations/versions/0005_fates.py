"""What became of each record that was read under an error bound."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "fates",
        sa.Column("snapshot_id", sa.Text(), nullable=False),
        sa.Column("extraction_id", sa.Text(), nullable=False),
        sa.Column("fate", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["snapshot_id"], ["snapshots.id"], name=op.f("fates_snapshot_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("snapshot_id", "extraction_id", name=op.f("fates_pkey")),
    )
    op.create_index("fates_by_extraction", "fates", ["extraction_id"])
    op.create_index("fates_by_fate", "fates", ["snapshot_id", "fate", "extraction_id"])
