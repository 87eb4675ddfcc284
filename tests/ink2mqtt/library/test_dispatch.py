import re
from pathlib import Path
from typing import get_args

from ink2mqtt.errors import Code
from ink2mqtt.library.dispatch import OPERATIONS

PROTOCOL = (Path(__file__).parents[3] / "docs/reference/protocol.md").read_text()


def first_column(heading):
    table = PROTOCOL.partition(f"\n| {heading} |")[2].partition("\n\n")[0]
    return {name for row in table.splitlines()[2:] for name in re.findall(r"`(\w+)`", row.split("|")[1])}


async def test_the_manual_has_every_operation_and_code(serve):
    await serve()
    assert first_column("op") == OPERATIONS.keys()
    assert first_column("code") == set(get_args(Code)) - {"unreachable"}


async def test_an_empty_payload_is_a_request_only_where_it_can_do_no_harm(serve, client):
    await serve()
    for op in ("builtin", "forget", "health"):
        client.send(f"ink/bridge/request/{op}", b"", qos=1)
    assert (await client.next("ink/bridge/response/health"))["data"]["requests"] == 0
