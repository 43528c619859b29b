"""On a real model, a prompt that was made worse is refused, and one that was only reworded is promoted."""

import pytest

from assay.engines.choose import wait_until_ready
from assay.workflow.access.keys import LOCAL_CALLER
from assay.workflow.queue.intake import Submission
from assay.workflow.releases.promotions import NewPromotion
from model.servers import Server, on_vllm
from support.records import STRING, closed
from support.service import working

pytestmark = [pytest.mark.model, on_vllm(Server.CAPABLE)]

# They share no word, so none is another's example in a replay. An example would make up for a bad prompt.
PLACES = [
    ("Lisbon", "Portugal"),
    ("Delhi", "India"),
    ("Lima", "Peru"),
    ("Cairo", "Egypt"),
    ("Dublin", "Ireland"),
    ("Madrid", "Spain"),
    ("Osaka", "Japan"),
    ("Sydney", "Australia"),
    ("Toronto", "Canada"),
    ("Munich", "Germany"),
    ("Milan", "Italy"),
    ("Lyon", "France"),
    ("Krakow", "Poland"),
    ("Mombasa", "Kenya"),
    ("Bergen", "Norway"),
    ("Shanghai", "China"),
    ("Istanbul", "Turkey"),
    ("Geneva", "Switzerland"),
    ("Bangkok", "Thailand"),
    ("Lagos", "Nigeria"),
]
PROMPTS = [
    "Give only the name of the city.",
    "Give only the name of the country.",
    "Give the name of the city only.",
]
# The rule sends every record to a reviewer.
PLACE = {
    "schema": closed(name=STRING),
    "max_repairs": 0,
    "rules": [{"name": "reviewed", "check": "data.name == ''"}],
}


async def test_a_worse_prompt_is_refused_and_a_reworded_one_is_promoted(vllm, on_sqlite):
    async with working(on_sqlite, None, engine_url=vllm.url) as service:
        await wait_until_ready(service.engine)
        for version, text in enumerate(PROMPTS, start=1):
            await service.contracts.add("default", "place", version, PLACE | {"prompt": text})
        documents = [Submission(contract="place", content=", ".join(place)) for place in PLACES]
        for extraction, (city, _) in zip(
            [await service.submit("default", each) for each in documents], PLACES, strict=True
        ):
            await service.wait("default", extraction)
            await service.reviewing.decide(LOCAL_CALLER, extraction.id, "accept", {"name": city}, "Right.")

        async def promote(version, records):
            asked = NewPromotion(version=version, max_records=records)
            promotion = await service.promotions.ask(LOCAL_CALLER, "place", asked)
            promotion = await service.promotions.wait("default", promotion, 800)
            print(promotion.detail)
            return promotion.status, promotion.replay.judgement.verdict

        assert await promote(2, len(PLACES)) == ("refused", "worse")
        assert (await service.contracts.find("default", "place")).version == 1
        assert await promote(3, 8) == ("promoted", "no_worse")
