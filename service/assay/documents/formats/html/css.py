"""Which of a page's CSS declarations apply to each element, on a desktop's screen.

tinycss2 parses the CSS, and Lexbor matches the selectors.
"""

import operator
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

SCREEN_WIDTH, SCREEN_HEIGHT = 1280, 800
USUAL_FONT_SIZE = 16

Token: TypeAlias = Any
"""One of tinycss2's nodes."""
Value: TypeAlias = tuple[Token, ...]
"""What a declaration says after its colon, less the spaces."""
Specificity: TypeAlias = tuple[int, int, int]

_PIXELS = {
    "px": 1,
    "pt": 96 / 72,
    "pc": 16,
    "in": 96,
    "cm": 96 / 2.54,
    "mm": 96 / 25.4,
    "rem": USUAL_FONT_SIZE,
    "vw": SCREEN_WIDTH / 100,
    "vh": SCREEN_HEIGHT / 100,
}
_SCREEN = {"width": SCREEN_WIDTH, "height": SCREEN_HEIGHT}
_SIZE_FEATURE = re.compile(r"(min-|max-)?(?:device-)?(width|height)(:|[<>]=?)(\d*\.?\d+)(px|r?em|)")
_COMPARISONS = {
    "min-:": operator.ge,
    "max-:": operator.le,
    ":": operator.eq,
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}
_TRUE_FEATURES = ("orientation:landscape", "prefers-color-scheme:light", "hover:hover", "pointer:fine")
_TAG_AND_NAME = re.compile(r"(\w*)([.#][\w-]+)")
_BEFORE_OR_AFTER = re.compile(r"::?(before|after)\Z", re.IGNORECASE)
_FONT_SERVICE = re.compile(r"//fonts\.|//use\.typekit\.|font-?awesome")


@dataclass(frozen=True, eq=False)
class Declarations:
    """Those of one rule, or of one `style` attribute, in the order written."""

    normal: tuple[tuple[str, Value], ...]
    important: tuple[tuple[str, Value], ...]


_Match: TypeAlias = tuple[tuple[bool, Specificity], Declarations]


class StyleSheets:
    def __init__(self, page: LexborHTMLParser, saved: Mapping[str, str]) -> None:
        """`saved` holds the sheets that came with the page, by their addresses."""
        self.are_whole = True
        """False if the page links to a sheet that isn't at hand."""
        self.declarations_in = cache(_declarations)
        self._page = page
        self._named = _by_class_and_id(page)
        self._matches: dict[tuple[int, str], list[_Match]] = defaultdict(list)
        # A thread of mails repeats its rules for each one. Only the last of them counts.
        self._rules: dict[tuple[str, bool], Token] = {}
        for element in page.css("style, link[rel=stylesheet i]"):
            if _is_for_screen(tinycss2.parse_component_value_list(element.attributes.get("media") or "")):
                self._add_sheet(element, saved)
        for (_, is_layered), rule in self._rules.items():
            self._apply(rule, is_layered=is_layered)

    def rules_for(self, element: LexborNode, side: str = "") -> list[Declarations]:
        """The weakest first. Of two that are as specific, the later in the page is the stronger.

        With a `side`, they are those of its `::before` or `::after`.
        """
        matches = self._matches.get((element.mem_id, side), [])
        return [declarations for _, declarations in sorted(matches, key=operator.itemgetter(0))]

    def _add_sheet(self, element: LexborNode, saved: Mapping[str, str]) -> None:
        address = element.attributes.get("href") or ""
        sheet = element.text() if element.tag == "style" else saved.get(address)
        if sheet is None:
            self._miss(address)
        else:
            self._add_rules(tinycss2.parse_stylesheet(sheet, skip_comments=True), is_layered=False)

    def _miss(self, address: str) -> None:
        self.are_whole = self.are_whole and bool(_FONT_SERVICE.search(address))

    def _add_rules(self, rules: Iterable[Token], *, is_layered: bool) -> None:
        for rule in rules:
            if rule.type == "qualified-rule":
                key = (rule.serialize(), is_layered)
                self._rules.pop(key, None)
                self._rules[key] = rule
            elif rule.type == "at-rule" and rule.lower_at_keyword == "import":
                self._miss(tinycss2.serialize(rule.prelude))
            elif rule.type == "at-rule" and rule.content and _is_in_force(rule):
                inner = tinycss2.parse_rule_list(rule.content, skip_comments=True)
                self._add_rules(inner, is_layered=is_layered or rule.lower_at_keyword == "layer")

    def _apply(self, rule: Token, *, is_layered: bool) -> None:
        declarations = None
        for tokens in _between_commas(rule.prelude):
            selector, side, *_ = *_BEFORE_OR_AFTER.split(tinycss2.serialize(tokens).strip()), ""
            if not (elements := self._matching(selector, tokens)):
                continue
            declarations = declarations or _declarations(rule.content)
            strength = (not is_layered, _specificity(tokens))
            applied = {side.lower(): (strength, declarations)}
            if side and any(name.startswith("background") for name, _ in declarations.normal):
                # A box that is drawn beside the text may lie behind it.
                applied[""] = (strength, self.declarations_in("background-image: url()"))
            for part, match in applied.items():
                for element in elements:
                    self._matches[element.mem_id, part].append(match)

    def _matching(self, selector: str, tokens: list[Token]) -> list[LexborNode]:
        """Lexbor walks the whole page for each selector. Most can be settled by their names alone."""
        if not all(name.lower() in self._named for name in _names_in(tokens)):
            return []
        if simple := _TAG_AND_NAME.fullmatch(selector):
            tag, name = simple[1].lower(), simple[2]
            spellings = self._named.get(name.lower(), {})
            if spellings.keys() == {name}:
                return [element for element in spellings[name] if tag in ("", element.tag)]
        with suppress(SelectolaxError, UnicodeError):  # A browser too ignores a selector it doesn't know.
            return self._page.css(selector)
        return []


