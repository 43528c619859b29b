"""How alike two documents are, and a sketch by which a database finds the like ones."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b

import regex

from assay.evidence.folding import UNSPACED

SKETCH_SIZE = 48

_WORD = regex.compile(rf"[^\W_{UNSPACED}]{{2,}}")
_UNSPACED_PAIR = regex.compile(rf"[{UNSPACED}]{{2}}")
_NUMBER = regex.compile(r"\d+")
_LIKE_A_COPY = 0.9


def words_in(text: str) -> frozenset[str]:
    """In a script without spaces, each pair of characters stands for a word."""
    text = text.casefold()
    pairs = [] if text.isascii() else _UNSPACED_PAIR.findall(text, overlapped=True)
    return frozenset(_WORD.findall(text)).union(pairs)


def similarities(text: str, others: Iterable[str]) -> list[float]:
    """From 0 to 1: the cosine of their sets of words, in which a word that many have counts for less."""
    ours, *theirs = everyone = [words_in(each) for each in (text, *others)]
    counts = Counter(word for words in everyone for word in words)
    weights = {word: math.log1p(len(everyone) / count) for word, count in counts.items()}

    def mass(words: frozenset[str]) -> float:
        return math.fsum(map(weights.__getitem__, words))

    own = mass(ours)
    return [mass(ours & words) / (math.sqrt(own * mass(words)) or 1) for words in theirs]


def is_copy(text: str, other: str) -> bool:
    """The same document, sent or scanned again. Two bills from one sender differ in their numbers."""
    ours, theirs = words_in(text), words_in(other)
    if len(ours & theirs) < _LIKE_A_COPY * len(ours | theirs):
        return False
    numbers, other_numbers = (set(_NUMBER.findall(each)) for each in (text, other))
    return len(numbers & other_numbers) >= _LIKE_A_COPY * len(numbers | other_numbers)


def sketch(text: str, tenant: str, name: str) -> list[int]:
    """The least hashes of a text's words. Like texts share many, unless their tenant or name differs."""
    key = blake2b(f"{name}/{tenant}".encode()).digest()
    digests = (blake2b(word.encode(), digest_size=8, key=key).digest() for word in words_in(text))
    return [int.from_bytes(each, signed=True) for each in heapq.nsmallest(SKETCH_SIZE, digests)]


def most_promising(postings: Mapping[int, Sequence[int]], depth: int, most: int) -> list[int]:
    """The serials that share the most rare words, from the newest `depth` serials under each word.

    No word is counted. How far back its serials reach tells how rare it is.
    """
    if not postings:
        return []
    newest = max(map(max, postings.values()))
    oldest = min(map(min, postings.values()))
    gaps = {
        word: (newest - (min(serials) if len(serials) == depth else oldest) + 1) / len(serials)
        for word, serials in postings.items()
    }
    commonest = min(gaps.values())
    votes: defaultdict[int, float] = defaultdict(float)
    for word, serials in sorted(postings.items()):
        weight = math.log(gaps[word] / commonest) + 0.1
        for serial in serials:
            votes[serial] += weight
    return heapq.nlargest(most, votes, key=lambda serial: (votes[serial], serial))
