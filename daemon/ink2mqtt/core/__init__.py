"""The running daemon. Pen messages go one way through it:

    link → router → tablets (throttle, the engine) → events → output → outbox → link

`counters`, `teaching`, the history and any integration listen to the same events.
`presence` says when it is online, `responder` answers on the bridge's topics, and `Core` joins them all.
"""

from ink2mqtt.core.service import Core

__all__ = ["Core"]
