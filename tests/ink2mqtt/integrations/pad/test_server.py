"""Where the pad listens, whom it answers, and where its token may appear."""

import asyncio
import os
import pty
import socket
import ssl
import stat
import subprocess

import aiohttp
import pytest

from ink2mqtt.errors import UserError
from ink2mqtt.integrations.pad import messages, server
from ink2mqtt.integrations.pad.address import Address
from ink2mqtt.settings.model import PadSettings
from support.pad import BarePage, Site
from support.processes import INK2MQTT, require, until

PROXIED = Address("http", "127.0.0.1", 8765, "https://ink.example.org/pad")


async def handshake(http, url, **options):
    try:
        await (await http.ws_connect(url + "ws", **options)).close()
    except aiohttp.WSServerHandshakeError as error:
        return error.status
    return 101


async def test_only_the_pads_own_origin_and_names_are_answered(site, http):
    assert await handshake(http, site.url, origin=site.origin) == 101
    for origin in (None, "null", "http://example.org", "http://127.0.0.1:1", site.origin.replace("http", "https")):
        assert await handshake(http, site.url, origin=origin) == 403

    # DNS rebinding: the foreign page's name now points here, so its Origin and Host agree.
    rebound = f"example.org:{site.address.port}"
    assert await handshake(http, site.url, origin=f"http://{rebound}", headers={"Host": rebound}) == 403
    async with http.get(site.url, headers={"Host": rebound}) as response:
        assert response.status == 403


@pytest.mark.parametrize(
    "host", ["localhost:8765", "LOCALHOST", "192.168.1.4:8765", "[::1]:8765", "ink.example.org", socket.gethostname()]
)
def test_addresses_and_own_names_are_allowed_as_host(host):
    assert PROXIED.allows_host(host)


@pytest.mark.parametrize("host", ["", "example.org", "localhost.example.org", "127.0.0.1.example.org", "a:b", "["])
def test_other_names_are_not(host):
    assert not PROXIED.allows_host(host)


def test_behind_a_proxy_the_public_url_is_the_origin_and_the_link():
    assert PROXIED.allows_origin("https://ink.example.org", "127.0.0.1:8765")
    assert not PROXIED.allows_origin("http://ink.example.org", "127.0.0.1:8765")
    assert PROXIED.remote_urls() == ["https://ink.example.org/pad/"]


def test_links_for_other_devices_never_name_loopback(monkeypatch):
    monkeypatch.setattr("ink2mqtt.integrations.pad.address.network_addresses", lambda: ["192.168.1.4"])
    everywhere = Address("http", "0.0.0.0", 8765)
    assert (everywhere.local_url, everywhere.remote_urls()) == ("http://127.0.0.1:8765/", ["http://192.168.1.4:8765/"])
    assert Address("http", "::1", 8765).remote_urls() == Address("http", "localhost", 8765).remote_urls() == []
    assert Address("https", "fd00::4", 8765).remote_urls() == ["https://[fd00::4]:8765/"]


async def test_the_page_can_not_be_framed_and_serves_only_its_own_files(site, http):
    async with http.get(site.url) as response:
        assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]
        assert site.tokens.issue() not in await response.text()
    for path in ("static/..%2Ftokens.py", "static/"):
        async with http.get(site.url + path) as response:
            assert response.status in (403, 404)


@pytest.mark.parametrize(
    ("ingress", "source", "let_in"),
    [(True, "127.0.0.2", True), (True, "127.0.0.1", False), (False, "127.0.0.2", False)],
)
async def test_only_the_supervisors_address_needs_no_token_and_only_with_the_setting(serve, ingress, source, let_in):
    site = Site((await serve(pad={"port": 0, "ingress": ingress, "ingress_from": "127.0.0.2"})).state_dir)
    headers = {"X-Ingress-Path": "/api/hassio_ingress/abc", "X-Forwarded-For": "127.0.0.2"}
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(local_addr=(source, 0)), headers=headers) as http:
        async with http.get(site.url) as response:
            assert response.headers["Content-Security-Policy"].endswith("'self'" if let_in else "'none'")
        page = BarePage(await http.ws_connect(site.url + "ws", origin=site.origin))
        await page.socket.send_json({"type": "hello", "token": ""})
        assert (await page.socket.receive_json())["type"] == ("welcome" if let_in else "refused")

        named = {"Host": "ha.example.org:8123", "X-Forwarded-Host": "ha.example.org"}
        status = await handshake(http, site.url, origin="https://ha.example.org", headers=named)
        assert status == (101 if let_in else 403)
        assert await handshake(http, site.url, origin="https://example.org", headers=named) == 403


