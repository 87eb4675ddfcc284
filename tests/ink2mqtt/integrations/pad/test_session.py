"""The WebSocket: who may do what, what becomes of ink, and the limits."""

import asyncio
import contextlib

import pytest
from aiohttp import WSCloseCode

from ink2mqtt.integrations.pad import journal, messages, relay, session
from ink2mqtt.integrations.pad.notices import MAX_CHARACTERS, read_notice
from ink2mqtt.integrations.pad.pictures import THUMBNAIL_GRID, THUMBNAIL_POINTS, thumbnail
from support.ink import NEW_SYMBOL, shape
from support.processes import until

STAR = shape("star")


def pen_steps(client):
    return [event["type"] for event in client.seen("ink/desk/pen") if event["type"] != "pulse"]


async def test_a_page_hears_its_own_tablet_only(open_socket, client):
    page = await open_socket()
    await client.draw("other", shape("circle"))
    await client.next("ink/other/symbol")
    await page.draw(STAR)
    assert (await page.next("result"))["data"] == await client.next("ink/desk/symbol")


async def test_the_pad_works_with_messagepack_output(serve, core, site, open_socket, client):
    await serve.stop(core)
    await serve(pad={"port": site.address.port}, output="msgpack")
    page = await open_socket()
    await page.draw(STAR)
    assert (await page.next("result"))["data"]["label"] == "star"


@pytest.mark.parametrize("token", ["", "wrong", "é"])
async def test_a_wrong_token_is_told_nothing(open_socket, token):
    page = await open_socket(token, welcome=False)
    assert await page.closed() == session.CLOSE_REFUSED
    assert [(message["type"], message["cause"]) for message in page.heard] == [("refused", "token")]


@pytest.mark.parametrize("tablet", ["bridge", "+", "a/b", "_bench1"])
async def test_a_page_can_not_publish_outside_a_tablets_topic(open_socket, tablet):
    page = await open_socket(tablet=tablet, welcome=False)
    assert await page.closed() == session.CLOSE_REFUSED


async def test_a_kiosk_draws_as_its_own_tablet_and_can_do_nothing_else(site, core, open_socket):
    token = site.tokens.issue("hall")
    site.tokens.issue("door")
    assert await (await open_socket(token, "door", welcome=False)).closed() == session.CLOSE_REFUSED

    page = await open_socket(token, "hall")
    for op in ("teach", "delete", "library", "thumbnails", "invitation", "revoke"):
        assert (await page.request(op, label="star", strokes=NEW_SYMBOL))["error"] == "a kiosk can only draw"
    assert await page.next("tablet") == {"type": "tablet", "mode": "gestures", "listening": True}
    await page.draw(STAR)
    result = (await page.next("result"))["data"]
    assert (result["tablet"], result["label"]) == ("hall", "star")


async def test_revoking_a_token_closes_its_open_pages(site, open_socket, monkeypatch):
    monkeypatch.setattr(session, "BEAT_S", 0.02)
    kiosk, owner = await open_socket(site.tokens.issue("hall"), "hall"), await open_socket()
    site.tokens.revoke("hall")
    assert await kiosk.closed() == session.CLOSE_REFUSED
    assert (await owner.request("kiosks"))["status"] == "ok"


async def test_ink_that_the_network_held_up_is_dropped_with_the_rest_of_its_symbol(open_socket, client):
    page = await open_socket()
    line = shape("swipe_right")[0]
    await page.pen("down", line[:1])
    await page.pen("up", line[1:], age_ms=relay.STALE_MS + 1)
    await page.draw(shape("swipe_down"))
    assert (await page.next("dropped"))["burst"] == 1

    await page.draw(STAR, burst=2)
    assert (await page.next("result"))["data"]["label"] == "star"
    await client.next("ink/desk/symbol")
    assert pen_steps(client) == ["down", "cancel", "down", "up"]


