import contextlib
import time
from datetime import date

import numpy as np
import pytest

from ink2mqtt.history.record import Kind, Record
from ink2mqtt.history.store import DAY_S, Count, NewerFile, Query, Store


def record(name, tablet="hall", label="star", age_s=0, score=0.9, points=3, **more):
    message = {
        "id": str(name),
        "tablet": tablet,
        "label": label if score >= 0.5 else None,
        "reason": None if score >= 0.5 else "unknown",
        "candidates": [{"label": label, "score": score}],
        "time": time.time() - age_s,
        **more,
    }
    return Record.of(message, [np.random.default_rng(points).random((points, 2))], True)


@pytest.fixture
def store(tmp_path):
    with contextlib.closing(Store(tmp_path, days=14, max_bytes=1e6)) as opened:
        yield opened


def ids(store, **query):
    return [each.id for _, each in store.page(Query(**query), 1000)]


def on_disk(folder):
    return b"".join(each.read_bytes() for each in folder.iterdir())


def test_results_are_chosen_by_tablet_symbol_place_and_time(store):
    store.add([record(1, age_s=100), record(2, "desk"), record(3, score=0.3), record(4, score=0.01), record(1)])
    assert ids(store) == ["4", "3", "2", "1"]
    assert (ids(store, tablet="desk"), ids(store, before=2), ids(store, until=time.time() - 50)) == (
        ["2"],
        ["1"],
        ["1"],
    )
    assert (ids(store, label="star"), ids(store, label="star", near_misses=True)) == (["2", "1"], ["3", "2", "1"])
    today = date.fromtimestamp(store.find("2").time).toordinal()
    assert store.counts(Query("desk")) == [Count("desk", "star", today, Kind.FIRED, 1)]


def test_of_a_sketch_only_the_shapes_that_stand_are_kept(store):
    sketched = {"mode": "sketch", "replaces": []}
    store.add([record(1, **sketched), record(2, score=0, **sketched), record(3, mode="sketch", replaces=["1"])])
    assert (ids(store), store.counts(Query())) == (["3"], [])


def test_what_is_too_old_is_never_shown_and_is_then_erased(store, tmp_path):
    store.add([record("an old result", age_s=14.1 * DAY_S), record("new", age_s=13.9 * DAY_S)])
    store.commit()
    assert (ids(store), store.find("an old result")) == (["new"], None)
    assert b"an old result" in on_disk(tmp_path)
    store.expire()
    assert b"an old result" not in on_disk(tmp_path)


def test_the_files_keep_within_their_limit_and_the_oldest_results_go(store, tmp_path):
    for batch in range(60):
        store.add([record(batch * 10 + n, points=300 + n) for n in range(10)])
        store.commit()
        assert len(on_disk(tmp_path)) <= 1e6 + 2**15  # the log's index is 32 KiB
    assert 100 < len(kept := ids(store)) < 600
    assert kept == [str(n) for n in range(599, 599 - len(kept), -1)]


def test_forgetting_leaves_no_trace_in_files_that_only_their_owner_reads(store, tmp_path):
    store.add([record(n, "the bedroom" if n % 2 else "hall") for n in range(200)])
    store.commit()
    store.forget("the bedroom")
    assert (len(ids(store)), b"the bedroom" in on_disk(tmp_path)) == (100, False)
    assert {each.stat().st_mode & 0o077 for each in tmp_path.iterdir()} == {0}


def test_a_file_of_a_later_release_is_refused(store, tmp_path):
    store._db.execute("PRAGMA user_version = 99")
    with pytest.raises(NewerFile):
        Store(tmp_path, 14, 1e6)
