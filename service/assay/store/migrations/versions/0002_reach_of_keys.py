"""What a key reaches, who submitted each extraction, and its blame for engine failures.

Columns are only added. SQLite changes or drops one by rebuilding its table, and dropping the old table would
delete, by cascade, every document, result and session. Replicas of the last release also go on serving
until they are replaced, and they read `keys.role` as one role.
"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("keys", sa.Column("more_roles", sa.Text(), nullable=False, server_default="[]"))
    op.add_column("keys", sa.Column("contracts", sa.Text(), nullable=True))
    op.add_column("keys", sa.Column("submits_as", sa.Text(), nullable=True))
    # Until now `submit` included reading all of the tenant's extractions, which is the new role `read`.
    op.execute("""UPDATE keys SET more_roles = '["read"]' WHERE role = 'submit'""")

    op.add_column("extractions", sa.Column("submitted_by", sa.Text(), nullable=False, server_default=""))
    op.add_column("extractions", sa.Column("engine_blame", sa.Integer(), nullable=False, server_default="0"))
    for name, columns in {
        "extractions_by_submitter": [],
        "extractions_by_submitter_and_status": ["status"],
        "extractions_by_submitter_and_contract": ["contract_name"],
        "extractions_by_submitter_status_and_contract": ["status", "contract_name"],
    }.items():
        _index(name, ["tenant", "submitted_by", *columns, "id"], "submitted_by <> ''")
    _index("extractions_inline", ["tenant", "contract_digest", "submitted_by"], "contract_version IS NULL")

    op.drop_index("extractions_by_idempotency", table_name="extractions")
    _index(
        "extractions_by_idempotency",
        ["tenant", "idempotency_digest", "submitted_by", "contract_name"],
        "idempotency_digest IS NOT NULL",
        unique=True,
    )


def _index(name: str, columns: list[str], condition: str, *, unique: bool = False) -> None:
    where = sa.text(condition)
    op.create_index(name, "extractions", columns, unique=unique, sqlite_where=where, postgresql_where=where)
