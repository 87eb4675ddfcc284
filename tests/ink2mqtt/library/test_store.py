import contextlib
import os
import shutil
import sqlite3
import tempfile
from pathlib import Path

import psutil
import pytest

from ink2mqtt.errors import SetupError
from ink2mqtt.library.catalog import Change, Example, Setup, digest_of, ink_as_lists, pack_ink
from ink2mqtt.library.store import Store
from ink2mqtt.library.tables import SCHEMA_VERSION
from support.ink import NEW_SYMBOL, shape


@pytest.fixture
def path(tmp_path):
    ink = pack_ink(NEW_SYMBOL)
    with contextlib.closing(Store(tmp_path / "state")) as store:
        store.write(Change(Setup(), [Example(1, "house", digest_of(ink), ink)]), store.load())
    return store.path


def run_sql(path, statement):
    with contextlib.closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)


def test_ink_is_kept_exactly_in_a_private_folder(path):
    with contextlib.closing(Store(path.parent)) as store:
        assert ink_as_lists(store.load().examples[1].ink) == NEW_SYMBOL
    assert path.parent.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: run_sql(path, f"PRAGMA user_version = {SCHEMA_VERSION + 1}"), "newer ink2mqtt"),
        (lambda path: run_sql(path, "PRAGMA application_id = 0"), "not an ink2mqtt library"),
        (lambda path: run_sql(path, "UPDATE examples SET ink = zeroblob(9)"), "example 1 is not what was stored"),
        (lambda path: run_sql(path, "UPDATE setup SET document = '{}'"), "damaged"),
        (lambda path: path.write_bytes(b""), "damaged"),
        (lambda path: path.write_bytes(b"not a database" * 100), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
    ],
)
def test_a_newer_or_damaged_file_is_refused_and_left_untouched(path, spoil, cause):
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(SetupError, match=cause), contextlib.closing(Store(path.parent)) as store:
        store.load()
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


def test_there_is_only_one_writer(path):
    with contextlib.closing(Store(path.parent)), pytest.raises(SetupError, match="already using"):
        Store(path.parent)


async def test_a_full_disk_is_reported_and_logged_and_loses_nothing(path, start_daemon, client):
    daemon = await start_daemon(state_dir=path.parent)
    process, large = psutil.Process(daemon.process.pid), [[[x, x * x % 97] for x in range(5000)]]
    process.rlimit(psutil.RLIMIT_FSIZE, (path.stat().st_size, psutil.RLIM_INFINITY))
    assert "could not be stored" in (await client.request("teach", label="large", strokes=large))["error"]
    assert (await client.request("recognize", strokes=large))["data"]["label"] != "large"
    process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)
    assert (await client.request("teach", label="later", strokes=shape("star")))["status"] == "ok"
    daemon.kill()
    assert "could not be stored" in daemon.log
    with contextlib.closing(Store(path.parent)) as store:
        assert list(store.load().symbols) == ["house", "later"]


def crash_in_mid_write(path):
    """Leave a torn file and its journal, as a power cut does."""
    with contextlib.closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA cache_size = 1")
        db.execute("UPDATE examples SET label = 'torn'")
        db.execute("INSERT INTO deletions VALUES (1, zeroblob(500000))")
        files = {each: each.read_bytes() for each in path.parent.iterdir()}
    assert len(files) == 2
    for each, content in files.items():
        each.write_bytes(content)


def labels(path):
    with contextlib.closing(Store(path.parent)) as store:
        return list(store.load().symbols)


def test_a_write_that_was_cut_off_is_rolled_back(path):
    crash_in_mid_write(path)
    assert labels(path) == ["house"]


def test_half_a_write_is_rolled_back_though_every_page_is_sound(path, tmp_path):
    shutil.copy(path, half := tmp_path / "half")
    run_sql(half, "UPDATE examples SET label = 'torn'")
    crash_in_mid_write(path)
    shutil.copy(half, path)
    assert labels(path) == ["house"]


@pytest.mark.parametrize("version", [1, 2])
def test_a_stale_journal_is_not_replayed_over_a_restored_file(path, tmp_path, version):
    backup, ink = tmp_path / "backup" / path.name, pack_ink(shape("star"))
    if version == 1:
        backup.parent.mkdir()
        with contextlib.closing(sqlite3.connect(backup)) as db:
            db.executescript(Path(__file__).with_name("version1.sql").read_text("utf-8"))
    else:
        with contextlib.closing(Store(backup.parent)) as store:
            store.write(Change(Setup(), [Example(1, "tür", digest_of(ink), ink)]), store.load())
    crash_in_mid_write(path)
    shutil.copy(backup, path)
    assert labels(path) == ["tür"]


def test_a_new_library_belongs_to_the_owner_of_its_folder(tmp_path):
    # Only root can make a file for someone else.
    owner = 4321 if os.geteuid() == 0 else os.geteuid()
    os.chown(tmp_path, owner, -1)
    with contextlib.closing(Store(tmp_path)) as store:
        store.write(Change(Setup(sets={"s": []})), store.load())
    assert [each.stat().st_uid for each in tmp_path.iterdir()] == [owner]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can leave a file in someone else's folder")
def test_a_library_that_root_left_in_the_daemons_folder_is_taken_over_whole():
    # Not in tmp_path, which other users can't enter.
    with tempfile.TemporaryDirectory() as folder:
        path, user = Path(folder, "library.sqlite3"), 4321
        with contextlib.closing(sqlite3.connect(path)) as db:
            db.executescript(Path(__file__).with_name("version1.sql").read_text())
        path.chmod(0o644)
        with contextlib.closing(Store(path.parent)) as store:
            examples = store.load().examples
        os.chown(folder, user, -1)
        os.setresuid(user, user, 0)
        try:
            with contextlib.closing(Store(path.parent)) as store:
                store.write(Change(Setup(sets={"s": []})), store.load())
        finally:
            os.setresuid(0, 0, 0)
        with contextlib.closing(Store(path.parent)) as store:
            after = store.load()
        assert examples
        assert (after.examples, after.setup.sets) == (examples, {"s": []})
        assert [each.stat().st_uid for each in path.parent.iterdir()] == [user]
