"""What a program for OpenAI's SDK sends."""

import base64
from decimal import Decimal

from pydantic import BaseModel

from support.service import TEXT


class Bill(BaseModel):
    vendor: str
    total: Decimal


BILLED = Bill(vendor="Zanzibar Traders", total=Decimal("7400.10"))
INVENTED = {"vendor": "Quixote Mills", "total": Decimal("7400.10")}


def user(*content):
    """A text, or parts."""
    return {"role": "user", "content": content[0] if isinstance(content[0], str) else list(content)}


def system(text):
    return {"role": "system", "content": text}


ASKED = {"model": "gpt-4o", "messages": [system("Read the bill."), user(TEXT)]}


def data_url(content, media_type="application/pdf"):
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def file_part(content, name="bill.pdf"):
    return {"type": "file", "file": {"filename": name, "file_data": data_url(content)}}


def text_part(text):
    return {"type": "text", "text": text}


def json_schema(schema):
    return {"type": "json_schema", "json_schema": {"name": "record", "schema": schema}}


def assert_openai_error(response, status, *words):
    """Gives the error."""
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/json"
    [error] = response.json().values()
    assert response.json().keys() == {"error"}
    assert {"message", "type", "param", "code"} <= error.keys()
    for word in words:
        assert word in error["message"]
    return error
