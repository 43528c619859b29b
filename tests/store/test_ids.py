"""Ids sort by age: the queue and every cursor count on it."""

import time

from assay.store.columns import new_id


def test_ids_keep_their_order_when_the_clock_stands_still_or_goes_back(monkeypatch):
    now = time.time_ns()
    readings = iter([now] * 50 + [now - 10**9] * 50)
    with monkeypatch.context() as patched:
        patched.setattr(time, "time_ns", lambda: next(readings, now))
        ids = [new_id() for _ in range(100)]
    assert ids == sorted(ids)
