"""On a real model, a prompt that was made worse is refused, and one that was only reworded is promoted."""

import pytest

from assay.engines.choose import wait_until_ready
from assay.workflow.access import LOCAL_CALLER
from assay.workflow.intake import Submission
from assay.workflow.promotions import NewPromotion
from support.records import STRING, closed
from support.service import working

pytestmark = pytest.mark.model

TRIPS = [
    ("Lisbon", "Oslo"),
    ("Delhi", "Paris"),
    ("Lima", "Tokyo"),
    ("Cairo", "Rome"),
    ("Dublin", "Vienna"),
    ("Madrid", "Berlin"),
    ("Seoul", "Sydney"),
    ("Boston", "Athens"),
    ("Chicago", "London"),
    ("Prague", "Miami"),
    ("Milan", "Toronto"),
    ("Denver", "Moscow"),
]
PROMPTS = [
    "Give the city that the flight goes to.",
    "Give the city that the flight comes from.",
    "Give the city that the flight is going to.",
]
# The rule sends every record to a reviewer.
FLIGHT = {
    "schema": closed(city=STRING),
    "max_repairs": 0,
    "rules": [{"name": "reviewed", "check": "data.city == ''"}],
}


async def test_a_worse_prompt_is_refused_and_a_reworded_one_is_promoted(llguidance_url, on_sqlite):
    async with working(on_sqlite, None, engine_url=llguidance_url) as service:
        await wait_until_ready(service.engine)
        for version, prompt in enumerate(PROMPTS, start=1):
            await service.contracts.add("default", "flight", version, FLIGHT | {"prompt": prompt})
        documents = [Submission(contract="flight", content=f"Flight from {a} to {b}.") for a, b in TRIPS]
        for extraction, (_, city) in zip(
            [await service.submit("default", each) for each in documents], TRIPS, strict=True
        ):
            await service.wait("default", extraction)
            await service.reviewing.decide(LOCAL_CALLER, extraction.id, "accept", {"city": city}, "Right.")

        async def promote(version, records):
            asked = NewPromotion(version=version, max_records=records)
            promotion = await service.promotions.ask(LOCAL_CALLER, "flight", asked)
            promotion = await service.promotions.wait("default", promotion, 800)
            print(promotion.detail)
            return promotion.status, promotion.replay.judgement.verdict

        assert await promote(2, len(TRIPS)) == ("refused", "worse")
        assert (await service.contracts.find("default", "flight")).version == 1
        assert await promote(3, 8) == ("promoted", "no_worse")
