"""The reviewed documents that a split learns from."""

from itertools import zip_longest

from sqlalchemy import Connection

from assay.pipeline.split.task import KnownDocument
from assay.store import members
from assay.workflow.bundles.offer import Offer

_MOST_CONFIRMED = 400
_MOST_EXAMPLES = 100
"""Both are for all of a bundle's contracts together, so that a split costs the same however many it has."""
_LONGEST_BYTES = 200_000


def known_documents(connection: Connection, tenant: str, offer: Offer) -> list[KnownDocument]:
    """First those whose cut or type a reviewer settled, and then those whose record one accepted.

    A split uses only the first so many, so the types take turns, each with its newest first.
    """
    types = [*offer.contracts, None]
    known = []
    for texts_of, most in (
        (members.confirmed_texts, _MOST_CONFIRMED),
        (members.example_texts, _MOST_EXAMPLES),
    ):
        by_type = [
            texts_of(connection, tenant, offer.type_of(contract), most // len(types), _LONGEST_BYTES)
            for contract in types
        ]
        for turn in zip_longest(*by_type):
            for contract, text in zip(types, turn, strict=True):
                if text is not None:
                    known.append(KnownDocument(pages=tuple(text.split("\f")), contract=contract))
    return known
