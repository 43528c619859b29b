"""On a real model, a prompt that was made worse is refused, and one that was only reworded is promoted."""

import pytest

from assay.engines.choose import wait_until_ready
from assay.workflow.access import LOCAL_CALLER
from assay.workflow.intake import Submission
from assay.workflow.promotions import NewPromotion
from support.records import closed
from support.service import working

pytestmark = pytest.mark.model

# A replay shows the other reviewed records as examples, so the answer must be one that only the prompt has.
CITIES = ["Oslo", "Paris", "Tokyo", "Rome", "Vienna", "Berlin", "Sydney", "Athens", "London", "Miami"]
GATES = [41, 17, 63, 28, 85, 52, 39, 74, 96, 20]
# The rule sends every record to a reviewer.
FLIGHT = {
    "schema": closed(gate={"type": "integer", "x-assay-origin": "inferred"}),
    "max_repairs": 0,
    "rules": [{"name": "reviewed", "check": "data.gate == 0"}],
}


def prompt(task, gates):
    return "\n".join([task, *(f"{city}: gate {gate}" for city, gate in zip(CITIES, gates, strict=True))])


PROMPTS = [
    prompt("Give the flight's gate.", GATES),
    prompt("Give the flight's gate.", [gate + 1 for gate in GATES]),
    prompt("Look up the gate of the flight.", GATES),
]


async def test_a_worse_prompt_is_refused_and_a_reworded_one_is_promoted(llguidance_url, on_sqlite):
    async with working(on_sqlite, None, engine_url=llguidance_url) as service:
        await wait_until_ready(service.engine)
        for version, text in enumerate(PROMPTS, start=1):
            await service.contracts.add("default", "flight", version, FLIGHT | {"prompt": text})
        documents = [Submission(contract="flight", content=f"Flight to {city}.") for city in CITIES]
        for extraction, gate in zip(
            [await service.submit("default", each) for each in documents], GATES, strict=True
        ):
            await service.wait("default", extraction)
            await service.reviewing.decide(LOCAL_CALLER, extraction.id, "accept", {"gate": gate}, "Right.")

        async def promote(version, records):
            asked = NewPromotion(version=version, max_records=records)
            promotion = await service.promotions.ask(LOCAL_CALLER, "flight", asked)
            promotion = await service.promotions.wait("default", promotion, 800)
            print(promotion.detail)
            return promotion.status, promotion.replay.judgement.verdict

        assert await promote(2, len(GATES)) == ("refused", "worse")
        assert (await service.contracts.find("default", "flight")).version == 1
        assert await promote(3, 8) == ("promoted", "no_worse")
