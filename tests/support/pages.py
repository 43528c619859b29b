import re
from html import unescape


def words_of(response):
    """A page as it reads, on one line."""
    return " ".join(unescape(re.sub("<[^>]*>", " ", response.text)).split())
