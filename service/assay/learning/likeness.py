"""How alike two documents are, and a sketch by which a database finds the like ones."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b
from sys import getsizeof

import regex

from assay.evidence.folding import UNSPACED
from assay.learning.recent import Recent

SKETCH_SIZE = 48
"""How many of a document's words are indexed."""

_WORD = regex.compile(rf"[^\W_{UNSPACED}]{{2,}}")
_UNSPACED_PAIR = regex.compile(rf"[{UNSPACED}]{{2}}")
_NUMBER = regex.compile(r"\d+")
_LIKE_A_COPY = 0.9
"""Two copies share this much of all their words, and of all their numbers. OCR may misread the rest."""
_LEAST_VOTE = 0.1
"""What the commonest word counts for, so that documents which share only common words are still ranked."""
_BYTES_A_WORD = 70

_words = Recent[frozenset[str]](most_bytes=16 << 20)


def words_in(text: str) -> frozenset[str]:
    """In a script without spaces, each pair of characters stands for a word."""
    return _words.get(
        text,
        lambda: _find_words(text),
        lambda words: getsizeof(text) + getsizeof(words) + _BYTES_A_WORD * len(words),
    )


def _find_words(text: str) -> frozenset[str]:
    text = text.casefold()
    pairs = [] if text.isascii() else _UNSPACED_PAIR.findall(text, overlapped=True)
    return frozenset(_WORD.findall(text)).union(pairs)


def similarities(text: str, others: Iterable[str]) -> list[float]:
    """From 0 to 1: the cosine of their sets of words, in which a word that many have counts for less."""
    everyone = [words_in(each) for each in (text, *others)]
    ours, *theirs = everyone
    texts_with = Counter[str]()
    for words in everyone:
        texts_with.update(words)
    # Inverse document frequency. Of ten texts, a word in all weighs 0.69, and a word in two weighs 1.8.
    weights = {word: math.log1p(len(everyone) / count) for word, count in texts_with.items()}

    def weight_of(words: frozenset[str]) -> float:
        return math.fsum(map(weights.__getitem__, words))  # Exact, so a set's order makes no difference.

    our_weight = weight_of(ours)
    cosines = []
    for words in theirs:
        lengths = math.sqrt(our_weight * weight_of(words))
        cosines.append(weight_of(ours & words) / lengths if lengths else 0.0)
    return cosines


def is_copy(text: str, other: str) -> bool:
    """The same document, sent or scanned again. Two bills from one sender differ in their numbers."""
    if not _are_nearly_equal(words_in(text), words_in(other)):
        return False
    return _are_nearly_equal(frozenset(_NUMBER.findall(text)), frozenset(_NUMBER.findall(other)))


def _are_nearly_equal(ours: frozenset[str], theirs: frozenset[str]) -> bool:
    return len(ours & theirs) >= _LIKE_A_COPY * len(ours | theirs)


def sketch(text: str, tenant: str, name: str) -> list[int]:
    """The least hashes of a text's words. Like texts share many, unless their tenant or name differs.

    This is a bottom-k MinHash: a sample of the words, in which two texts tend to pick the same ones. The
    index of examples holds these hashes, so the recipe must not change.
    """
    key = blake2b(f"{name}/{tenant}".encode()).digest()
    digests = (blake2b(word.encode(), digest_size=8, key=key).digest() for word in words_in(text))
    return [int.from_bytes(each, signed=True) for each in heapq.nsmallest(SKETCH_SIZE, digests)]


def most_promising(postings: Mapping[int, Sequence[int]], depth: int, most: int) -> list[int]:
    """The `most` examples that share the most rare words with a text, by their serials.

    `postings` has, for each of the text's words, the newest `depth` examples that have it. Counting all of
    them would be slow, so a word's rarity is told from how far apart those lie. If the newest 24 reach back
    over 2,400 serials, one example in 100 has the word, and it gives each 4.6 (log 100) votes more than a
    word that all have.
    """
    if not postings:
        return []
    newest = max(map(max, postings.values()))
    oldest = min(map(min, postings.values()))
    gaps = {}
    for word, serials in postings.items():
        # With fewer than `depth`, these are all that have the word, however far back one looks.
        reaches_back_to = min(serials) if len(serials) == depth else oldest
        gaps[word] = (newest - reaches_back_to + 1) / len(serials)
    commonest = min(gaps.values())
    votes: defaultdict[int, float] = defaultdict(float)
    for word, serials in sorted(postings.items()):
        weight = math.log(gaps[word] / commonest) + _LEAST_VOTE
        for serial in serials:
            votes[serial] += weight
    return heapq.nlargest(most, votes, key=lambda serial: (votes[serial], serial))
