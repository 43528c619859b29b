"""Programs for Instructor, which differ only in their base URL."""

from collections.abc import Iterable
from decimal import Decimal

import instructor
import openai
import pytest
from instructor import Mode
from instructor.core import InstructorRetryException
from instructor.processing.multimodal import PDF
from pydantic import BaseModel, field_validator

from support.chat import ASKED, BILLED, INVENTED, Bill, data_url, user
from support.files import at, pdf
from support.service import BILL, RIGHT, TEXT, TOO_LARGE

GUESTS = {"model": "gpt-4o", "messages": [user("Ada is 36 years old. Linus is 21 years old.")]}
TASKS = [{"name": "Ada", "age": 36}, {"name": "Linus", "age": 21}]


class Guest(BaseModel):
    name: str
    age: int


@pytest.fixture(params=[Mode.TOOLS, Mode.JSON_SCHEMA, Mode.JSON, Mode.MD_JSON], ids=lambda mode: mode.name)
def patched(request, client):
    return instructor.from_openai(client, mode=request.param)


def test_a_typed_record_comes_back_and_instructors_own_words_go_nowhere(served, patched):
    bill, completion = patched.create_with_completion(**ASKED, response_model=Bill)

    assert bill.model_dump() == BILLED.model_dump()
    assert served.document(completion.id) == TEXT
    [request] = served.engine.requests
    assert "\n\nRead the bill.\n\nFields:\n- vendor\n- total (number)" in request.messages[0].content


def test_a_list_comes_whole_or_one_by_one(served, patched):
    served.replies({"tasks": TASKS})
    for guests in (
        patched.create(**GUESTS, response_model=list[Guest]),
        patched.create(**GUESTS, response_model=Iterable[Guest]),
        patched.create_iterable(**GUESTS, response_model=Guest),
    ):
        assert [guest.model_dump() for guest in guests] == TASKS


def test_the_last_partial_is_the_record(served, patched):
    served.replies(TASKS[0])
    *_, last = patched.create_partial(**GUESTS, response_model=Guest)
    assert last.model_dump() == TASKS[0]


def test_from_provider_needs_only_the_environment(served, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", str(served.http.base_url))
    monkeypatch.setenv("OPENAI_API_KEY", served.key("submit"))
    patched = instructor.from_provider("openai/gpt-4o")
    with patched.client as client:
        assert client.base_url == str(served.http.base_url)
        assert patched.create(messages=ASKED["messages"], response_model=Bill).total == BILLED.total


def test_maybe_and_plain_types_work(served, patched):
    served.replies({"result": RIGHT, "error": False, "message": None})
    assert patched.create(**ASKED, response_model=instructor.Maybe(Bill)).result.total == BILLED.total
    served.replies({"content": 36})
    assert patched.create(model="gpt-4o", messages=[user("Ada is 36.")], response_model=int) == 36


def test_a_refusal_raises_with_its_findings_and_asking_again_makes_no_second_extraction(served, patched):
    served.replies(INVENTED)
    with pytest.raises(InstructorRetryException) as raised:
        patched.create(**ASKED, response_model=Bill, max_retries=3)

    [extraction] = served.extractions()
    assert f"Extraction {extraction['id']} needs a review" in str(raised.value)
    assert "not_in_document" in str(raised.value)
    assert served.document(extraction["id"]) == TEXT


@pytest.mark.parametrize("method", ["create_iterable", "create_partial"])
def test_a_streamed_refusal_raises_and_is_not_taken_for_an_empty_answer(served, patched, method):
    served.replies({"tasks": [INVENTED]} if method == "create_iterable" else INVENTED)
    with pytest.raises((openai.APIError, InstructorRetryException), match="needs a review"):
        list(getattr(patched, method)(**ASKED, response_model=Bill))
    assert len(served.extractions()) == 1


def test_a_record_that_the_programs_validator_refuses_goes_to_review(served, patched):
    class SmallBill(Bill):
        @field_validator("total")
        @classmethod
        def is_small(cls, total):
            if total > 100:
                raise ValueError("Expected 99.00")
            return total

    with pytest.raises(InstructorRetryException, match="reported"):
        patched.create(**ASKED, response_model=SmallBill, max_retries=3)

    [extraction] = served.extractions()
    [finding] = extraction["findings"]
    assert (extraction["status"], finding["code"]) == ("needs_review", "reported")
    assert "Expected 99.00" in finding["message"]
    assert served.document(extraction["id"]) == TEXT
    assert len(served.engine.requests) == 1


def test_a_stored_contracts_rules_apply_to_instructors_model(served, patched):
    served.store("bill", BILL)
    asked = ASKED | {"model": "bill", "response_model": Bill}
    assert patched.create(**asked).total == Decimal("7400.10")
    served.replies(TOO_LARGE)
    with pytest.raises(InstructorRetryException, match=r"rule_failed \(small\)"):
        patched.create(**asked)


def test_instructors_pdf_is_read_with_the_text_beside_it(served, patched):
    file = PDF.from_base64(
        data_url(pdf(at(40, 40, "Bill from Zanzibar Traders") + at(40, 80, "Total 7,400.10")))
    )
    messages = [{"role": "user", "content": ["Here is the bill.", file]}]
    bill, completion = patched.create_with_completion(model="gpt-4o", messages=messages, response_model=Bill)

    assert bill.model_dump() == BILLED.model_dump()
    assert served.document(completion.id).endswith("Total 7,400.10")
    assert (
        completion.id in served.http.get(f"/extractions/{completion.id}/file").headers["content-disposition"]
    )
