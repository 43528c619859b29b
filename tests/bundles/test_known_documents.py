"""Which reviewed documents a split is given."""

from assay.contracts.contract import build_contract
from assay.documents.document import Document
from assay.pipeline.split.known import Precedents
from assay.pipeline.split.pages import BundlePage
from assay.pipeline.split.task import SplitTask
from assay.store import members
from assay.workflow.bundles.known import known_documents
from assay.workflow.bundles.offer import Offer
from support.records import closed

PAGES = {
    "hire": "Heron Freight\nCrane hire for the week",
    "stock": "Alder Stores\nShelves counted today",
    "claim": "Larch Mutual\nWater damage reported",
}


def test_many_reviews_under_the_first_contracts_do_not_crowd_out_those_of_the_last(monkeypatch):
    def confirmed_texts(connection, tenant, type_, most, longest):
        return [PAGES[type_]] * most if type_ in PAGES else []

    monkeypatch.setattr(members, "confirmed_texts", confirmed_texts)
    monkeypatch.setattr(members, "example_texts", lambda *_: [])
    contracts = [build_contract(closed(name={"type": "string"}), name=name, version=1) for name in PAGES]

    known = known_documents(None, "default", Offer(contracts))

    precedents = Precedents(SplitTask(contracts=contracts, document=Document(""), known=known))
    types = [precedents.type_of(BundlePage(text)) for text in PAGES.values()]
    assert [each and each.contract.name for each in types] == list(PAGES)
