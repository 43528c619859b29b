"""An index that tells when each version of a contract last accepted a record."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    columns, where = (
        ["tenant", "contract_name", "contract_digest", "decided_at"],
        sa.text("status = 'accepted'"),
    )
    op.create_index(
        "extractions_accepted", "extractions", columns, sqlite_where=where, postgresql_where=where
    )
