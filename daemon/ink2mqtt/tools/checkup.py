"""Finds out from outside how a daemon is doing, whatever state it is in."""

import asyncio
import contextlib
import time
import uuid
from dataclasses import dataclass, field
from typing import Any, cast

from ink2mqtt.errors import UserError, quote
from ink2mqtt.mqtt import BrokerError, Connection, connect
from ink2mqtt.protocol import wire
from ink2mqtt.protocol.status import Status
from ink2mqtt.protocol.topics import Topics, tablet_of
from ink2mqtt.settings.model import Settings

# A daemon that has just connected answers after broker.settle_s, and then within milliseconds.
ANSWER_S = 1.5
_LOG = "`journalctl -u ink2mqtt`, or the container's log, says why"
# Counts that should stay at 0, and what to do about each.
_FAULTS = {
    "shed_messages": "pen message(s) were dropped at a limit: the log names it",
    "gaps": "hole(s) were found in tablets' messages: check their network",
    "expired_results": "result(s) were dropped while the broker was away",
}


@dataclass
class Checkup:
    broker: str
    online: bool = False
    problems: list[str] = field(default_factory=list)
    workers: dict[str, str] = field(default_factory=dict)
    health: dict[str, Any] | None = None
    status: Status | None = None


async def check_up(settings: Settings) -> Checkup:
    checkup = _Visit(settings)
    try:
        async with connect(settings.broker, checkup.hear, role="status") as connection:
            await checkup.examine(connection)
    except BrokerError as error:
        advice = ""
        if error.code == "unreachable" and settings.uses_embedded:
            advice = ". Start `ink2mqtt run` or, if it uses another broker, give --broker or --config"
        elif error.code == "unreachable":
            advice = ". Is the broker running there?"
        checkup.found.problems.append(f"{error}{advice}")
    return checkup.found


class _Visit:
    def __init__(self, settings: Settings) -> None:
        self.found = Checkup(settings.broker.address)
        self._settings, self._topics, self._transaction = settings, Topics(settings.base_topic), uuid.uuid4().hex
        self._heard: dict[str, dict[str, Any]] = {}
        self._answered = asyncio.Event()

    def hear(self, topic: str, payload: bytes, retained: bool) -> None:
        with contextlib.suppress(UserError):
            message = wire.decode(payload)
            if message.get("transaction", self._transaction) == self._transaction:
                self._heard[topic] = message
                if topic == self._topics.response("status"):
                    self._answered.set()

    async def examine(self, connection: Connection) -> None:
        topics, found, worker = self._topics, self.found, self._settings.cluster.worker
        own = [topics.own(leaf, worker) for leaf in ("state", "health")]
        await connection.subscribe(*own, topics.own("state", "+"), *map(topics.response, ("health", "status")))
        await connection.sync()
        state = self._heard.get(own[0], {}).get("state")
        if not worker:
            for op in ("health", "status"):
                connection.send(topics.request(op), wire.encode({"transaction": self._transaction}), qos=1)
            patience = self._settings.broker.timeout_s if state == "online" else self._settings.broker.settle_s
            await connection.wait(self._answered.wait(), patience + ANSWER_S)
        found.health = self._data("health") or (self._heard.get(own[1]) if state == "online" else None)
        found.status = cast(Status | None, self._data("status"))
        for topic, message in sorted(self._heard.items()):
            if topic == topics.own("state", name := tablet_of(topic)):
                found.workers[name] = str(message.get("state"))
        if found.status:
            found.online = found.status["online"]
            found.problems += filter(
                None, [found.status["trouble"], found.status["history"]["trouble"], found.status["pages_trouble"]]
            )
        else:
            self._judge_silence(state, asked=not worker)
        for name, state in found.workers.items():
            if state != "online" and name != worker:
                found.problems.append(
                    f"the worker {quote(name)} is offline, so its tablets are not served. Start it or, if it is gone "
                    f"for good, clear the retained {topics.own('state', name)}"
                )
        counts = found.health or {}
        found.problems += [f"{counts[key]:,} {words}" for key, words in _FAULTS.items() if counts.get(key)]

    def _data(self, op: str) -> dict[str, Any] | None:
        return self._heard.get(self._topics.response(op), {}).get("data") or None

    def _judge_silence(self, state: str | None, asked: bool) -> None:
        found, topics = self.found, self._topics
        if state is None:
            found.problems.append(
                f"no daemon has been seen under the base topic {topics.base}. Start `ink2mqtt run`; "
                f"if it is running, compare its broker and base_topic, and let this user read {topics.state}"
            )
        elif state != "online":
            found.problems.append(f"the daemon has stopped, or lost the broker: {_LOG}")
        # A broker may fail to publish the will, but a dead daemon's health grows old.
        elif found.health and time.time() - found.health["time"] > 3 * self._settings.metrics.health_interval_s:
            found.problems.append(f"the broker says online, but the daemon has gone silent: {_LOG}")
        elif asked:
            found.problems.append(
                f"the broker says online, but the daemon doesn't answer. It hangs, or the ACL doesn't let this user "
                f"write {topics.request('status')} and read {topics.response('status')}"
            )
        else:
            found.online = True
