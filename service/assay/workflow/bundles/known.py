"""The reviewed documents that a split learns from."""

from sqlalchemy import Connection

from assay.pipeline.split.task import KnownDocument
from assay.store import members
from assay.workflow.bundles.offer import Offer

_MOST_CONFIRMED = 400
_MOST_EXAMPLES = 100
"""Both are for all of a bundle's contracts together, so that a split costs the same however many it has."""
_LONGEST_BYTES = 200_000


def known_documents(connection: Connection, tenant: str, offer: Offer) -> list[KnownDocument]:
    """First those whose cut or type a reviewer settled, and then those whose record one accepted."""
    types = [*offer.contracts, None]
    known = []
    for texts_of, most in (
        (members.confirmed_texts, _MOST_CONFIRMED),
        (members.example_texts, _MOST_EXAMPLES),
    ):
        for contract in types:
            for text in texts_of(
                connection, tenant, offer.type_of(contract), most // len(types), _LONGEST_BYTES
            ):
                known.append(KnownDocument(pages=tuple(text.split("\f")), contract=contract))
    return known
