"""The least that a team would write in Assay's place: one FastAPI route that calls Instructor."""

from datetime import date
from typing import Annotated, Literal

import instructor
import openai
import typer
import uvicorn
from fastapi import Body, FastAPI
from pydantic import BaseModel, Field

from loadtests.engine import listen

Gstin = Annotated[str, Field(pattern="^[0-9]{2}[A-Z0-9]{13}$")]


class Invoice(BaseModel):
    invoice_number: str
    invoice_date: date
    seller_gstin: Gstin
    buyer_gstin: Gstin | None
    place_of_supply: str | None
    taxable_value: float
    cgst: float
    sgst: float
    igst: float
    total: float
    supply_type: Literal["intra_state", "inter_state"]
    unreadable: list[str]


def main(engine_url: str) -> None:
    engine = openai.AsyncOpenAI(base_url=f"{engine_url}/v1", api_key="none")
    client = instructor.from_openai(engine, mode=instructor.Mode.JSON_SCHEMA)
    app = FastAPI()

    @app.post("/v1/extractions")
    async def extract(text: Annotated[str, Body(embed=True)]) -> dict[str, Invoice]:
        invoice = await client.create(
            model="stand-in", response_model=Invoice, messages=[{"role": "user", "content": text}]
        )
        return {"data": invoice}

    with listen("127.0.0.1", 0) as listener:
        print(f"Listening on http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
        uvicorn.Server(uvicorn.Config(app)).run([listener])


if __name__ == "__main__":
    typer.run(main)
