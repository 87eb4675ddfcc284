"""An MQTT client that remembers what it hears, for a test to act as a tablet, an automation or an administrator."""

import collections
import contextlib
import uuid

from ink2mqtt.mqtt import connect
from ink2mqtt.protocol import wire
from support.processes import PATIENCE_S, until


class Client:
    def __init__(self):
        self.connection = None
        self.payloads = collections.defaultdict(list)
        self.retained = {}
        self._taken = collections.Counter()

    def hear(self, topic, payload, retained):
        self.payloads[topic].append(payload)
        if retained:
            self.retained[topic] = payload

    def seen(self, topic):
        return [wire.decode(payload) for payload in self.payloads.get(topic, ()) if payload]

    async def next(self, topic, patience=PATIENCE_S):
        """The next message on the topic that this has not returned yet."""
        await until(
            lambda: len(self.payloads.get(topic, ())) > self._taken[topic],
            patience,
            lambda: f"for {topic}; heard {[(name, got[-1][:200]) for name, got in self.payloads.items()][-20:]}",
        )
        self._taken[topic] += 1
        payload = self.payloads[topic][self._taken[topic] - 1]
        return wire.decode(payload) if payload else None

    async def state(self, wanted, topic="ink/bridge/state"):
        await until(lambda: self.seen(topic)[-1:] == [{"state": wanted}], explain=lambda: f"for {wanted} on {topic}")

    def send(self, topic, message, qos=0, retain=False):
        self.connection.send(topic, message if isinstance(message, bytes) else wire.encode(message), qos, retain)

    async def request(self, op, **payload):
        transaction = payload.setdefault("transaction", uuid.uuid4().hex)
        topic = f"ink/bridge/response/{op}"
        before = len(self.seen(topic))
        self.send(f"ink/bridge/request/{op}", payload, qos=1)
        answers = await until(
            lambda: [each for each in self.seen(topic)[before:] if each["transaction"] == transaction]
        )
        return answers[0]

    async def draw(self, tablet, strokes, commit=True, **down):
        topic = f"ink/{tablet}/pen"
        for stroke in strokes:
            self.send(topic, {"type": "down", "points": stroke[:1], **down})
            self.send(topic, wire.encode({"type": "move", "points": stroke[1:]}, "msgpack"))
            self.send(topic, {"type": "up"})
        if commit:
            self.send(topic, {"type": "commit"})
        await self.connection.sync()


@contextlib.asynccontextmanager
async def listen(broker, *filters):
    client = Client()
    async with connect(broker.model_copy(update={"timeout_s": PATIENCE_S}), client.hear) as client.connection:
        await client.connection.subscribe(*filters or ["ink/#"])
        yield client