def test_through_the_ingress_links_name_home_assistants_host_and_not_the_containers():
    assert Address("http", "0.0.0.0", 8765).reached_by("ha.local").remote_urls() == ["http://ha.local:8765/"]
    assert PROXIED.reached_by("ha.local").remote_urls() == PROXIED.remote_urls()


async def test_it_listens_on_loopback_with_a_private_token_that_outlives_a_restart(serve, core, site):
    assert site.address.host == "127.0.0.1"
    file = core.state_dir / "pad" / "owner.token"
    token = file.read_text()
    assert len(token.strip()) >= 22 and stat.S_IMODE(file.stat().st_mode) == 0o600
    await serve.stop(core)
    await serve(pad={"port": 0})
    assert file.read_text() == token


def test_a_taken_port_is_an_error_only_if_someone_chose_it():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(UserError, match=f"port {port}: Address already in use"):
            server._listen(PadSettings(port=port))
        with server._listen(PadSettings.model_construct(set(), port=port)) as listener:
            assert listener.getsockname()[1] != port


async def test_pages_and_connections_past_their_limits_are_turned_away(site, http, open_socket, monkeypatch):
    monkeypatch.setattr(messages, "MAX_PAGES", 1)
    page = await open_socket()
    assert await handshake(http, site.url, origin=site.origin) == 503
    monkeypatch.setattr(messages, "MAX_CONNECTIONS", 1)
    reader, writer = await asyncio.open_connection("127.0.0.1", site.address.port)
    assert await reader.read() == b""
    writer.close()
    assert (await page.request("kiosks"))["status"] == "ok"


async def test_it_serves_https_when_given_a_certificate(serve, http, tmp_path):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    make = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=pad -addext subjectAltName=IP:127.0.0.1"
    )
    command = [require("openssl"), *make.split(), "-out", cert, "-keyout", key]
    await asyncio.to_thread(subprocess.run, command, check=True, capture_output=True)
    with pytest.raises(UserError, match="the pad can't use"):
        await serve(pad={"port": 0, "cert_file": cert, "key_file": cert})

    site = Site((await serve(pad={"port": 0, "cert_file": cert, "key_file": key})).state_dir)
    assert site.url.startswith("https://")
    assert await handshake(http, site.url, origin=site.origin, ssl=ssl.create_default_context(cafile=cert)) == 101


async def test_a_log_gets_neither_the_token_nor_a_traceback_for_a_malformed_request(start_daemon):
    daemon = await start_daemon('log_level = "debug"\n[pad]\nport = 0')
    site = Site(daemon.state_dir)
    reader, writer = await asyncio.open_connection("127.0.0.1", site.address.port)
    writer.write(b"GET / HTTP/1.1\r\nnot a header\r\n\r\n")
    assert b"400" in await reader.read()
    writer.close()
    await daemon.stop()
    assert site.url in daemon.log
    assert site.tokens.issue() not in daemon.log and "Traceback" not in daemon.log


async def test_a_terminal_gets_the_link(mosquitto, tmp_path):
    screen, terminal = pty.openpty()
    shown = bytearray()
    asyncio.get_running_loop().add_reader(screen, lambda: shown.extend(os.read(screen, 4096)))
    flags = ["--broker", mosquitto.url, "--state-dir", tmp_path / "state", "--pad-port", "0"]
    process = await asyncio.create_subprocess_exec(*INK2MQTT, "run", *flags, stdout=terminal, stderr=terminal)
    try:
        await until(lambda: b"--pad-host 0.0.0.0" in shown, explain=lambda: shown)
        assert Site(tmp_path / "state").link().encode() in shown
    finally:
        process.kill()
        await process.wait()
        asyncio.get_running_loop().remove_reader(screen)
        os.close(screen)
        os.close(terminal)
