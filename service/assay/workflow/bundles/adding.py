"""Making an extraction of one of a bundle's documents."""

from dataclasses import dataclass, field

from sqlalchemy import Connection

from assay.jsonvalues import JsonObject
from assay.pipeline.split.task import Unsure
from assay.store import members
from assay.store.bundles import BundleRow, StoredContract
from assay.store.columns import new_id
from assay.store.queue import Lane
from assay.workflow.queue.storing import Content, store_extraction
from assay.workflow.views import Extraction


@dataclass(frozen=True, kw_only=True)
class Inheritance:
    """What the caller sent with the bundle, which each of its extractions gets."""

    inputs: JsonObject
    metadata: JsonObject
    webhook: str | None


@dataclass(frozen=True, kw_only=True)
class NewMember:
    enclosure: int
    pages: range
    """Of the bundle. It is empty for a file that has none."""
    content: Content
    contract: StoredContract
    inherited: Inheritance
    inputs: JsonObject = field(default_factory=dict)
    """Those of the bundle's that its contract takes."""
    is_recognised: bool = True
    unsure_of: frozenset[Unsure] = frozenset()
    rerun_of: str | None = None


def add_member(
    connection: Connection, bundle: BundleRow, new: NewMember, lane: Lane, delay: float
) -> Extraction:
    contract = new.contract
    columns = {
        "id": new_id(),
        "contract_name": contract["name"],
        "contract_version": contract["version"],
        "contract_digest": contract["digest"],
        "submitted_by": bundle.submitted_by,
        "rerun_of": new.rerun_of,
        "bundle_id": bundle.id,
        "first_page": new.pages[0] if new.pages else None,
        "last_page": new.pages[-1] if new.pages else None,
    }
    sent = vars(new.inherited) | {"inputs": new.inputs}
    extraction = store_extraction(connection, bundle.tenant, columns, sent, new.content, lane, delay)
    assert extraction is not None  # It has no idempotency key that another could have taken.
    members.add(
        connection,
        extraction.id,
        bundle_id=bundle.id,
        tenant=bundle.tenant,
        enclosure=new.enclosure,
        is_recognised=new.is_recognised,
        unsure_of=sorted(new.unsure_of),
        inputs=new.inherited.inputs,
    )
    return extraction
