"""More than one machine. The broker decides which daemon gets which tablet; this package shares only the library.

The main daemon (`owner`) publishes each example's ink, retained, under its digest, and then an index of which symbol
has which. A `worker` fetches the ink that it lacks by subscribing to those exact topics, a few at a time, because
brokers drop what they can't queue. Ink that is wanted for teaching travels back as notes. All of it is MessagePack.
"""

from dataclasses import dataclass

from ink2mqtt.protocol.topics import Topics

# Well below the 1,000 messages that Mosquitto queues for one client.
BATCH = 50


@dataclass(frozen=True)
class ClusterTopics:
    topics: Topics

    @property
    def index(self) -> str:
        return self.topics.own("library/index")

    def example(self, digest: str) -> str:
        return self.topics.own(f"library/examples/{digest}")

    @property
    def to_workers(self) -> str:
        return self.topics.own("cluster/to-workers")

    @property
    def to_owner(self) -> str:
        return self.topics.own("cluster/to-owner")
