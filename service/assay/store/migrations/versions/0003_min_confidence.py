"""The least confidence that a policy accepts without an error bound."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("policies", sa.Column("min_confidence", sa.Double(), nullable=True))
