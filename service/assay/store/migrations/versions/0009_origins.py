"""Where an extraction's document came from: the bundle that it was cut from, and its earlier copy."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("extractions", sa.Column("bundle_id", sa.Text()))
    op.add_column("extractions", sa.Column("first_page", sa.Integer()))
    op.add_column("extractions", sa.Column("last_page", sa.Integer()))
    op.add_column("extractions", sa.Column("duplicate_of", sa.Text()))
