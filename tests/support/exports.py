"""Decided extractions without the work of reading them, and workbooks as other programs read them."""

import csv
import io
from pathlib import Path

import openpyxl
from sqlalchemy import insert

from assay.store import tables
from assay.store.columns import new_id
from support.programs import output_of

# Commas, quotes and UTF-8. Text is quoted and numbers are not. Each cell is as it is shown. Every sheet.
_AS_SHOWN = "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,true,true,true,false,false,-1"


def insert_records(connection, contract, results, *, tenant="default", metadata=None, **columns):
    """Gives their ids. `columns` are those of `extractions`, where `decided_at` is in seconds."""
    ids = [new_id() for _ in results]
    row = {
        "tenant": tenant,
        "contract_name": contract.name,
        "contract_version": contract.version,
        "contract_digest": contract.digest,
        "status": "accepted",
        "decided_at": 1_700_000_000,
        "lane": 0,
        "turn": 0,
        "due_at": 0,
    } | columns
    connection.execute(insert(tables.extractions), [{"id": id_, **row} for id_ in ids])
    sent = {"metadata": metadata or {}, "inputs": {}, "text": "Text."}
    connection.execute(insert(tables.submissions), [{"extraction_id": id_, **sent} for id_ in ids])
    stored = [{"extraction_id": id_, "result": result} for id_, result in zip(ids, results, strict=True)]
    connection.execute(insert(tables.results), stored)
    return ids


async def add_records(service, contract, records, *, tenant="default", **columns):
    found = await service.contracts.find(tenant, contract)
    await service.contracts.keep(tenant, found)
    results = [{"record": record, "findings": [], "fields": {}} for record in records]
    return await service.database.write(insert_records, found, results, tenant=tenant, **columns)


def csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def sheets_of(content):
    """Each sheet's rows by its name, as openpyxl reads them. A row has only the cells that are filled."""
    sheets = {}
    for sheet in openpyxl.load_workbook(io.BytesIO(content)):
        headings, *rows = sheet.values
        sheets[sheet.title] = [
            {heading: value for heading, value in zip(headings, row, strict=True) if value is not None}
            for row in rows
        ]
    return sheets


def as_libreoffice_shows(soffice, workbook: Path):
    """Opens the workbook, and gives the path of a CSV file for each sheet, by its name."""
    folder = workbook.parent / "shown"
    profile = f"-env:UserInstallation={(workbook.parent / 'profile').as_uri()}"
    output_of([soffice, profile, "--headless", "--convert-to", _AS_SHOWN, "--outdir", folder, workbook])
    return {path.stem.removeprefix(f"{workbook.stem}-"): path for path in folder.iterdir()}