async def test_a_page_that_comes_back_is_sent_what_it_missed_and_told_if_that_is_not_all(
    open_socket, client, monkeypatch
):
    monkeypatch.setattr(journal, "RESULTS", 2)
    first = await open_socket()
    await first.draw(STAR)
    heard = (await first.next("result"))["heard"]
    await first.socket.close()
    await until(lambda: client.seen("ink/desk/pen")[-1]["type"] == "cancel")
    for label in ("heart", "spiral"):
        await client.draw("desk", shape(label))
    await until(lambda: len(client.seen("ink/desk/symbol")) == 3)

    for since, resumed in [(heard, True), (first.welcome["heard"], False)]:
        page = await open_socket(heard=since)
        assert [(await page.next("result"))["data"]["label"] for _ in range(2)] == ["heart", "spiral"]
        assert page.welcome["resumed"] is resumed
    assert not (await open_socket(heard=["of a daemon that has restarted", 1])).welcome["resumed"]


async def test_a_page_that_connects_again_ends_its_old_connection_and_the_ink_in_it(open_socket, client):
    old = await open_socket(page="one")
    await old.pen("down", STAR[0])
    await client.next("ink/desk/pen")
    await open_socket(page="one")
    assert await old.closed() == WSCloseCode.OK
    await until(lambda: pen_steps(client) == ["down", "cancel"])


async def test_ink_and_pings_do_not_wait_for_a_slow_request(open_socket, core):
    page = await open_socket()
    async with core.library.lock:
        await page.socket.send_json({"type": "request", "id": 1, "op": "delete", "data": {"label": "heart"}})
        await page.socket.send_json({"type": "ping"})
        await page.next("pong")
        await page.draw(STAR)
        assert (await page.next("result"))["data"]["label"] == "star"
    assert (await page.next("response"))["status"] == "ok"


@pytest.mark.parametrize(
    ("payload", "message", "level"),
    [
        (b"\xef\xbb\xbfK\xc3\xbcche\r\n", "Küche", "info"),
        (b"21", "21", "info"),
        (b'{"message": 21.5, "level": "Warning"}', "21.5", "warning"),
        (b'{"message": "Done", "level": ["loud"]}', "Done", "info"),
        (b"\x81\xa7message\xa2Hi", "Hi", "info"),
        (b"{half", "{half", "info"),
        (b"", "", "info"),
        (b"x" * 5000, "x" * (MAX_CHARACTERS - 1) + "…", "info"),
    ],
    ids=range(8),
)
def test_a_notice_is_plain_text_or_a_map(payload, message, level):
    assert read_notice(payload) == {"type": "notice", "message": message, "level": level}


async def test_a_retained_notice_is_not_shown(open_socket, client):
    client.send("ink/desk/notify", b"Old", retain=True)
    await client.connection.sync()
    page = await open_socket()
    await page.draw(STAR)
    await page.next("result")
    client.send("ink/desk/notify", b"New")
    assert (await page.next("notice"))["message"] == "New"


async def test_a_page_that_goes_away_in_mid_symbol_cancels_its_ink(open_socket, client):
    page = await open_socket()
    await page.pen("down", shape("swipe_right")[0])
    await page.socket.close()
    await until(lambda: pen_steps(client) == ["down", "cancel"])


async def test_two_pages_under_one_name_do_not_mix_their_strokes(open_socket, client, monkeypatch):
    monkeypatch.setattr(relay, "LONGEST_PAUSE_MS", 60_000)
    first, second = await open_socket(), await open_socket()
    await first.pen("down", STAR[0][:9])
    await client.next("ink/desk/pen")
    await second.draw(shape("swipe_up"))
    assert "Another page" in (await second.next("dropped"))["reason"]
    await second.socket.close()
    await first.pen("up", STAR[0][9:])
    await first.pulse(waiting=False)
    assert (await first.next("result"))["data"]["label"] == "star"


async def test_a_page_hears_that_the_broker_is_away_and_its_ink_is_not_kept(open_socket, mosquitto, core):
    page = await open_socket()
    mosquitto.kill()
    while (await page.next("beat"))["broker"]:
        pass
    await page.draw(shape("circle"))
    assert "broker" in (await page.next("dropped"))["reason"]
    mosquitto.start()
    while not (await page.next("beat"))["broker"]:
        pass
    await page.draw(STAR, burst=2)
    assert (await page.next("result"))["data"]["label"] == "star"


async def test_retained_repeated_and_unreadable_results_are_not_shown(open_socket, client):
    client.send("ink/desk/symbol", {"id": "old"}, retain=True)
    await client.connection.sync()
    page = await open_socket()
    await page.draw(STAR)
    first = (await page.next("result"))["data"]
    for message in (first, b"not a result", {"id": "new"}):
        client.send("ink/desk/symbol", message)
    assert [first["label"], (await page.next("result"))["data"]["id"]] == ["star", "new"]


