"""A web address with or without its scheme, its `www.` or its last slash."""

import re
from collections.abc import Iterator
from itertools import product

from assay.evidence.quotes import Quote
from assay.evidence.rewritten.source import SourceText, Spans

_URL = re.compile(
    r"(?P<scheme>https?://)?(?:www\.)?(?P<rest>(?:[\w-]{1,63}\.){1,8}[^\W\d_]{2,24}(?:[:/?#]\S*)?)", re.I
)
# With one of these beside it, a print is part of another address, or of an email address.
_MORE_BEFORE = re.compile(r"(?:[\w@/-]|\w\.)$")
_MORE_AFTER = re.compile(r"[\w@/-]|[.?#=&%+~:]\w")


def find(value: str, _quote: Quote, source: SourceText) -> Iterator[Spans]:
    if not (url := _URL.fullmatch(value)):
        return
    # `http` for a printed `https` is a change, whereas a scheme that one side leaves out is understood.
    schemes = ("", url["scheme"]) if url["scheme"] else ("", "https://", "http://")
    parts = product(schemes, ("", "www."), [url["rest"].removesuffix("/")], ("", "/"))
    for span in source.prints_of(map("".join, parts)):
        if not _MORE_BEFORE.search(source.before(span)) and not _MORE_AFTER.match(source.after(span)):
            yield (span,)
