"""The cache of what is worked out from reviewed documents."""

from assay.learning.recent import Recent


def made_for(*keys):
    """The keys that had to be worked out, in a cache with room for ten letters."""
    cache, made = Recent(most_bytes=10), []
    for key in keys:
        assert cache.get(key, lambda key=key: made.append(key) or key.upper(), len) == key.upper()
    return made


def test_the_least_recently_used_makes_room():
    assert made_for("aaaa", "bbbb", "aaaa", "cccc", "aaaa", "bbbb") == ["aaaa", "bbbb", "cccc", "bbbb"]


def test_a_value_larger_than_the_cache_is_given_and_displaces_nothing():
    assert made_for("a", "b" * 11, "a", "b" * 11) == ["a", "b" * 11, "b" * 11]
