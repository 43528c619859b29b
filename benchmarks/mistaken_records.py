"""The mistakes of a good model, made from a right record. `benchmarks/mistakes.py` counts those accepted.

Each function gives every mistake of its kind that a record allows, in a random order. They take values from
the document and know nothing of the checks, so a mistake may yet prove invalid or unprinted.
"""

import math
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from assay import jsonvalues, pointers
from assay.evidence import Printed, respells
from assay.evidence.quotes import quotes_of
from assay.jsonvalues import Json, JsonObject
from assay.task import Task

# With a decimal or a group mark, as in 12.50 or 58,000, and no part of a date, a code or a percentage.
_AMOUNT = re.compile(r"(?<![\d.,/:-])\d+(?:[.,]\d{2,3})+(?![\d/:%]|[.,-]\d| %)")
_WHOLE_NUMBER = re.compile(r"(?<!\S)[1-9]\d{2,6}(?!\S)")
_AFTER_A_COLON = re.compile(r"(?<=[^\d][:：])[ \t]*([^\s:][^\t\n:]{1,50})(?=[\t\n]|\Z)")
_LEADING_WORDS = re.compile(r"[^\W\d_]{2,}(?:[ .-]{1,2}[^\W\d_]{2,})*")


class Mistake(NamedTuple):
    record: JsonObject
    change: str
    """What differs from the right record, in words."""


@dataclass(frozen=True)
class RightRecord:
    task: Task
    record: JsonObject
    normalized: JsonObject
    """By path, the number or the ISO date that a text stands for, where the labels say."""

    @cached_property
    def values(self) -> JsonObject:
        """Those that the document should print, by path."""
        return {quote.path: quote.value for quote in quotes_of(self.task.contract.schema, self.record)}

    @cached_property
    def singles(self) -> JsonObject:
        """The values that are in no list."""
        return {path: value for path, value in self.values.items() if not _is_in_list(path)}

    @cached_property
    def lists(self) -> dict[str, list[JsonObject]]:
        """The lists of rows, by path."""
        found = {}
        for path, value, _ in self.task.contract.shape.walk(self.record):
            if isinstance(value, list) and value and all(isinstance(row, dict) for row in value):
                found[path] = value
        return found

    def singles_of(self, sort: str) -> list[str]:
        return [path for path in self.singles if self.sort_of(path) == sort]

    def sort_of(self, path: str) -> str:
        return _sort_of(self.normalized.get(path, self.values[path]))

    def may_confuse(self, one: str, other: str) -> bool:
        """Whether two paths hold different values of one type and one sort."""
        if one not in self.values or other not in self.values or self.sort_of(one) != self.sort_of(other):
            return False
        first, second = self.values[one], self.values[other]
        return isinstance(first, str) == isinstance(second, str) and not respells(first, second)

    def changed(self, values: JsonObject) -> Mistake:
        record, changes = self.record, []
        for path, value in values.items():
            record = pointers.put(record, path, value)
            changes.append(f"{path}: {_shown(pointers.get(self.record, path))} -> {_shown(value)}")
        return Mistake(record, "; ".join(changes[:4]))


def fields_swapped(right: RightRecord, rng: random.Random) -> Iterator[Mistake]:
    for (one, first), (other, second) in _shuffled(combinations(right.singles.items(), 2), rng):
        if right.may_confuse(one, other):
            yield right.changed({one: second, other: first})


def another_amount(right: RightRecord, rng: random.Random) -> Iterator[Mistake]:
    document = right.task.document.text
    for path in _shuffled(right.singles_of("amount"), rng):
        value = right.singles[path]
        number = Decimal(right.normalized.get(path, value))
        amounts = _AMOUNT.findall(document)
        if str(value).isdecimal():  # Then a whole number of about its size may pass for an amount too.
            amounts += [
                text for text in _WHOLE_NUMBER.findall(document) if number / 10 < int(text) < number * 2
            ]
        for text in _shuffled(dict.fromkeys(amounts), rng):
            readings = _numbers_in(text)
            if readings and abs(number) not in map(abs, readings):
                # 58,000 is read as the right value suggests: as 58000 beside 165000, and as 58 beside 16.5.
                nearest = min(readings, key=lambda each: abs(math.log1p(abs(each)) - math.log1p(abs(number))))
                yield right.changed({path: text if isinstance(value, str) else nearest})


def another_date(right: RightRecord, rng: random.Random) -> Iterator[Mistake]:
    for path in _shuffled(right.singles_of("date"), rng):
        value = right.singles[path]
        days = Printed(value, None).dates() or Printed(right.normalized[path], None).dates()
        for text in _shuffled(right.task.index.printed.date_texts(), rng):
            readings = Printed(text, None).dates()
            if readings and not set(readings) & set(days):
                is_iso = value == days[0].isoformat()
                yield right.changed({path: readings[0].isoformat() if is_iso else text})


def another_text(right: RightRecord, rng: random.Random) -> Iterator[Mistake]:
    """A name or a code that stands after some other label's colon."""
    texts = [text.strip() for text in _AFTER_A_COLON.findall(right.task.document.text)]
    for path in _shuffled(right.singles_of("words") + right.singles_of("code"), rng):
        value = right.singles[path]
        for text in _shuffled(dict.fromkeys(texts), rng):
            is_another = not (respells(value, text) or text in value or value in text)
            if is_another and _sort_of(text) == right.sort_of(path) and any(map(str.isalpha, text)):
                yield right.changed({path: text})


