"""Text that is made to run from right to left, though its script doesn't. `51.284` then shows as 482.15."""

import re
from unicodedata import bidirectional

OVERRIDE, END_OF_OVERRIDE = "\N{RIGHT-TO-LEFT OVERRIDE}", "\N{POP DIRECTIONAL FORMATTING}"

_OVERRIDDEN = re.compile(f"(?<={OVERRIDE})[^{END_OF_OVERRIDE}\n\t]+")


def in_shown_order(text: str) -> str:
    """It is as long as before, so offsets into it still hold."""
    return _OVERRIDDEN.sub(_turned, text) if OVERRIDE in text else text


def _turned(stretch: re.Match[str]) -> str:
    is_read_leftwards = any(bidirectional(each) in ("R", "AL") for each in stretch[0])
    return stretch[0] if is_read_leftwards else stretch[0][::-1]
