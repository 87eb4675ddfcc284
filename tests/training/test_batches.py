import numpy as np

from training import batches


def test_a_seed_gives_the_same_sound_ink_every_time(monkeypatch):
    monkeypatch.setattr(batches, "SYMBOLS", 24)
    (first, unfinished), (again, _), (other, _) = map(batches.batch, (1, 1, 2))
    assert first.shape[:2] == (24, batches.DRAWINGS)
    assert np.isfinite(first).all()
    assert unfinished.any()
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
