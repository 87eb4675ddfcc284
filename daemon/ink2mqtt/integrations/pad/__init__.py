"""The drawing pad: a page that makes any browser a tablet.

    page ⇄ WebSocket ⇄ session → relay → broker → daemon → broker → session → page

`server` serves the page in `static/` and checks where a request comes from (`address`). Each open page is a `session`,
which checks its token (`tokens`), hands its ink to a `relay`, and answers what the library view asks (`answers`).
"""

from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ink2mqtt.core import Core


def serve(core: "Core") -> AbstractAsyncContextManager[None]:
    # `ink2mqtt pair` uses this package too, and has no need of aiohttp.
    from ink2mqtt.integrations.pad.server import serve

    return serve(core)
