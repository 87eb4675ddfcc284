import os
import stat

import pytest

from ink2mqtt.system.files import write_private, write_whole


@pytest.fixture(autouse=True)
def _usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.mark.parametrize(
    ("write", "before", "after"),
    [
        (write_whole, None, 0o644),
        (write_whole, 0o640, 0o640),
        (write_private, None, 0o600),
        (write_private, 0o644, 0o600),
    ],
)
def test_who_may_read_a_file(tmp_path, write, before, after):
    path = tmp_path / "file"
    if before:
        path.touch(before)
    write(path, b"new")
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (b"new", after)
    assert list(tmp_path.iterdir()) == [path]


def test_a_failure_leaves_the_earlier_file_and_no_draft(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(b"old")
    with pytest.raises(TypeError):
        write_whole(path, "not bytes")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"old", [path])
