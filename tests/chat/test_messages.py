"""Which messages are the prompt, the examples and the document."""

import base64
import io

import openai
import pytest

from support.chat import BILLED, INVENTED, Bill, data_url, file_part, system, text_part, user
from support.files import at, pdf
from support.scans import on_a_page, printed
from support.service import TEXT

VENDOR, TOTAL = at(40, 40, "Bill from Zanzibar Traders"), at(40, 80, "Total 7,400.10")
SHOWN = user("Bill from Quixote Mills\nTotal 12.50")
ANSWER = Bill(vendor="Quixote Mills", total="12.50").model_dump_json()
CALL = {"id": "1", "type": "function", "function": {"name": "Bill", "arguments": ANSWER}}


@pytest.fixture
def parse(client):
    return lambda *messages: client.chat.completions.parse(
        model="gpt-4o", messages=messages, response_format=Bill
    )


def test_system_and_developer_messages_are_the_prompt_and_no_evidence(served, parse):
    served.replies(INVENTED)
    developer = {"role": "developer", "content": [text_part("We buy from Quixote Mills.")]}
    completion = parse(system("Read {the} bill."), user(TEXT), developer)

    assert "Read {the} bill.\n\nWe buy from Quixote Mills." in served.engine.requests[0].messages[0].content
    assert "not_in_document" in completion.choices[0].message.refusal


def test_user_messages_in_a_row_are_one_document(served, parse):
    completion = parse(
        user("Bill from Zanzibar Traders"), user(text_part("Total 7,400.10"), text_part("Thanks"))
    )
    assert served.document(completion.id) == "Bill from Zanzibar Traders\n\nTotal 7,400.10\n\nThanks"


@pytest.mark.parametrize(
    "answer",
    [
        [{"role": "assistant", "content": ANSWER}],
        [{"role": "assistant", "content": f"```json\n{ANSWER}\n```"}],
        [
            {"role": "assistant", "tool_calls": [CALL]},
            {"role": "tool", "tool_call_id": "1", "content": "Good."},
        ],
    ],
)
def test_an_earlier_pair_is_shown_as_an_example_and_is_no_evidence(served, parse, answer):
    served.replies(INVENTED)
    completion = parse(SHOWN, *answer, user(TEXT))

    assert served.engine.requests[0].messages[2].content == '{"vendor": "Quixote Mills", "total": 12.50}'
    assert served.document(completion.id) == TEXT
    assert "not_in_document at /vendor" in completion.choices[0].message.refusal


@pytest.mark.parametrize(
    ("messages", "said"),
    [
        ([system("Read.")], "no user message"),
        ([user(TEXT), {"role": "assistant", "content": "I have it."}, user("Go on.")], "no conversation"),
        ([user(TEXT), {"role": "assistant", "content": "{"}], "End with the document"),
        (
            [SHOWN, {"role": "assistant", "tool_calls": [CALL]}, {"role": "tool", "content": "Saved."}],
            "End with",
        ),
        ([{"role": "assistant", "content": "Hello."}, user(TEXT)], "before any user message"),
        ([{"role": "system", "content": [file_part(b"x")]}, user(TEXT)], "Only a user message"),
        ([SHOWN, {"role": "assistant", "content": '{"vendor": 1}'}, user(TEXT)], "/examples/0/record"),
    ],
)
def test_messages_that_are_none_of_these_are_refused(served, parse, messages, said):
    with pytest.raises(openai.BadRequestError, match=said):
        parse(*messages)
    assert served.extractions() == []


@pytest.mark.parametrize("encoded", [data_url, lambda content: base64.encodebytes(content).decode()])
def test_a_lone_file_is_stored_as_it_was_sent(served, parse, encoded):
    content = pdf(VENDOR + TOTAL)
    completion = parse(user({"type": "file", "file": {"filename": "may.pdf", "file_data": encoded(content)}}))

    assert completion.choices[0].message.parsed == BILLED
    file = served.http.get(f"/extractions/{completion.id}/file")
    assert (file.content, file.headers["content-disposition"]) == (content, 'attachment; filename="may.pdf"')


def test_texts_and_several_files_are_read_in_order_with_their_pages_and_without_their_names(served, parse):
    note = {"type": "file", "file": {"file_data": "data:text/plain;charset=windows-1251,%C4%E0"}}
    parts = [text_part("Grüße"), file_part(pdf(VENDOR), "Quixote Mills.pdf"), file_part(pdf(TOTAL)), note]
    completion = parse(user(*parts))

    assert completion.choices[0].message.parsed == BILLED
    lines = [line.strip() for line in served.document(completion.id).split("\n") if line.strip()]
    assert [line for line in lines if not line.startswith("Attachment: file.")] == [
        "Grüße",
        "Bill from Zanzibar Traders",
        "Total 7,400.10",
        "Да",
    ]
    assert served.extractions()[0]["fields"]["/total"]["evidence"][0]["page"] == 2
    assert served.http.get(f"/extractions/{completion.id}/pages/2").status_code == 200


def test_a_picture_is_read(served, parse):
    picture = io.BytesIO()
    on_a_page(printed("Bill from Zanzibar Traders", "Total 7,400.10")).save(picture, "PNG")
    image = {
        "type": "image_url",
        "image_url": {"url": data_url(picture.getvalue(), "image/png"), "detail": "low"},
    }
    assert parse(user(text_part("Read this."), image)).choices[0].message.parsed == BILLED


@pytest.mark.parametrize(("beside", "code"), [([], "unreadable_document"), ([text_part(TEXT)], "incomplete")])
def test_a_file_that_cannot_be_read_is_never_passed_over(parse, beside, code):
    completion = parse(user(*beside, file_part(b"%PDF-1.4 and no more")))
    assert f"- {code}" in completion.choices[0].message.refusal


def test_an_empty_message_is_a_refusal(parse):
    assert "The document is empty." in parse(user(" ")).choices[0].message.refusal


def test_what_is_not_in_the_request_is_refused_and_never_fetched(served, parse):
    url = f"{served.http.base_url}models"
    refused = [
        ({"type": "image_url", "image_url": {"url": url}}, "never fetches"),
        ({"type": "file", "file": {"file_data": url}}, "never fetches"),
        ({"type": "file", "file": {"file_id": "file-1"}}, "file_id"),
        ({"type": "file", "file": {"file_data": "data:application/pdf;base64,é"}}, "base64"),
        ({"type": "input_audio", "input_audio": {"data": "", "format": "wav"}}, "input_audio"),
        ({"type": "text"}, "needs the key `text`"),
    ]
    for part, said in refused:
        with pytest.raises(openai.BadRequestError, match=said) as raised:
            parse(user(text_part(TEXT), part))
        assert raised.value.param == "messages[0].content[1]"
    assert served.extractions() == []
