"""A TCP proxy on loopback that delays, stalls, drops and resets, as bad Wi-Fi does."""

import asyncio
import contextlib
import random
import time

_PUBLISH_QOS_1, _PUBACK = 0x32, b"\x40\x02"


class BadLink:
    """`loss` is the share of an MQTT client's messages that are acknowledged and never passed on."""

    def __init__(self, target_port, jitter_s=0.0, loss=0.0, seed=0):
        self._target, self._jitter_s, self._loss, self._chance = target_port, jitter_s, loss, random.Random(seed)
        self._stalled_until = 0.0
        self._writers, self._tasks = set(), set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.reset()
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=1)

    def stall(self, seconds):
        """Nothing passes meanwhile, and then all of it does."""
        self._stalled_until = time.monotonic() + seconds

    def reset(self):
        """End the connections and the stall. What they held is lost."""
        self._stalled_until = 0.0
        for writer in self._writers:
            writer.transport.abort()

    async def _serve(self, near_reader, near):
        self._tasks.add(asyncio.current_task())
        far_reader, far = await asyncio.open_connection("127.0.0.1", self._target)
        self._writers |= {near, far}
        up, down = asyncio.Queue(), asyncio.Queue()
        await asyncio.gather(
            self._read(near_reader, up, down if self._loss else None),
            self._read(far_reader, down, None),
            self._write(up, far),
            self._write(down, near),
        )
        self._writers -= {near, far}
        self._tasks.discard(asyncio.current_task())

    async def _read(self, reader, onward, back):
        with contextlib.suppress(ConnectionError, asyncio.IncompleteReadError):
            while data := await (self._packet(reader, back) if back else reader.read(65536)):
                self._put(onward, data)
        self._put(onward, b"")

    async def _packet(self, reader, back):
        while True:
            header = await reader.readexactly(2)
            while header[-1] & 0x80:
                header += await reader.readexactly(1)
            body = await reader.readexactly(sum((byte & 0x7F) << 7 * n for n, byte in enumerate(header[1:])))
            if header[0] != _PUBLISH_QOS_1 or self._chance.random() >= self._loss:
                return header + body
            self._put(back, _PUBACK + body[2 + int.from_bytes(body[:2]) :][:2])

    def _put(self, queue, data):
        queue.put_nowait((time.monotonic() + self._chance.random() ** 3 * self._jitter_s, data))

    async def _write(self, queue, writer):
        while True:
            due, data = await queue.get()
            while (left := max(due, self._stalled_until) - time.monotonic()) > 0 and not writer.is_closing():  # noqa: ASYNC110
                await asyncio.sleep(min(left, 0.05))
            if not data or writer.is_closing():
                writer.close()
                return
            writer.write(data)
