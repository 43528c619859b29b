"""The name that each document was sent under."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "file_names",
        sa.Column("extraction_id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["extraction_id"], ["extractions.id"], name="file_names_extraction_id_fkey", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("extraction_id", name="file_names_pkey"),
    )
