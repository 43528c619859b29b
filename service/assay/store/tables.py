"""The tables. A change here needs a new migration; a test holds the two equal."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    text,
)
from sqlalchemy.sql.schema import SchemaItem

from assay.store.columns import NOW, AnyText, ExactJson, Moment

schema = MetaData(
    naming_convention={
        "pk": "%(table_name)s_pkey",
        "fk": "%(table_name)s_%(column_0_name)s_fkey",
        "uq": "%(table_name)s_%(column_0_name)s_key",
    }
)

# A partial index serves only a query that spells out its condition; a bound parameter won't do.
IS_QUEUED = text("status = 'queued'")
IS_RUNNING = text("status = 'running'")
IN_REVIEW = text("status = 'needs_review'")
IS_ACCEPTED = text("status = 'accepted'")
IS_REVIEWED = text("decided_by = 'reviewer'")
IS_DECIDED = text("decided_at IS NOT NULL")
MAY_EXPIRE = text("decided_at IS NOT NULL AND expired_at IS NULL")
HAS_SUBMITTER = text("submitted_by <> ''")
IS_INLINE = text("contract_version IS NULL")
HOOK_OUTLIVES_TEXT = text("text IS NULL AND webhook IS NOT NULL")


def partial_index(name: str, *columns: str, where: object, unique: bool = False) -> Index:
    return Index(name, *columns, unique=unique, sqlite_where=where, postgresql_where=where)


def _submitter_index(name: str, *filters: str) -> Index:
    """For the lists of a key that reaches only what it submitted."""
    return partial_index(name, "tenant", "submitted_by", *filters, "id", where=HAS_SUBMITTER)


def _created_at() -> SchemaItem:
    return Column("created_at", Moment, nullable=False, default=NOW)


def _extraction_id(*, primary_key: bool = True) -> SchemaItem:
    owner = ForeignKey("extractions.id", ondelete="CASCADE")
    return Column("extraction_id", Text, owner, nullable=False, primary_key=primary_key)


tenants = Table(
    "tenants",
    schema,
    Column("name", Text, primary_key=True),
    Column("cache_salt", Text, nullable=False),
    Column("webhook_secret", Text, nullable=False),
)

keys = Table(
    "keys",
    schema,
    Column("id", Text, primary_key=True),
    Column("digest", Text, nullable=False, unique=True),
    Column("tenant", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("name", Text),
    _created_at(),
    Column("revoked_at", Moment),
    Column("more_roles", ExactJson, nullable=False, server_default="[]"),  # Those that it has beside `role`.
    Column("contracts", ExactJson),  # The names that it is limited to. Null is no limit.
    Column("submits_as", Text),  # If it replaces a key: the id that the first of the line had.
)

# A browser that has signed in. Its cookie is not the key, so signing out ends it.
sessions = Table(
    "sessions",
    schema,
    Column("digest", Text, primary_key=True),
    Column("key_id", Text, ForeignKey("keys.id", ondelete="CASCADE"), nullable=False),
    Column("ends_at", Moment, nullable=False),
)

# Every contract that was stored or used, inline and bundled ones too. An extraction finds its contract
# here by digest, so that neither an upgrade nor a new use of the name changes queued work.
contracts = Table(
    "contracts",
    schema,
    Column("tenant", Text, primary_key=True),
    Column("digest", Text, primary_key=True),
    Column("written", ExactJson, nullable=False),
)

versions = Table(
    "versions",
    schema,
    Column("tenant", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("digest", Text, nullable=False),
    _created_at(),
)

policies = Table(
    "policies",
    schema,
    Column("tenant", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("live_version", Integer),  # Null while the name means a bundled contract.
    Column("retention_days", Double),
    Column("redact_paths", ExactJson, nullable=False, default=[]),
    Column("canary", ExactJson),
    Column("max_error", Double),
    Column("counted_paths", ExactJson, nullable=False, default=[]),
    Column("audit_rate", Double),
    Column("min_confidence", Double),  # Null for the default.
)

# This table is also the queue, so its rows are small: text is in the tables below it.
extractions = Table(
    "extractions",
    schema,
    Column("id", Text, primary_key=True),
    Column("tenant", Text, nullable=False),
    Column("contract_name", Text, nullable=False),
    Column("contract_version", Integer),
    Column("contract_digest", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("decided_by", Text),
    Column("idempotency_digest", Text),
    Column("request_digest", Text),
    Column("rerun_of", Text),  # No foreign key: the earlier extraction may be erased.
    Column("lane", SmallInteger, nullable=False),
    Column("turn", BigInteger, nullable=False),
    Column("lease", Text),  # The token that the holder shows with each write.
    Column("due_at", Moment, nullable=False),  # Queued: the earliest claim. Running: the lease's end.
    Column("claims", Integer, nullable=False, default=0),
    Column("crashes", Integer, nullable=False, default=0),  # Leases that ran out.
    Column("errors", Integer, nullable=False, default=0),  # Runs that raised something unexpected.
    _created_at(),
    Column("decided_at", Moment),
    Column("expired_at", Moment),
    Column("claim_holder", Text),  # A reviewer's lease: the key, and the browser if there is one.
    Column("claimed_by", Text),  # The name that other reviewers see.
    Column("claim_ends_at", Moment),
    # The submitting key's `submits_as`, or else its id. Empty if no key is known.
    Column("submitted_by", Text, nullable=False, server_default=""),
    # How far the engine's failures point to this document, in percent. See workflow/queue/blame.py.
    Column("engine_blame", Integer, nullable=False, server_default="0"),
    Column("bundle_id", Text),  # No foreign key, which SQLite could add only by copying the table.
    Column("first_page", Integer),  # Of its bundle. Null for a file that has no pages.
    Column("last_page", Integer),
    # The earlier copy, among those that its submitter may know of, and among all. Either may be erased.
    Column("duplicate_of", Text),
    Column("tenant_duplicate_of", Text),
    Column("file_digest", Text),  # See store/copies.py. Null once expired.
    Column("first_reading", Text),  # Of a rerun: the extraction that its chain of reruns began with.
    Column("rejected_as_duplicate", Boolean),  # True or null. Such a rejection says nothing of the reading.
    Index("extractions_by_tenant", "tenant", "id"),
    Index("extractions_by_status", "tenant", "status", "id"),
    Index("extractions_by_contract", "tenant", "contract_name", "id"),
    Index("extractions_by_status_and_contract", "tenant", "status", "contract_name", "id"),
    Index("extractions_by_version", "tenant", "contract_name", "contract_version", "id"),
    _submitter_index("extractions_by_submitter"),
    _submitter_index("extractions_by_submitter_and_status", "status"),
    _submitter_index("extractions_by_submitter_and_contract", "contract_name"),
    _submitter_index("extractions_by_submitter_status_and_contract", "status", "contract_name"),
    partial_index("extractions_inline", "tenant", "contract_digest", "submitted_by", where=IS_INLINE),
    # Keys that can't see each other's extractions may each use the same idempotency key.
    partial_index(
        "extractions_by_idempotency",
        "tenant",
        "idempotency_digest",
        "submitted_by",
        "contract_name",
        where=text("idempotency_digest IS NOT NULL"),
        unique=True,
    ),
    partial_index("extractions_by_file", "file_digest", "id", where=text("file_digest IS NOT NULL")),
    partial_index(
        "extractions_by_file_and_submitter",
        "file_digest",
        "submitted_by",
        "id",
        where=text("file_digest IS NOT NULL AND submitted_by <> ''"),
    ),
    partial_index("extractions_by_bundle", "bundle_id", where=text("bundle_id IS NOT NULL")),
    partial_index("extractions_queued", "lane", "turn", where=IS_QUEUED),
    partial_index("extractions_queued_by_tenant", "tenant", "lane", "turn", where=IS_QUEUED),
    partial_index("extractions_running", "due_at", where=IS_RUNNING),
    partial_index("extractions_expiring", "tenant", "contract_name", "created_at", where=MAY_EXPIRE),
    partial_index("extractions_in_review", "tenant", "contract_name", "id", where=IN_REVIEW),
    partial_index("extractions_reviewed", "tenant", "contract_name", "id", where=IS_REVIEWED),
    partial_index(
        "extractions_accepted", "tenant", "contract_name", "contract_digest", "decided_at", where=IS_ACCEPTED
    ),
    partial_index(
        "extractions_decided", "tenant", "contract_name", "status", "decided_at", "id", where=IS_DECIDED
    ),
    partial_index(
        "extractions_decided_by_submitter",
        *("tenant", "submitted_by", "contract_name", "status", "decided_at", "id"),
        where=text(f"{IS_DECIDED} AND {HAS_SUBMITTER}"),
    ),
)

# What the caller sent. The document is last, so that SQLite reads the other columns without it.
submissions = Table(
    "submissions",
    schema,
    _extraction_id(),
    Column("metadata", ExactJson, nullable=False),
    Column("webhook", Text),
    Column("inputs", ExactJson, nullable=False),
    Column("text", AnyText),  # Null once expired.
    partial_index("submissions_hooked", "extraction_id", where=HOOK_OUTLIVES_TEXT),
)

# An upload as it was sent. It is last, so that SQLite reads the other columns without it.
files = Table(
    "files",
    schema,
    _extraction_id(),
    Column("charset", Text),
    Column("layout", LargeBinary),  # The document less its text, as MessagePack. Null until it is read.
    Column("content", LargeBinary, nullable=False),
)

# Not in `files`: short text has no row there, and SQLite would read through the content to reach the name.
file_names = Table("file_names", schema, _extraction_id(), Column("name", Text, nullable=False))

results = Table("results", schema, _extraction_id(), Column("result", ExactJson, nullable=False))

attempts = Table(
    "attempts",
    schema,
    _extraction_id(),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("attempt", ExactJson, nullable=False),
)

reviews = Table(
    "reviews",
    schema,
    Column("id", Text, primary_key=True),
    _extraction_id(primary_key=False),
    Column("decision", Text, nullable=False),
    Column("reviewer", Text, nullable=False),
    _created_at(),
    Column("note", AnyText),
    Column("data", ExactJson, nullable=False),
    Column("previous", ExactJson, nullable=False),  # The result that the reviewer was shown.
    Index("reviews_by_extraction", "extraction_id"),
)

# Why each extraction in the review queue is there. The queue is filtered and counted from these indexes.
reasons = Table(
    "reasons",
    schema,
    _extraction_id(),
    Column("reason", Text, primary_key=True),
    Column("tenant", Text, nullable=False),
    Column("contract_name", Text, nullable=False),
    Column("contract_version", Integer),
    Index("reasons_by_tenant", "tenant", "reason", "extraction_id"),
    Index("reasons_by_contract", "tenant", "contract_name", "reason", "extraction_id"),
)

skips = Table(
    "skips",
    schema,
    _extraction_id(),
    Column("holder", Text, primary_key=True),
    Column("until", Moment, nullable=False),
)

# The outbox: a webhook is written with the outcome that it tells of, and deleted once it has arrived.
deliveries = Table(
    "deliveries",
    schema,
    Column("id", Text, primary_key=True),
    _extraction_id(primary_key=False),
    Column("tries", Integer, nullable=False, default=0),
    Column("due_at", Moment, nullable=False, default=NOW),
    Column("event", ExactJson, nullable=False),
    Index("deliveries_by_extraction", "extraction_id"),
    Index("deliveries_due", "due_at"),
)

promotions = Table(
    "promotions",
    schema,
    Column("id", Text, primary_key=True),
    Column("tenant", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("number", Integer, nullable=False),  # The order within a name, whatever replicas' clocks say.
    Column("from_version", Integer, nullable=False),
    Column("from_digest", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("digest", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("asked_by", Text, nullable=False),
    Column("reason", AnyText),
    Column("detail", AnyText, nullable=False),
    Column("max_records", Integer, nullable=False),
    Column("pairs", ExactJson),  # The replay so far, by extraction, so that another process can go on.
    Column("replay", ExactJson),
    Column("lease", Text),
    Column("due_at", Moment, nullable=False, default=NOW),  # The earliest claim, or the lease's end.
    _created_at(),
    Column("decided_at", Moment),
    Index("promotions_by_name", "tenant", "name", "number", unique=True),
    Index("promotions_by_status", "status", "due_at"),
)

# The reviewed records that may be shown as examples. A serial is never reused, so one marks a point in time.
examples = Table(
    "examples",
    schema,
    Column("serial", Integer, primary_key=True),
    Column(
        "extraction_id", Text, ForeignKey("extractions.id", ondelete="CASCADE"), nullable=False, unique=True
    ),
    Column("tenant", Text, nullable=False),
    Column("name", Text, nullable=False),
    Index("examples_by_name", "tenant", "name", "serial"),
    sqlite_autoincrement=True,
)

example_words = Table(
    "example_words",
    schema,
    Column("word", BigInteger, primary_key=True, autoincrement=False),
    Column("serial", Integer, ForeignKey("examples.serial", ondelete="CASCADE"), primary_key=True),
    Index("example_words_by_serial", "serial"),
    sqlite_with_rowid=False,
)

labels = Table(
    "labels",
    schema,
    _extraction_id(),
    Column("tenant", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("way", Text, nullable=False),
    Column("text_digest", Text, nullable=False),
    Column("snapshot_id", Text),  # The one whose bound was in force when it was drawn.
    Index("labels_by_name", "tenant", "name", "extraction_id"),
    Index("labels_by_text", "tenant", "name", "text_digest", "extraction_id"),
)

snapshots = Table(
    "snapshots",
    schema,
    Column("id", Text, primary_key=True),
    Column("tenant", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("frozen", Text, nullable=False),  # JSON, whose numbers are floats and not decimals.
    Column("threshold", Double),
    Column("progress", Text),  # JSON: what its labels showed at the last pass.
    Column("shown_after", Text),  # An id from the moment at which it came into force.
    Column("resume_after", Text),  # Once withdrawn: where the labels for the next snapshot begin.
    Column("reason", Text),
    _created_at(),
    Column("shown_at", Moment),
    Column("ended_at", Moment),
    Index("snapshots_by_name", "tenant", "name", "state"),
)


def _of_snapshot() -> list[Column[str]]:
    return [
        Column("snapshot_id", Text, ForeignKey("snapshots.id", ondelete="CASCADE"), primary_key=True),
        Column("extraction_id", Text, primary_key=True),
    ]


# The labels that test a snapshot, those that audit it, and the records read under its bound. They have no
# foreign key to the extraction, so that erasing a wrong record does not erase its count.
trials = Table(
    "trials",
    schema,
    *_of_snapshot(),
    Column("is_read", Boolean, nullable=False, default=False),
    Column("confidence", Double),
    Column("wrong", Boolean),  # Null once read: the label can't tell.
    Index("trials_by_extraction", "extraction_id"),
)

audits = Table(
    "audits",
    schema,
    *_of_snapshot(),
    Column("wrong", Boolean),
    _created_at(),
    Index("audits_by_extraction", "extraction_id"),
)

fates = Table(
    "fates",
    schema,
    *_of_snapshot(),
    Column("fate", Text, nullable=False),
    Index("fates_by_extraction", "extraction_id"),
    Index("fates_by_fate", "snapshot_id", "fate", "extraction_id"),
)

# When each name is next calibrated, and who is at it.
calibrations = Table(
    "calibrations",
    schema,
    Column("tenant", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("due_at", Moment, nullable=False, default=NOW),
    Column("lease", Text),
    Column("lease_ends_at", Moment),
    Index("calibrations_due", "due_at"),
)
