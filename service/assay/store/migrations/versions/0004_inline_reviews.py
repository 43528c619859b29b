"""Reviews of inline contracts become labels and examples, as those of stored contracts always were."""

from collections import Counter
from hashlib import sha256

import sqlalchemy as sa
from alembic import op

from assay.learning.likeness import sketch

revision = "0004"
down_revision = "0003"

_LONGEST_EXAMPLE = 20_000
_ENOUGH_TO_CALIBRATE = 50

_REVIEWED = sa.text("""
    SELECT id, tenant, contract_digest, status FROM extractions
    WHERE contract_name = 'inline' AND decided_by = 'reviewer' AND expired_at IS NULL ORDER BY id
""")
# If it has been erased meanwhile, by a replica that is still serving, there is no row.
_TEXT = sa.text("SELECT text FROM submissions WHERE extraction_id = :id")
_ADD_LABEL = sa.text("""
    INSERT INTO labels (extraction_id, tenant, name, way, text_digest)
    VALUES (:id, :tenant, :name, 'chosen', :digest)
""")
_ADD_EXAMPLE = sa.text(
    "INSERT INTO examples (extraction_id, tenant, name) VALUES (:id, :tenant, :name) RETURNING serial"
)
_ADD_WORD = sa.text("INSERT INTO example_words (word, serial) VALUES (:word, :serial)")
_WANT = sa.text("INSERT INTO calibrations (tenant, name, due_at) VALUES (:tenant, :name, 0)")


def upgrade() -> None:
    connection, reviews = op.get_bind(), Counter[tuple[str, str]]()
    for id_, tenant, contract_digest, status in connection.execute(_REVIEWED).all():
        if not (content := connection.scalar(_TEXT, {"id": id_})):
            continue
        text, name = bytes(content).decode(), f"inline@{contract_digest}"
        row = {"id": id_, "tenant": tenant, "name": name}
        digest = sha256("".join(text.casefold().split()).encode()).hexdigest()
        connection.execute(_ADD_LABEL, row | {"digest": digest})
        reviews[tenant, name] += 1
        if status == "accepted" and len(text) <= _LONGEST_EXAMPLE and (words := sketch(text, tenant, name)):
            serial = connection.scalar(_ADD_EXAMPLE, row)
            connection.execute(_ADD_WORD, [{"word": word, "serial": serial} for word in words])
    for (tenant, name), count in reviews.items():
        if count >= _ENOUGH_TO_CALIBRATE:
            connection.execute(_WANT, {"tenant": tenant, "name": name})
