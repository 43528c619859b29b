"""The embedding of each example, which the classifier of choices learns from."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "example_meanings",
        sa.Column("serial", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("meaning", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["serial"], ["examples.serial"], name="example_meanings_serial_fkey", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("serial", name="example_meanings_pkey"),
    )
