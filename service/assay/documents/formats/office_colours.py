"""The colours of text and of what lies behind it, as far as they decide whether the text can be seen."""

from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from PIL import ImageColor

# Of 255, in each of red, green and blue. #F8F8F8 is lost on white, and #E0E0E0 is faint but can be read.
_LEAST_DIFFERENCE = 16


class Colour(NamedTuple):
    red: float
    green: float
    blue: float


class Varied(Enum):
    """A picture, a gradient or a pattern. Text of any colour is taken to show on it."""

    PAINT = auto()


Paint: TypeAlias = Colour | Varied
"""Where a paint is optional, None lets what lies behind show through."""

VARIED = Varied.PAINT
WHITE = Colour(255, 255, 255)
BLACK = Colour(0, 0, 0)


def colour_of(written: str | None) -> Colour | None:
    """From `FF0000`, `#f00` or `red`. None for anything else, such as `auto` or `transparent`."""
    for spelling in (f"#{written}", written or ""):
        try:
            return Colour(*ImageColor.getrgb(spelling)[:3])
        except ValueError:
            continue
    return None


def is_alike(one: Paint | None, other: Paint | None) -> bool:
    if not (isinstance(one, Colour) and isinstance(other, Colour)):
        return False
    return all(abs(mine - theirs) < _LEAST_DIFFERENCE for mine, theirs in zip(one, other, strict=True))


def blots_out(fill: Paint | None) -> bool:
    """Whether it is a colour that people draw over text to be rid of it."""
    return is_alike(fill, WHITE) or is_alike(fill, BLACK)


def blended(top: Colour, bottom: Colour, share: float) -> Colour:
    """`share` is that of the top colour, from 0 to 1."""
    return Colour(*(mine * share + theirs * (1 - share) for mine, theirs in zip(top, bottom, strict=True)))
