"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "calibrations",
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("due_at", sa.Double(), nullable=False),
        sa.Column("lease", sa.Text(), nullable=True),
        sa.Column("lease_ends_at", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("tenant", "name", name=op.f("calibrations_pkey")),
    )
    op.create_index("calibrations_due", "calibrations", ["due_at"])
    op.create_table(
        "contracts",
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("written", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("tenant", "digest", name=op.f("contracts_pkey")),
    )
    op.create_table(
        "extractions",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("contract_name", sa.Text(), nullable=False),
        sa.Column("contract_version", sa.Integer(), nullable=True),
        sa.Column("contract_digest", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("decided_by", sa.Text(), nullable=True),
        sa.Column("idempotency_digest", sa.Text(), nullable=True),
        sa.Column("request_digest", sa.Text(), nullable=True),
        sa.Column("rerun_of", sa.Text(), nullable=True),
        sa.Column("lane", sa.SmallInteger(), nullable=False),
        sa.Column("turn", sa.BigInteger(), nullable=False),
        sa.Column("lease", sa.Text(), nullable=True),
        sa.Column("due_at", sa.Double(), nullable=False),
        sa.Column("claims", sa.Integer(), nullable=False),
        sa.Column("crashes", sa.Integer(), nullable=False),
        sa.Column("errors", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("decided_at", sa.Double(), nullable=True),
        sa.Column("expired_at", sa.Double(), nullable=True),
        sa.Column("claim_holder", sa.Text(), nullable=True),
        sa.Column("claimed_by", sa.Text(), nullable=True),
        sa.Column("claim_ends_at", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("extractions_pkey")),
    )
    op.create_index("extractions_by_contract", "extractions", ["tenant", "contract_name", "id"])
    op.create_index(
        "extractions_by_status_and_contract", "extractions", ["tenant", "status", "contract_name", "id"]
    )
    op.create_index(
        "extractions_by_version", "extractions", ["tenant", "contract_name", "contract_version", "id"]
    )
    op.create_index(
        "extractions_by_idempotency",
        "extractions",
        ["tenant", "idempotency_digest"],
        unique=True,
        sqlite_where=sa.text("idempotency_digest IS NOT NULL"),
        postgresql_where=sa.text("idempotency_digest IS NOT NULL"),
    )
    op.create_index("extractions_by_status", "extractions", ["tenant", "status", "id"])
    op.create_index("extractions_by_tenant", "extractions", ["tenant", "id"])
    op.create_index(
        "extractions_expiring",
        "extractions",
        ["tenant", "contract_name", "created_at"],
        sqlite_where=sa.text("decided_at IS NOT NULL AND expired_at IS NULL"),
        postgresql_where=sa.text("decided_at IS NOT NULL AND expired_at IS NULL"),
    )
    op.create_index(
        "extractions_in_review",
        "extractions",
        ["tenant", "contract_name", "id"],
        sqlite_where=sa.text("status = 'needs_review'"),
        postgresql_where=sa.text("status = 'needs_review'"),
    )
    op.create_index(
        "extractions_queued",
        "extractions",
        ["lane", "turn"],
        sqlite_where=sa.text("status = 'queued'"),
        postgresql_where=sa.text("status = 'queued'"),
    )
    op.create_index(
        "extractions_queued_by_tenant",
        "extractions",
        ["tenant", "lane", "turn"],
        sqlite_where=sa.text("status = 'queued'"),
        postgresql_where=sa.text("status = 'queued'"),
    )
    op.create_index(
        "extractions_reviewed",
        "extractions",
        ["tenant", "contract_name", "id"],
        sqlite_where=sa.text("decided_by = 'reviewer'"),
        postgresql_where=sa.text("decided_by = 'reviewer'"),
    )
    op.create_index(
        "extractions_running",
        "extractions",
        ["due_at"],
        sqlite_where=sa.text("status = 'running'"),
        postgresql_where=sa.text("status = 'running'"),
    )
    op.create_table(
        "keys",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("revoked_at", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("keys_pkey")),
        sa.UniqueConstraint("digest", name=op.f("keys_digest_key")),
    )
    op.create_table(
        "policies",
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("live_version", sa.Integer(), nullable=True),
        sa.Column("retention_days", sa.Double(), nullable=True),
        sa.Column("redact_paths", sa.Text(), nullable=False),
        sa.Column("canary", sa.Text(), nullable=True),
        sa.Column("max_error", sa.Double(), nullable=True),
        sa.Column("counted_paths", sa.Text(), nullable=False),
        sa.Column("audit_rate", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("tenant", "name", name=op.f("policies_pkey")),
    )
    op.create_table(
        "promotions",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("from_version", sa.Integer(), nullable=False),
        sa.Column("from_digest", sa.Text(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("asked_by", sa.Text(), nullable=False),
        sa.Column("reason", sa.LargeBinary(), nullable=True),
        sa.Column("detail", sa.LargeBinary(), nullable=False),
        sa.Column("max_records", sa.Integer(), nullable=False),
        sa.Column("pairs", sa.Text(), nullable=True),
        sa.Column("replay", sa.Text(), nullable=True),
        sa.Column("lease", sa.Text(), nullable=True),
        sa.Column("due_at", sa.Double(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("decided_at", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("promotions_pkey")),
    )
    op.create_index("promotions_by_name", "promotions", ["tenant", "name", "number"], unique=True)
    op.create_index("promotions_by_status", "promotions", ["status", "due_at"])
    op.create_table(
        "snapshots",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("frozen", sa.Text(), nullable=False),
        sa.Column("threshold", sa.Double(), nullable=True),
        sa.Column("progress", sa.Text(), nullable=True),
        sa.Column("shown_after", sa.Text(), nullable=True),
        sa.Column("resume_after", sa.Text(), nullable=True),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("shown_at", sa.Double(), nullable=True),
        sa.Column("ended_at", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("snapshots_pkey")),
    )
    op.create_index("snapshots_by_name", "snapshots", ["tenant", "name", "state"])
    op.create_table(
        "tenants",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("cache_salt", sa.Text(), nullable=False),
        sa.Column("webhook_secret", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("tenants_pkey")),
    )
    op.create_table(
        "versions",
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("version", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("tenant", "name", "version", name=op.f("versions_pkey")),
    )
    op.create_table(
        "attempts",
        sa.Column("extraction_id", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("attempt", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["extraction_id"],
            ["extractions.id"],
            name=op.f("attempts_extraction_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("extraction_id", "number", name=op.f("attempts_pkey")),
    )
    op.create_table(
        "audits",
        sa.Column("snapshot_id", sa.Text(), nullable=False),
        sa.Column("extraction_id", sa.Text(), nullable=False),
        sa.Column("wrong", sa.Boolean(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["snapshot_id"], ["snapshots.id"], name=op.f("audits_snapshot_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("snapshot_id", "extraction_id", name=op.f("audits_pkey")),
    )
    op.create_index("audits_by_extraction", "audits", ["extraction_id"])
    op.create_table(
        "deliveries",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("extraction_id", sa.Text(), nullable=False),
        sa.Column("tries", sa.Integer(), nullable=False),
        sa.Column("due_at", sa.Double(), nullable=False),
        sa.Column("event", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["extraction_id"],
            ["extractions.id"],
            name=op.f("deliveries_extraction_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("deliveries_pkey")),
    )
    op.create_index("deliveries_by_extraction", "deliveries", ["extraction_id"])
    op.create_index("deliveries_due", "deliveries", ["due_at"])
    op.create_table(
        "examples",
        sa.Column("serial", sa.Integer(), nullable=False),
        sa.Column("extraction_id", sa.Text(), nullable=False),
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["extraction_id"],
            ["extractions.id"],
            name=op.f("examples_extraction_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("serial", name=op.f("examples_pkey")),
        sa.UniqueConstraint("extraction_id", name=op.f("examples_extraction_id_key")),
        sqlite_autoincrement=True,
    )
    op.create_index("examples_by_name", "examples", ["tenant", "name", "serial"])
    op.create_table(
        "files",
        sa.Column("extraction_id", sa.Text(), nullable=False),
        sa.Column("charset", sa.Text(), nullable=True),
        sa.Column("layout", sa.LargeBinary(), nullable=True),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["extraction_id"], ["extractions.id"], name=op.f("files_extraction_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("extraction_id", name=op.f("files_pkey")),
    )
    op.create_table(
        "labels",
        sa.Column("extraction_id", sa.Text(), nullable=False),
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("way", sa.Text(), nullable=False),
        sa.Column("text_digest", sa.Text(), nullable=False),
        sa.Column("snapshot_id", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["extraction_id"], ["extractions.id"], name=op.f("labels_extraction_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("extraction_id", name=op.f("labels_pkey")),
    )
    op.create_index("labels_by_name", "labels", ["tenant", "name", "extraction_id"])
    op.create_index("labels_by_text", "labels", ["tenant", "name", "text_digest", "extraction_id"])
    op.create_table(
        "reasons",
        sa.Column("extraction_id", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("contract_name", sa.Text(), nullable=False),
        sa.Column("contract_version", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["extraction_id"], ["extractions.id"], name=op.f("reasons_extraction_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("extraction_id", "reason", name=op.f("reasons_pkey")),
    )
    op.create_index("reasons_by_contract", "reasons", ["tenant", "contract_name", "reason", "extraction_id"])
    op.create_index("reasons_by_tenant", "reasons", ["tenant", "reason", "extraction_id"])
    op.create_table(
        "results",
        sa.Column("extraction_id", sa.Text(), nullable=False),
        sa.Column("result", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["extraction_id"], ["extractions.id"], name=op.f("results_extraction_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("extraction_id", name=op.f("results_pkey")),
    )
    op.create_table(
        "reviews",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("extraction_id", sa.Text(), nullable=False),
        sa.Column("decision", sa.Text(), nullable=False),
        sa.Column("reviewer", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("note", sa.LargeBinary(), nullable=True),
        sa.Column("data", sa.Text(), nullable=False),
        sa.Column("previous", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["extraction_id"], ["extractions.id"], name=op.f("reviews_extraction_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("reviews_pkey")),
    )
    op.create_index("reviews_by_extraction", "reviews", ["extraction_id"])
    op.create_table(
        "sessions",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("key_id", sa.Text(), nullable=False),
        sa.Column("ends_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["key_id"], ["keys.id"], name=op.f("sessions_key_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("digest", name=op.f("sessions_pkey")),
    )
    op.create_table(
        "skips",
        sa.Column("extraction_id", sa.Text(), nullable=False),
        sa.Column("holder", sa.Text(), nullable=False),
        sa.Column("until", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["extraction_id"], ["extractions.id"], name=op.f("skips_extraction_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("extraction_id", "holder", name=op.f("skips_pkey")),
    )
    op.create_table(
        "submissions",
        sa.Column("extraction_id", sa.Text(), nullable=False),
        sa.Column("metadata", sa.Text(), nullable=False),
        sa.Column("webhook", sa.Text(), nullable=True),
        sa.Column("inputs", sa.Text(), nullable=False),
        sa.Column("text", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(
            ["extraction_id"],
            ["extractions.id"],
            name=op.f("submissions_extraction_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("extraction_id", name=op.f("submissions_pkey")),
    )
    op.create_index(
        "submissions_hooked",
        "submissions",
        ["extraction_id"],
        sqlite_where=sa.text("text IS NULL AND webhook IS NOT NULL"),
        postgresql_where=sa.text("text IS NULL AND webhook IS NOT NULL"),
    )
    op.create_table(
        "trials",
        sa.Column("snapshot_id", sa.Text(), nullable=False),
        sa.Column("extraction_id", sa.Text(), nullable=False),
        sa.Column("is_read", sa.Boolean(), nullable=False),
        sa.Column("confidence", sa.Double(), nullable=True),
        sa.Column("wrong", sa.Boolean(), nullable=True),
        sa.ForeignKeyConstraint(
            ["snapshot_id"], ["snapshots.id"], name=op.f("trials_snapshot_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("snapshot_id", "extraction_id", name=op.f("trials_pkey")),
    )
    op.create_index("trials_by_extraction", "trials", ["extraction_id"])
    op.create_table(
        "example_words",
        sa.Column("word", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("serial", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["serial"], ["examples.serial"], name=op.f("example_words_serial_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("word", "serial", name=op.f("example_words_pkey")),
        sqlite_with_rowid=False,
    )
    op.create_index("example_words_by_serial", "example_words", ["serial"])