def value_left_out(right: RightRecord, rng: random.Random) -> Iterator[Mistake]:
    for path in _shuffled(right.singles, rng):
        yield from _left_out(right, path)


def cell_left_out(right: RightRecord, rng: random.Random) -> Iterator[Mistake]:
    for path in _shuffled(filter(_is_in_list, right.values), rng):
        yield from _left_out(right, path)


def value_clipped(right: RightRecord, rng: random.Random) -> Iterator[Mistake]:
    """A text that lacks up to half of its words, at one end."""
    for path in _shuffled(right.singles_of("words"), rng):
        words = right.singles[path].split()
        if len(words) > 1:
            lost = rng.randint(1, len(words) // 2)
            clipped = " ".join(rng.choice([words[lost:], words[:-lost]])).strip(" ,")
            if not respells(right.singles[path], clipped):
                yield right.changed({path: clipped})


def next_rows_cell(right: RightRecord, rng: random.Random) -> Iterator[Mistake]:
    for path, rows in _shuffled(right.lists.items(), rng):
        for index in _shuffled(range(len(rows) - 1), rng):
            for key in _shuffled(rows[index], rng):
                here, below = pointers.join(path, index, key), pointers.join(path, index + 1, key)
                if here not in right.values or below not in right.values:
                    continue
                if not respells(right.values[here], right.values[below]):
                    yield right.changed({here: right.values[below]})


def columns_swapped(right: RightRecord, rng: random.Random) -> Iterator[Mistake]:
    for path, rows in _shuffled(right.lists.items(), rng):
        for one, other in _shuffled(combinations(rows[0], 2), rng):
            swapped = {}
            for index in range(len(rows)):
                left, beside = pointers.join(path, index, one), pointers.join(path, index, other)
                if right.may_confuse(left, beside):
                    swapped |= {left: right.values[beside], beside: right.values[left]}
            if swapped:
                yield right.changed(swapped)


def row_dropped(right: RightRecord, rng: random.Random) -> Iterator[Mistake]:
    for path, rows in _shuffled(right.lists.items(), rng):
        if len(rows) > 1:
            for index in _shuffled(range(len(rows)), rng):
                record = pointers.put(right.record, path, rows[:index] + rows[index + 1 :])
                yield Mistake(record, f"{path}/{index} is dropped: {_shown(rows[index])}")


def total_as_row(right: RightRecord, rng: random.Random) -> Iterator[Mistake]:
    """A last row that holds a total and the words at the start of the total's line."""
    text = right.task.document.text
    for path, rows in _shuffled(right.lists.items(), rng):
        columns = defaultdict(list)
        for key in rows[-1]:
            if (cell := pointers.join(path, len(rows) - 1, key)) in right.values:
                columns[right.sort_of(cell)].append(key)
        if not (columns["words"] and columns["amount"]):
            continue
        blanks = {key: None for key in rows[-1] if _is_nullable(right, pointers.join(path, 0, key))}
        for total in _shuffled(right.singles_of("amount"), rng):
            for span in right.task.index.printed.find(right.singles[total])[-1:]:
                if label := _LEADING_WORDS.search(text, text.rfind("\n", 0, span.start) + 1, span.start):
                    cells = {columns["words"][0]: label[0], columns["amount"][-1]: right.singles[total]}
                    row = rows[-1] | blanks | cells
                    record = pointers.put(right.record, path, [*rows, row])
                    yield Mistake(record, f"{path} gains {_shown(row)}")


KINDS: dict[str, Callable[[RightRecord, random.Random], Iterator[Mistake]]] = {
    "two fields swapped": fields_swapped,
    "another amount": another_amount,
    "the next row's cell": next_rows_cell,
    "a dropped row": row_dropped,
    "a value left out": value_left_out,
    "another date": another_date,
    "another labelled text": another_text,
    "a clipped value": value_clipped,
    "two columns swapped": columns_swapped,
    "a total as a row": total_as_row,
    "a cell left out": cell_left_out,
}


def _left_out(right: RightRecord, path: str) -> Iterator[Mistake]:
    """As a null where the schema allows one, and otherwise without the key."""
    parent, key = path.rpartition("/")[0], pointers.split(path)[-1]
    members = pointers.get(right.record, parent)
    if _is_nullable(right, path):
        yield right.changed({path: None})
    elif isinstance(members, dict) and key not in right.task.contract.shape.at(parent).required_in(members):
        others = {name: value for name, value in members.items() if name != key}
        yield Mistake(pointers.put(right.record, parent, others), f"{path}: {_shown(members[key])} is absent")


def _sort_of(value: Json) -> str:
    """A good model confuses two names or two amounts, but not a name with a date."""
    if not isinstance(value, str):
        return "amount"
    if len(value) <= len("30 September, 2026") and Printed(value, None).dates():
        return "date"
    has_digits, letters = any(map(str.isdigit, value)), sum(map(str.isalpha, value))
    return "code" if has_digits and (" " not in value or letters < len(value) / 3) else "words"


def _numbers_in(text: str) -> list[Decimal]:
    return Printed(text, None).numbers()


def _is_in_list(path: str) -> bool:
    return any(step.isdecimal() for step in pointers.split(path))


def _is_nullable(right: RightRecord, path: str) -> bool:
    shape = right.task.contract.shape.at(path)
    return bool(shape and shape.nullable)


def _shuffled(items, rng: random.Random) -> list:
    items = list(items)
    rng.shuffle(items)
    return items


def _shown(value: Json) -> str:
    return jsonvalues.dumps(value)[:120]
