"""A record's identity as digests, which are equal where a person would call the values the same."""

from contextlib import suppress
from datetime import UTC, date, datetime
from decimal import Decimal
from hashlib import sha256

from assay import pointers
from assay.contracts.contract import Contract
from assay.contracts.identity import YEAR_STARTS
from assay.contracts.meanings import EXACT, Meaning, as_number, meaning_of
from assay.contracts.names import learning_name
from assay.contracts.shapes import Shape
from assay.evidence.folding import fold
from assay.jsonvalues import Json, JsonObject, dumps
from assay.store.identities import Identity

_MOST_ZEROS = 100


def identity_of(tenant: str, contract: Contract, record: JsonObject, file_digest: str | None) -> Identity:
    """Versions that list the same pointers, in any order, give the same digests.

    A null is not known, and so equals nothing: two bills from one shop that both lack a number are two bills.
    The file counts as well, since a copy may be read differently, or its first reading have been corrected.
    """
    paths = sorted(contract.definition.identity)
    parts = {path: _compared(pointers.get(record, path), contract.shape.at(path), path) for path in paths}
    # A caller who says that the file is about something else, such as another ticket, means it.
    given = {path: parts[path] for path in paths if pointers.split(path)[0] in contract.schema.input_fields}
    name = learning_name(contract.name, contract.digest)
    return Identity(
        read_as=contract.digest,
        by_values=_digest([tenant, name, parts]) if all(parts.values()) else None,
        by_file=_digest([file_digest, given]) if file_digest else None,
        paths=paths,
    )


def _digest(parts: Json) -> str:
    return sha256(dumps(parts).encode()).hexdigest()[:32]


def _compared(value: Json, shape: Shape | None, path: str) -> str:
    """Empty if it is not stated.

    Punctuation and leading zeros stay: 1/23 is not 12/3, and a supplier may well have both a 7 and a 007.
    """
    meaning = meaning_of(shape, path) if shape else Meaning.TEXT
    value = as_number(value, meaning)
    if value is None or isinstance(value, dict | list):
        return ""
    if isinstance(value, bool):
        return dumps(value)
    if not isinstance(value, str):
        number = EXACT.plus(Decimal(str(value))).normalize(EXACT)  # `plus` drops the sign of a zero.
        return f"{number:f}" if abs(number.adjusted()) <= _MOST_ZEROS else str(number)
    keywords = shape.keywords if shape else {}
    with suppress(ValueError, OverflowError):  # A record that is held for review may break its schema.
        if YEAR_STARTS in keywords:
            day = date.fromisoformat(value)
            return f"year {day.year if day.month >= keywords[YEAR_STARTS] else day.year - 1}"
        if meaning is Meaning.DATE_TIME:
            moment = datetime.fromisoformat(value.upper())
            return (moment.astimezone(UTC) if moment.tzinfo else moment).isoformat()
    return "".join(fold(value).split())
