"""RTF's groups, control words and text, as a tree. Encodings are dealt with here, and formatting is not.

rtfparse has such a tree, but garbles text whose font has a code page of its own.
"""

import re
from codecs import getincrementaldecoder, lookup
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from striprtf.striprtf import charset_map

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?"
    rb"|(?P<text>(?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\[\\{}])++)"
    rb"|(?P<symbol>\\?.)",
    re.DOTALL,
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)|[\r\n\0]+", re.DOTALL)
_DOCUMENT_CODECS = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850"}
_FONT_CODECS = {**charset_map, 2: "latin-1"}  # Set 2 is that of symbol fonts, which go by the byte.


class Word(NamedTuple):
    name: str
    number: int | None = None


@dataclass
class Group:
    items: list["Item"] = field(default_factory=list)
    name: str = ""
    """Its first control word, which says what it holds if that isn't more of the text."""
    is_optional: bool = False
    """Whether it is marked `\\*`, to be skipped by readers that don't know it."""

    def groups(self, name: str) -> Iterator["Group"]:
        """The outermost of this name, at any depth."""
        for item in self.items:
            if isinstance(item, Group):
                yield from [item] if item.name == name else item.groups(name)

    def first(self, name: str) -> "Group":
        """An empty group if there is none."""
        return next(self.groups(name), Group())

    def words(self) -> dict[str, int | None]:
        """Its own control words, and not those of inner groups."""
        return dict(item for item in self.items if isinstance(item, Word))

    def text(self) -> str:
        """With that of inner groups, unless they are optional."""
        parts = []
        for item in self.items:
            if isinstance(item, str):
                parts.append(item)
            elif isinstance(item, Group) and not item.is_optional:
                parts.append(item.text())
        return "".join(parts)


Item: TypeAlias = Group | Word | str | bytes


class Tree(NamedTuple):
    root: Group
    is_complete: bool


class _Encoding(NamedTuple):
    font: int | None = None
    stand_ins: int = 1
    """How many characters follow each `\\u`, for readers that don't know Unicode."""


def parse(content: bytes) -> Tree:
    return _Parser().parse(content)


class _Parser:
    def __init__(self) -> None:
        self._open = [(Group(), _Encoding())]
        self._codec = "cp1252"
        self._default_font: int | None = None
        self._font_codecs: dict[int | None, str] = {}
        self._to_skip = 0
        self._utf16 = getincrementaldecoder("utf-16-le")("replace")  # An emoji takes two escapes.

    def parse(self, content: bytes) -> Tree:
        root, position = self._open[0][0], content.index(b"{") + 1
        while self._open and (token := _TOKEN.match(content, position)):
            position = token.end()
            if token["text"]:
                self._add_text(_ESCAPE.sub(_unescaped, token["text"]))
            elif token["word"] == b"bin":
                position += max(int(token["number"] or 0), 0)
                self._open[-1][0].items.append(content[token.end() : position])
            elif token["word"]:
                self._add_word(
                    Word(token["word"].decode(), int(token["number"]) if token["number"] else None)
                )
            else:
                self._add_symbol(token["symbol"].decode("latin-1"))
        # A brace too many would end the document before its text does.
        return Tree(root, is_complete=not self._open and not re.search(rb"\\par\b", content[position:]))

    def _add_symbol(self, symbol: str) -> None:
        group, encoding = self._open[-1]
        if symbol == "{":
            group.items.append(inner := Group())
            self._open.append((inner, encoding))
        elif symbol == "}":
            self._open.pop()
        elif symbol == "\\*":
            group.is_optional |= not group.items
        else:
            self._add_word(Word("par" if symbol[-1] in "\r\n" else symbol[-1]))
            return
        self._to_skip = 0

    def _add_word(self, word: Word) -> None:
        group, encoding = self._open[-1]
        name, number = word
        if self._to_skip and name != "u":
            self._to_skip -= 1
            return
        if name == "u" and number is not None:
            group.items.append(self._utf16.decode((number % 0x10000).to_bytes(2, "little")))
            self._to_skip = encoding.stand_ins
            return
        if not group.items:
            group.name = name
        group.items.append(word)
        if name in ("f", "plain"):
            self._open[-1] = group, encoding._replace(font=number)
        elif name == "uc":
            self._open[-1] = group, encoding._replace(stand_ins=max(number or 0, 0))
        elif name == "deff":
            self._default_font = number
        elif name == "ansicpg" or name in _DOCUMENT_CODECS:
            self._codec = _DOCUMENT_CODECS.get(name) or _known(f"cp{number}") or self._codec
        elif name == "fcharset" and number in _FONT_CODECS:
            self._font_codecs[encoding.font] = _known(_FONT_CODECS.get(number or 0, "")) or self._codec
        elif name == "cpg" and (codec := _known(f"cp{number}")):
            self._font_codecs[encoding.font] = codec

    def _add_text(self, encoded: bytes) -> None:
        group, encoding = self._open[-1]
        encoded, self._to_skip = encoded[self._to_skip :], max(self._to_skip - len(encoded), 0)
        font = self._default_font if encoding.font is None else encoding.font
        # The markup of a mail's HTML is in the document's code page, whatever the font around it.
        codec = self._codec if group.name == "htmltag" else self._font_codecs.get(font, self._codec)
        if encoded:
            group.items.append(encoded.decode(codec, errors="replace"))


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return bytes([int(escape[1], 16)]) if escape[1] else escape[2] or b""


def _known(codec: str) -> str | None:
    try:
        return lookup(codec).name
    except LookupError:
        return None
