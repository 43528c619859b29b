"""The values of one element's CSS properties, once the stronger declarations have overridden the weaker."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from tinycss2 import serialize
from tinycss2.color4 import parse_color

from assay.documents.formats.html.css import USUAL_FONT_SIZE, Declarations, Token, Value, pixels

Colour: TypeAlias = tuple[float, float, float, float]
"""Red, green, blue and opacity, from 0 to 1."""

_SYNONYMS = {
    "-webkit-background-clip": "background-clip",
    "-webkit-text-fill-color": "color",
    "-webkit-text-stroke": "text-shadow",
    "animation-name": "animation",
    "list-style": "list-style-type",
    "text-decoration-line": "text-decoration",
}
_BACKGROUND_KEYWORD = re.compile(
    r"none|initial|unset|inherit|(no-)?repeat(-.)?|scroll|fixed|top|left|right|bottom|center|auto|\w+-box"
)
# Icon fonts draw their pictures for the characters of private use.
_NO_LETTER = re.compile("[\0\ud800-\uf8ff]")
_LONGEST_VARIABLE = 16  # In tokens. Variables that each name the last one twice would grow without end.
_LONGEST_CHAIN = 4


@dataclass(frozen=True, eq=False)
class Variables:
    """Custom properties, such as `--brand`. An element that changes none shares its parent's."""

    values: Mapping[str, Value] = field(default_factory=dict)

    def changed(self, own: dict[str, Value]) -> "Variables":
        if own.items() <= self.values.items():
            return self
        values = {**self.values, **own}
        for _ in range(_LONGEST_CHAIN):  # One may name another that is declared after it.
            for name in own:
                values[name] = Variables(values).put_into(values[name])
        return Variables(values)

    def put_into(self, value: Value) -> Value:
        """With each `var()` that is known replaced by what it stands for."""
        tokens: list[Token] = []
        for token in value:
            is_variable = token.type == "function" and token.lower_name == "var"
            names = (
                (each.lower_value for each in token.arguments if each.type == "ident") if is_variable else ()
            )
            known = self.values.get(next(iter(names), ""), ())
            tokens += known if 0 < len(known) <= _LONGEST_VARIABLE else [token]
        return tuple(tokens)


class Style:
    def __init__(self, blocks: tuple[Declarations, ...], inherited: Variables) -> None:
        declarations = [each for block in blocks for each in block.normal]
        declarations += (each for block in blocks for each in block.important)
        self.variables = inherited.changed({name: value for name, value in declarations if name[:2] == "--"})
        self.values: dict[str, Value] = {}
        for name, value in declarations:
            if not name.startswith("--"):
                self.values.update(_longhand(name, self.variables.put_into(value)))

    def words(self, name: str) -> list[str]:
        return [token.lower_value for token in self.values.get(name, ()) if token.type == "ident"]

    def word(self, name: str) -> str:
        return next(iter(self.words(name)), "")

    def has(self, name: str) -> bool:
        return name in self.values and self.word(name) not in ("none", "initial", "unset")

    def length(self, name: str) -> float | None:
        return pixels(self.values[name][0], USUAL_FONT_SIZE) if name in self.values else None

    def calls(self, name: str) -> dict[str, list[float | None]]:
        """The functions in a value, such as `scale(0)`, with their arguments. A percentage is a share."""
        calls = {}
        for token in self.values.get(name, ()):
            if token.type == "function":
                arguments = [each for each in token.arguments if each.type not in ("whitespace", "literal")]
                calls[token.lower_name] = [pixels(each, USUAL_FONT_SIZE, whole=1) for each in arguments]
        return calls

    def sign(self, name: str) -> int:
        """Of a length in any unit. It is 0 for what is no length."""
        token = self.values[name][0] if name in self.values else None
        amount = token.value if token and token.type in ("dimension", "percentage", "number") else 0
        return int(amount > 0) - int(amount < 0)

    def content(self, attributes: Mapping[str, str | None]) -> str:
        """The words of a `::before` or an `::after`. Empty if it holds a counter or a picture."""
        parts = []
        for token in self.values.get("content", ()):
            if token == "/":  # What follows is only spoken.
                break
            if token.type == "string":
                parts.append(token.value)
            elif token.type == "function" and token.lower_name == "attr":
                parts.append(attributes.get(serialize(token.arguments).strip()) or "")
            else:
                return ""
        return _NO_LETTER.sub("", "".join(parts))

    def text_colour(self, inherited: Colour | None) -> Colour | None:
        if "color" in self.values and self.word("color") not in ("inherit", "unset", "currentcolor"):
            return _colour(self.values["color"][0])
        return None if self.words("color-scheme") == ["dark"] else inherited

    def backdrop(self, behind: Colour | None) -> Colour | None:
        """Its background, laid over what is behind it. None for a picture, or whatever else can't be told."""
        if any(map(_may_be_picture, self.values.get("background-image", ()))):
            return None
        if self.words("color-scheme") == ["dark"] or "inset" in self.words("box-shadow"):
            return None
        written = self.values.get("background-color")
        if not written or _BACKGROUND_KEYWORD.fullmatch(self.word("background-color")):
            return behind
        colour = _colour(written[0])
        if colour is None or (opacity := colour[3]) == 1:
            return colour
        if behind is None:
            return None
        red, green, blue = (opacity * colour[at] + (1 - opacity) * behind[at] for at in range(3))
        return red, green, blue, 1


def _longhand(name: str, value: Value) -> dict[str, Value]:
    """A declaration, as those that it sets of the properties that matter here."""
    match name:
        case "overflow":
            return {"overflow-x": value[:1], "overflow-y": value[-1:]}
        case "margin" | "padding" | "inset":
            top, right, bottom, left = (*value, value[1]) if len(value) == 3 else (value * 4)[:4]
            sides = {"top": top, "right": right, "bottom": bottom, "left": left}
            return {f"{name}-{side}".removeprefix("inset-"): (token,) for side, token in sides.items()}
        case "font":
            sizes = (each for each in value if each.type in ("dimension", "percentage") or _is_zero(each))
            return {"font-size": (next(sizes, value[-1]),)}
        case "background":
            colours = tuple(each for each in value if _colour(each))
            return {
                "background-color": colours[-1:],
                "background-image": tuple(each for each in value if _may_be_picture(each)),
            }
    return {_SYNONYMS.get(name, name): value}


def _is_zero(token: Token) -> bool:
    return bool(token.type == "number" and token.value == 0)


def _may_be_picture(token: Token) -> bool:
    if token.type == "ident" and _BACKGROUND_KEYWORD.fullmatch(token.lower_value):
        return False
    return token.type not in ("dimension", "percentage", "literal") and not (
        _is_zero(token) or _colour(token)
    )


def _colour(token: Token) -> Colour | None:
    try:
        parsed = parse_color(token)
    except ValueError:  # An empty `color()`.
        return None
    if parsed is None or isinstance(parsed, str) or parsed.space not in ("srgb", "hsl", "hwb"):
        return None
    red, green, blue = (min(max(each or 0, 0), 1) for each in parsed.to("srgb").coordinates)
    return red, green, blue, parsed.alpha
