import zipfile

import pytest

from ink2mqtt.errors import UserError
from ink2mqtt.integrations.pad.address import folder_in
from ink2mqtt.integrations.pad.tokens import Tokens
from ink2mqtt.tools.backup import back_up, restore
from support.ink import shape


@pytest.fixture
def tokens(tmp_path):
    folder_in(tmp_path).mkdir()
    return Tokens(folder_in(tmp_path))


@pytest.fixture
def file(ask, tokens, tmp_path, tmp_path_factory):
    """Made while the library is open."""
    tokens.issue("wall")
    file = tmp_path_factory.mktemp("backups") / "ink.zip"
    assert back_up(tmp_path, file) == (1, 1, 0)
    return file


async def test_a_backup_is_private_and_gives_a_new_machine_the_library_and_the_kiosks(ask, open_with, tokens, file):
    assert file.stat().st_mode & 0o077 == 0
    restore(file, other := file.parent / "new")
    assert Tokens(folder_in(other)).role(tokens.issue("wall"), "wall") == "kiosk"
    exported = await ask("export")
    assert (await (await open_with(state_dir=other))("export"))["examples"] == exported["examples"]


async def test_a_restore_waits_for_the_daemon_and_keeps_what_it_replaces(ask, open_with, tokens, file, tmp_path):
    await ask("teach", label="later", strokes=shape("star"))
    tokens.issue("later")
    with pytest.raises(UserError, match="Stop it before restoring"):
        restore(file, tmp_path)
    await open_with(state_dir=file.parent / "elsewhere")
    replaced = (tmp_path / "library.sqlite3").read_bytes()
    for _ in range(2):
        restore(file, tmp_path)
    assert (tokens.kiosks(), (tmp_path / "library.sqlite3.old").read_bytes()) == (["wall"], replaced)
    assert [each["label"] for each in (await (await open_with())("export"))["examples"]] == ["house"]


@pytest.mark.parametrize("members", [None, {}, {"library.sqlite3": b""}, {"library.sqlite3": b"x" * 9000}])
async def test_what_is_no_whole_backup_changes_nothing(file, members):
    if members is None:
        file.write_bytes(file.read_bytes()[:-200])
    else:
        with zipfile.ZipFile(file, "w") as archive:
            for name, content in members.items():
                archive.writestr(name, content)
    with pytest.raises(UserError, match="not a whole backup"):
        restore(file, file.parent / "new")
    assert list(file.parent.iterdir()) == [file]


async def test_a_backup_never_replaces_another_kind_of_file(ask, tmp_path):
    with pytest.raises(UserError, match="is no backup"):
        back_up(tmp_path, tmp_path / "library.sqlite3")
    with pytest.raises(UserError, match="there is no library"):
        back_up(tmp_path / "typo", tmp_path / "ink.zip")
