"""The fix for a name that does not exist."""

from collections.abc import Iterable
from difflib import get_close_matches

_MAX_LISTED = 30


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence with the nearest known name, or else with the choices. Empty when there are none."""
    names = sorted(known)
    by_folded = {each.casefold(): each for each in names}
    qualified = [each for each in by_folded if each.endswith(f".{name.casefold()}")]
    close = qualified if len(qualified) == 1 else get_close_matches(name.casefold(), by_folded, n=1)
    if close:
        return f"Did you mean `{by_folded[close[0]]}`?"
    listed = ", ".join(f"`{each}`" for each in names[:_MAX_LISTED])
    return f"Choose from {listed}{' and more' if len(names) > _MAX_LISTED else ''}." if names else ""