async def test_a_bad_request_is_answered_and_the_page_stays(open_socket):
    page = await open_socket()
    for op, data in [("import", {}), ("teach", {"label": "a", "tablet": "desk"}), ("thumbnails", {}), ("rename", {})]:
        assert (await page.request(op, **data))["status"] == "error"
    star, gone = (await page.request("thumbnails", labels=["star", "gone"]))["data"]["thumbnails"]
    assert star and not gone


@pytest.mark.parametrize(
    ("message", "code"),
    [
        (b"\x80", WSCloseCode.UNSUPPORTED_DATA),
        ("{", WSCloseCode.POLICY_VIOLATION),
        ('{"type": "request", "id": 1, "op": "show", "data": {"a": ' + "[" * 5000, WSCloseCode.POLICY_VIOLATION),
        ('{"type": "pen", "burst": 1, "at": NaN, "event": {"type": "up"}}', WSCloseCode.POLICY_VIOLATION),
        ('{"type": "pen", "burst": 1, "at": 1, "event": {"type": "probe"}}', WSCloseCode.POLICY_VIOLATION),
    ],
    ids=["binary", "broken", "nested", "not finite", "unknown step"],
)
async def test_a_malformed_message_closes_the_socket(open_socket, message, code):
    page = await open_socket()
    await (page.socket.send_bytes if isinstance(message, bytes) else page.socket.send_str)(message)
    assert await page.closed() == code


async def test_messages_are_taken_up_to_the_limits_of_size_and_points(open_socket):
    page = await open_socket()
    await page.pen("down", [[n % 500, n // 7, n] for n in range(messages.MAX_POINTS)])
    await page.socket.send_str('{"type": "request", "id": 1, "op": "kiosks"}'.ljust(messages.MAX_MESSAGE_BYTES))
    assert (await page.next("response"))["status"] == "ok"
    await page.pen("move", [[1, 1]] * (messages.MAX_POINTS + 1))
    assert await page.closed() == WSCloseCode.POLICY_VIOLATION

    page = await open_socket()
    # The daemon hangs up on seeing the length, perhaps before the rest is written.
    with contextlib.suppress(ConnectionError):
        await page.socket.send_str('{"type": "request", "id": 1, "op": "show"}'.ljust(messages.MAX_MESSAGE_BYTES + 1))
    assert await page.closed() in (WSCloseCode.MESSAGE_TOO_BIG, WSCloseCode.ABNORMAL_CLOSURE)
    assert not [message for message in page.heard if message["type"] == "response"]


async def test_a_flooding_page_is_closed_and_a_steady_one_is_not(open_socket, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(session, "now_ms", lambda: clock[0] * 1000)
    monkeypatch.setattr(messages, "BURST_MESSAGES", 20)
    page = await open_socket()
    for _ in range(60):
        clock[0] += 1.1 / messages.MESSAGES_PER_S
        assert (await page.request("check_name", label="a"))["status"] == "ok"
    for _ in range(20):
        await page.pen("move")
    assert await page.closed() == WSCloseCode.POLICY_VIOLATION


async def test_a_socket_that_says_no_hello_is_closed(site, http, monkeypatch):
    monkeypatch.setattr(messages, "HELLO_S", 0.05)
    socket = await http.ws_connect(site.url + "ws", origin=site.origin)
    assert (await socket.receive()).data == WSCloseCode.POLICY_VIOLATION


async def test_shutdown_closes_open_pages(serve, core, open_socket):
    page = await open_socket()
    _, code = await asyncio.gather(serve.stop(core), page.closed())
    assert code == WSCloseCode.GOING_AWAY


def test_a_thumbnail_is_small_and_keeps_ends_dots_and_proportions():
    line = [[1000 + 4 * n, 50 + n, n] for n in range(5001)]
    thin, dot = thumbnail([line, [[1000, 5050]]])
    assert len(thin) <= THUMBNAIL_POINTS + 1
    assert (thin[0], thin[-1], dot) == ([0, 0], [THUMBNAIL_GRID, THUMBNAIL_GRID // 4], [[0, THUMBNAIL_GRID // 4]])
