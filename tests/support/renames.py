"""An order with a list and a nested object, and versions of it that rename parts."""

from support.records import NULLABLE, NUMBER, STRING, closed

KIND = {"enum": ["goods", "service"]}


def listing(**columns):
    return {"type": "array", "items": closed(**columns)}


FIELDS = {
    "vendor": STRING,
    "items": listing(name=STRING, qty=NUMBER),
    "buyer": closed(name=STRING, city=NULLABLE),
    "net": NUMBER,
    "total": NUMBER,
    "kind": KIND,
}
ORDER = {"schema": closed(**FIELDS)}
RECORD = {
    "vendor": "Heron",
    "items": [{"name": "Tea", "qty": 2}, {"name": "Salt", "qty": 5}],
    "buyer": {"name": "Ada", "city": "Leith"},
    "net": 10,
    "total": 12,
    "kind": "goods",
}


def changed(members, **changes):
    """Each change is a new value, None to drop the member, or a new name with its value."""
    result = {}
    for name, change in (members | changes).items():
        if isinstance(change, tuple):
            result[change[0]] = change[1]
        elif change is not None:
            result[name] = change
    return result


def version(migrate=None, **changes):
    written = {"schema": closed(**changed(FIELDS, **changes))}
    return written if migrate is None else written | {"migrate": {"from": 1} | migrate}


SUPPLIER = version({"rename": {"/vendor": "/supplier"}}, vendor=("supplier", STRING))
SUPPLIER_BY_SET = SUPPLIER | {
    "migrate": {"from": 1, "set": {"/supplier": "data.vendor"}, "remove": ["/vendor"]}
}
QUANTITIES = listing(name=STRING, quantity=NUMBER)
QUANTITY = version({"rename": {"/items/*/qty": "/items/*/quantity"}}, items=QUANTITIES)
QUANTITY_BY_SET = version(
    {"set": {"/items": "data.items.map(i, {'name': i.name, 'quantity': i.qty})"}}, items=QUANTITIES
)
LINES = version(
    {"rename": {"/items": "/lines", "/items/*/qty": "/lines/*/quantity"}}, items=("lines", QUANTITIES)
)
SWAPPED = version({"rename": {"/net": "/total", "/total": "/net"}})
