"""Plays drawings through a publisher, in real time or faster."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby

from ink2mqtt.errors import UserError
from ink2mqtt.formats import Drawing
from ink2mqtt.protocol.frames import pace
from ink2mqtt.publisher import PenPublisher
from ink2mqtt.system import clock


@dataclass
class Player:
    speed: float
    gap_ms: float
    commit: bool
    # The points keep the file's pace at any speed, so the daemon groups them as they were drawn.
    _tablet_ms: float = 0

    async def play(
        self, drawings: list[Drawing], new_pen: Callable[[], PenPublisher], advance: Callable[[], object]
    ) -> None:
        # The daemon remembers a tablet's size until it restarts, so ink from another surface needs a new pen.
        for _, run in groupby(enumerate(drawings), lambda item: item[1].size):
            async with new_pen() as pen:
                for index, drawing in run:
                    await asyncio.sleep(self.gap_ms / 1000 if index else 0)
                    await self._draw(drawing, pen)
                    advance()
            _check(pen, drawing)

    async def _draw(self, drawing: Drawing, pen: PenPublisher) -> None:
        steps, began = pace(drawing.strokes, self._tablet_ms), clock.now_ms()
        for step in steps:
            await asyncio.sleep((began + (step.at - self._tablet_ms) / self.speed - clock.now_ms()) / 1000)
            if step.kind == "down":
                pen.down(step.points, drawing.size)
            elif step.kind == "move":
                pen.move(step.points)
            else:
                pen.up(step.points)
                if self.commit and step is steps[-1]:
                    pen.commit()
                # However high the speed, the file waits for the broker.
                await pen.flush()
            _check(pen, drawing)
        self._tablet_ms = steps[-1].at + self.gap_ms


def _check(pen: PenPublisher, drawing: Drawing) -> None:
    if pen.abandoned:
        raise UserError(f"stopped at {drawing.place}: the broker didn't take its ink in time")
