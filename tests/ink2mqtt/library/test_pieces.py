import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ink2mqtt.errors import UserError
from ink2mqtt.protocol import wire
from ink2mqtt.protocol.pieces import LEAST_MAX_BYTES, piece_of
from ink2mqtt.tools.client import open_library
from support.brokers import Mosquitto

LARGE = [[[n / 7, 99 * math.sin(n / 50), n * 8.1] for n in range(4400)]]
SETS = {f"set {n}": [f"{n} {m} " + '🚪"' * 45 for m in range(20)] for n in range(300)}


@pytest.fixture
def mosquitto(tmp_path, request):
    with Mosquitto(tmp_path / "mosquitto", f"max_packet_size {getattr(request, 'param', 131072)}") as broker:
        yield broker


@given(st.text('"\\aü🚪\n', min_size=1, max_size=6))
def test_pieces_fit_and_join_up_whatever_the_text(unit):
    text, offset, pieces = wire.encode({"a": unit * 3000}), 0, []
    while offset < len(text):
        piece, offset = piece_of(text, offset, LEAST_MAX_BYTES)
        pieces.append(piece)
        assert len(wire.encode(piece)) < LEAST_MAX_BYTES - 1000
    assert "".join(pieces).encode() == text


async def test_a_large_library_goes_both_ways_through_a_broker_with_a_limit(serve, client):
    core = await serve()
    async with open_library(core.settings) as library:
        await library.import_({"examples": [{"label": "wave", "strokes": LARGE}], "sets": SETS})
        exported = await library.export()
        assert (exported["examples"][0]["strokes"], exported["sets"]) == (LARGE, SETS)
        assert (await library.request("list"))["sets"] == SETS
    assert (await client.request("list"))["code"] == "limit"
    pieces = [(await client.request("list", max_bytes=100_000))["data"]]
    while pieces[-1]["rest"]:
        pieces.append((await client.request("read_piece", rest=pieces[-1]["rest"]))["data"])
    assert json.loads("".join(each["piece"] for each in pieces))["sets"] == SETS
    assert core.online


@pytest.mark.parametrize("mosquitto", [40_000], indirect=True)
async def test_the_client_finds_a_lower_limit(serve):
    core = await serve()
    await core.request("teach", {"label": "wave", "strokes": LARGE})
    async with open_library(core.settings) as library:
        assert (await library.export())["examples"][0]["strokes"] == LARGE


async def test_a_request_with_a_piece_missing_is_refused(ask):
    await ask("write_piece", pieces="a", offset=0, piece='{"label": "ho')
    with pytest.raises(UserError, match="missing"):
        await ask("write_piece", pieces="a", offset=20, piece='"}')
    with pytest.raises(UserError, match="valid JSON"):
        await ask("delete", pieces="a")
    with pytest.raises(UserError, match="no longer held"):
        await ask("delete", pieces="a")
