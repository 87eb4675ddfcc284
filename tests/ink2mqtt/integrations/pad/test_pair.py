"""`ink2mqtt pair`, on the state directory of a daemon."""

import asyncio
import json
import os

import pytest
import segno

from ink2mqtt.integrations.pad import qr
from ink2mqtt.integrations.pad.address import Address, folder_in
from ink2mqtt.integrations.pad.tokens import Tokens
from support.processes import cli


@pytest.fixture
def folder(tmp_path):
    folder_in(tmp_path).mkdir()
    Address("http", "127.0.0.1", 8765, "https://ink.example.org").save(folder_in(tmp_path))
    return folder_in(tmp_path)


def pair(state_dir, *args):
    return cli("pair", "--state-dir", state_dir, *args)


async def test_a_kiosk_paired_beside_a_running_daemon_is_let_in_at_once(site, open_socket, client):
    paired = json.loads((await asyncio.to_thread(pair, site.state_dir, "--kiosk", "Küche & Flur", "--json")).stdout)
    assert paired["link"] == f"{site.url}#token={paired['token']}&tablet=K%C3%BCche+%26+Flur"
    assert (await open_socket(paired["token"], "Küche & Flur")).welcome["role"] == "kiosk"


def test_the_qr_code_is_of_the_link(folder):
    shown = pair(folder.parent).stdout
    link = f"https://ink.example.org/#token={Tokens(folder).issue()}"
    assert link in shown.splitlines()

    halves = {"█": (0, 0), "▀": (0, 1), "▄": (1, 0), " ": (1, 1)}
    lines = [line[2:] for line in shown.splitlines() if "▀" in line or "█" in line]
    modules = [[halves[char][half] for char in line] for line in lines for half in (0, 1)]
    wanted = [list(row) for row in segno.make_qr(link).matrix_iter(border=qr.BORDER)]
    assert modules[: len(wanted)] == wanted


def test_kiosks_are_listed_and_revoked_one_at_a_time(folder):
    tokens = Tokens(folder)
    owner, hall, door = tokens.issue(), tokens.issue("hall"), tokens.issue("..")
    assert pair(folder.parent, "--list").stdout.split() == ["..", "hall"]
    assert "`ink2mqtt pair --kiosk hall` makes" in pair(folder.parent, "--kiosk", "hall", "--revoke").stdout
    assert [tokens.role(owner, "hall"), tokens.role(hall, "hall"), tokens.role(door, "..")] == ["owner", None, "kiosk"]
    assert "no kiosk is called 'hall'" in pair(folder.parent, "--kiosk", "hall", "--revoke").stderr

    pair(folder.parent, "--revoke")
    assert [tokens.role(owner, "hall"), tokens.role("", "hall"), tokens.role(door, "..")] == [None, None, "kiosk"]
    assert tokens.issue() != owner


def test_a_kiosks_link_with_its_gestures_is_a_second_one_and_is_revoked_with_the_first(folder):
    tokens = Tokens(folder)
    plain = tokens.issue("hall")
    guided = json.loads(pair(folder.parent, "--kiosk", "hall", "--show-gestures", "--json").stdout)["token"]
    assert [tokens.role(plain, "hall"), tokens.role(guided, "hall")] == ["kiosk", "kiosk_with_guide"]
    assert tokens.kiosks() == ["hall"] and tokens.role(guided, "door") is None
    tokens.revoke("hall")
    tokens.issue("hall", guide=True)
    assert [tokens.role(plain, "hall"), tokens.role(guided, "hall")] == [None, None]
    assert "goes with --kiosk" in pair(folder.parent, "--show-gestures").stderr


def test_no_link_is_made_for_a_folder_that_no_daemon_used(tmp_path):
    result = pair(tmp_path)
    assert result.returncode == 1 and "start `ink2mqtt run` first" in result.stderr
    assert not list(tmp_path.iterdir())


def test_an_empty_kiosk_name_does_not_give_the_owners_link(folder):
    result = pair(folder.parent, "--kiosk", "")
    assert result.returncode == 1 and "token" not in result.stdout


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_token_made_under_sudo_belongs_to_the_daemon(folder):
    os.chown(folder, 61234, 61234)
    Tokens(folder).issue("hall")
    assert [file.stat().st_uid for file in folder.glob("*.token")] == [61234]
