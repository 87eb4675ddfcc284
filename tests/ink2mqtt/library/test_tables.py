import contextlib
import sqlite3
import time
from pathlib import Path

import pytest

from ink2mqtt.library.store import FILE_NAME
from ink2mqtt.settings.model import Settings
from ink2mqtt.tools.client import open_library

EXPORTS = {
    1: {
        "examples": [{"id": 3, "label": "tür", "strokes": [[[0, 0.5], [9, 7]]]}],
        "counter_examples": [],
        "options": {"tür": {"rotation": "any", "direction": "never", "strictness": 0.7, "eager": False}},
        "builtin_off": ["star"],
        "sets": {"hall": ["tür"]},
        "tablets": {"panel": "hall"},
    },
    2: {
        "examples": [{"id": 1, "label": "tür", "strokes": [[[0, 0.5], [90, 70]]]}],
        "counter_examples": [{"id": 3, "label": None, "strokes": [[[0, 0], [80, 0]]]}],
        "options": {"tür": {"rotation": "any", "direction": "auto", "strictness": 0.7, "eager": True}},
        "builtin_off": ["star"],
        "off": ["tür"],
        "packs": ["digits", "gestures"],
        "sets": {"hall": ["tür", "pack:shapes"]},
        "tablets": {"panel": "hall"},
        "tablet_options": {"panel": {"expect": {"min": 5, "max": 30}}},
    },
}
DELETED_AT = 1799073876


def stored(folder, version):
    with contextlib.closing(sqlite3.connect(folder / FILE_NAME)) as db:
        db.executescript(Path(__file__).with_name(f"version{version}.sql").read_text("utf-8"))
    return lambda: open_library(Settings(state_dir=folder), direct=True)


@pytest.mark.parametrize("version", EXPORTS)
async def test_an_older_library_is_read_and_left_as_it_is(tmp_path, version):
    opened, before = stored(tmp_path, version), (tmp_path / FILE_NAME).read_bytes()
    async with opened() as library:
        assert await library.export() == EXPORTS[version]
        assert "star" not in (await library.request("info", {}))["labels"]
    assert (tmp_path / FILE_NAME).read_bytes() == before


@pytest.mark.parametrize("version", EXPORTS)
async def test_the_first_change_migrates_it_whole(tmp_path, version):
    opened, export, strokes = stored(tmp_path, version), EXPORTS[version], [[[0, 0], [50, 90], [99, 0]]]
    async with opened() as library:
        taught = await library.request("teach", {"nothing": True, "strokes": strokes})
    assert taught["example"] > 3
    async with opened() as library:
        added = {"id": taught["example"], "label": None, "strokes": strokes}
        assert await library.export() == {**export, "counter_examples": [*export["counter_examples"], added]}


async def test_a_deletion_of_version_2_can_be_undone(tmp_path, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: DELETED_AT + 60)
    async with stored(tmp_path, 2)() as library:
        assert await library.request("undo", {}) == {"label": "gone", "restored": 1}
        assert (await library.request("show", {"label": "gone"}))["strictness"] == 0.6
