"""About how many tokens a text takes. Only the engine can count them, so plans made with this can fail."""

import re

# Digits count one by one, as most open models split them.
_TOKEN = re.compile(r"[A-Z]?[a-z]{1,7}|[A-Z]{1,3}|[-=_*#. ]{2,8}|[^ ]")


def estimate_tokens(text: str) -> int:
    _, count = _TOKEN.subn("", text)  # `findall` would keep every token.
    return count
