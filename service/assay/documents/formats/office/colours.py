"""The colours of text and of what lies behind it, as far as they decide whether the text can be seen."""

from colorsys import hls_to_rgb, rgb_to_hls
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from PIL import ImageColor

# Of 255, in each of red, green and blue. Office's palest grey, F2F2F2, is 13 from white and can't be read on
# it. The next, D9D9D9, is 38 from white, and can.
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


@lru_cache(maxsize=1024)
def colour_of(written: str | None) -> Colour | None:
    """From `FF0000`, `#f00` or `red`. None for anything else, such as `auto` or `transparent`."""
    for spelling in (f"#{written}", written or ""):
        try:
            return Colour(*ImageColor.getrgb(spelling)[:3])
        except ValueError:
            continue
    return None


@lru_cache(maxsize=1024)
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


def lightened(colour: Colour, factor: float, offset: float) -> Colour:
    """Lightness runs from 0 to 1. "Lighter 40%" is a factor of 0.6 and an offset of 0.4."""
    hue, lightness, saturation = rgb_to_hls(*(round(level) / 255 for level in colour))
    levels = hls_to_rgb(hue, min(max(lightness * factor + offset, 0), 1), saturation)
    return Colour(*(level * 255 for level in levels))
