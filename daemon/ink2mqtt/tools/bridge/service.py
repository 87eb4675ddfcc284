"""The bridge as a process, which systemd can supervise and a signal ends."""

import asyncio
import signal

from ink2mqtt.publisher import PenPublisher
from ink2mqtt.system import systemd
from ink2mqtt.tools.bridge.loop import BridgeOptions, break_off, run


async def serve(options: BridgeOptions, pen: PenPublisher) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    # Ready without a broker or a device: it waits for both, and booting must not.
    systemd.notify("READY=1")
    watchdog = asyncio.create_task(systemd.feed_watchdog())
    async with pen:
        tasks = [asyncio.create_task(work) for work in (run(options, pen), stop.wait(), pen.failure())]
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        systemd.notify("STOPPING=1")
        for task in (*tasks, watchdog):
            task.cancel()
        break_off(pen, "the bridge is stopping")
        done.pop().result()
