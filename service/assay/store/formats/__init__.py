"""The JSON that is kept in rows, apart from the classes that are free to change.

Users' databases hold these shapes, so a key is never renamed, and a new one must be optional. Each format is
converted to and from its live class field by field: renaming a field there is a type error here, and not an
old row that no longer opens. tests/store/test_formats.py pins each one.

Three things are stored in their public form, which can't change either: a contract as it was written, a
webhook's body as it will be sent, and the values of enums such as a finding's code.
"""

from decimal import Decimal
from typing import TypeAlias

Fraction: TypeAlias = float | Decimal
"""It is written as a float, and an `ExactJson` column gives it back as a decimal."""
