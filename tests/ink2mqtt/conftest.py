import contextlib

import pytest

from ink2mqtt.settings.model import Settings
from ink2mqtt.tools.client import open_library
from support.ink import NEW_SYMBOL


@pytest.fixture
async def open_with(tmp_path):
    async with contextlib.AsyncExitStack() as stack:

        async def open_with(**settings):
            await stack.aclose()
            library = await stack.enter_async_context(
                open_library(Settings(**{"state_dir": tmp_path, **settings}), True)
            )
            return lambda op, **payload: library.request(op, payload)

        yield open_with


@pytest.fixture
async def ask(open_with):
    ask = await open_with()
    await ask("teach", label="house", strokes=NEW_SYMBOL)
    return ask
