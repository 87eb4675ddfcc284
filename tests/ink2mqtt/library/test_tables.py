import contextlib
import sqlite3
from pathlib import Path

from ink2mqtt.library.store import FILE_NAME
from ink2mqtt.settings.model import Settings
from ink2mqtt.tools.client import open_library


async def test_a_library_of_version_1_is_read(tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / FILE_NAME)) as db:
        db.executescript(Path(__file__).with_name("version1.sql").read_text("utf-8"))
    async with open_library(Settings(state_dir=tmp_path), direct=True) as library:
        assert await library.export() == {
            "examples": [{"id": 3, "label": "tür", "strokes": [[[0, 0.5], [9, 7]]]}],
            "options": {"tür": {"rotation": "any", "direction": "never", "strictness": 0.7}},
            "builtin_off": ["star"],
            "sets": {"hall": ["tür"]},
            "tablets": {"panel": "hall"},
        }