def pixels(token: Token, font_size: float, whole: float | None = None) -> float | None:
    """A length, or None for what is no plain length. A percentage is of `whole`."""
    if token.type == "number":
        return float(token.value)
    if token.type == "percentage" and (whole is not None or not token.value):
        return float(token.value * (whole or 0) / 100)
    if token.type == "dimension":
        unit = font_size if token.lower_unit == "em" else _PIXELS.get(token.lower_unit)
        return None if unit is None else float(token.value * unit)
    return None


def _declarations(written: str | list[Token]) -> Declarations:
    normal: list[tuple[str, Value]] = []
    important: list[tuple[str, Value]] = []
    for each in tinycss2.parse_blocks_contents(written, skip_comments=True, skip_whitespace=True):
        if each.type == "declaration" and (value := tuple(_solid(each.value))):
            (important if each.important else normal).append((each.lower_name, value))
    return Declarations(tuple(normal), tuple(important))


def _by_class_and_id(page: LexborHTMLParser) -> dict[str, dict[str, list[LexborNode]]]:
    """The elements of `.total` or `#total`, by each spelling of it. Without a doctype, case doesn't count."""
    named: dict[str, dict[str, list[LexborNode]]] = {}
    for attribute, sign in (("class", "."), ("id", "#")):
        for element in page.css(f"[{attribute}]"):
            for name in (element.attributes.get(attribute) or "").split():
                named.setdefault(sign + name.lower(), {}).setdefault(sign + name, []).append(element)
    return named


def _names_in(selector: list[Token]) -> Iterator[str]:
    for before, token in zip([None, *selector], selector, strict=False):
        if token.type == "hash":
            yield f"#{token.value}"
        elif token.type == "ident" and before == ".":
            yield f".{token.value}"


def _specificity(selector: list[Token]) -> Specificity:
    """Its ids, its classes and the like, and its tags. See https://www.w3.org/TR/selectors-4/#specificity."""
    ids = classes = tags = 0
    for before, token in zip([None, *selector], selector, strict=False):
        if token.type == "hash":
            ids += 1
        elif token.type == "function" and token.lower_name in ("is", "not", "has"):
            inner = max(map(_specificity, _between_commas(token.arguments)))
            ids, classes, tags = ids + inner[0], classes + inner[1], tags + inner[2]
        elif token.type == "function":
            classes += token.lower_name != "where"
        elif token.type == "[] block" or (token.type == "ident" and before in (".", ":")):
            classes += 1
        elif token.type == "ident":
            tags += 1
    return ids, classes, tags


def _is_in_force(rule: Token) -> bool:
    if rule.lower_at_keyword == "media":
        return _is_for_screen(rule.prelude)
    return rule.lower_at_keyword in ("layer", "supports") and "not" not in map(_word, rule.prelude)


def _is_for_screen(queries: list[Token]) -> bool:
    for query in _between_commas(queries):
        words = [word for word in map(_word, _solid(query)) if word not in ("only", "and")]
        if all(_holds(word) for word in words if word != "not") != ("not" in words):
            return True
    return False


def _holds(condition: str) -> bool:
    if size := _SIZE_FEATURE.fullmatch(condition):
        bound, side, sign, number, unit = size.groups("")
        compare = _COMPARISONS.get(bound + sign, operator.eq)
        return bool(compare(_SCREEN[side], float(number) * (USUAL_FONT_SIZE if "em" in unit else 1)))
    return condition in ("all", "screen", *_TRUE_FEATURES)


def _word(token: Token) -> str:
    """A keyword, or what stands in a pair of brackets, with no spaces."""
    written: str = tinycss2.serialize(token.content if token.type == "() block" else [token])
    return "".join(written.lower().split())


def _between_commas(tokens: list[Token]) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token == ",":
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _solid(tokens: Iterable[Token]) -> Iterator[Token]:
    return (token for token in tokens if token.type not in ("whitespace", "comment"))
