import contextlib
import sqlite3
from pathlib import Path

import pytest

from ink2mqtt.library.store import FILE_NAME
from ink2mqtt.settings.model import Settings
from ink2mqtt.tools.client import open_library

VERSION_1 = {
    "examples": [{"id": 3, "label": "tür", "strokes": [[[0, 0.5], [9, 7]]]}],
    "counter_examples": [],
    "options": {"tür": {"rotation": "any", "direction": "never", "strictness": 0.7, "eager": False}},
    "builtin_off": ["star"],
    "sets": {"hall": ["tür"]},
    "tablets": {"panel": "hall"},
}


@pytest.fixture
def opened(tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / FILE_NAME)) as db:
        db.executescript(Path(__file__).with_name("version1.sql").read_text("utf-8"))
    return lambda: open_library(Settings(state_dir=tmp_path), direct=True)


async def test_a_library_of_version_1_is_read_and_left_as_it_is(opened, tmp_path):
    before = (tmp_path / FILE_NAME).read_bytes()
    async with opened() as library:
        assert await library.export() == VERSION_1
    assert (tmp_path / FILE_NAME).read_bytes() == before


async def test_the_first_change_migrates_it_whole(opened):
    strokes = [[[0, 0], [50, 90], [99, 0]]]
    async with opened() as library:
        taught = await library.request("teach", {"nothing": True, "strokes": strokes})
    assert taught["example"] > 3
    async with opened() as library:
        counter_example = {"id": taught["example"], "label": None, "strokes": strokes}
        assert await library.export() == {**VERSION_1, "counter_examples": [counter_example]}
