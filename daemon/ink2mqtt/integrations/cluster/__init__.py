"""More than one machine. The broker decides which daemon gets which tablet; this package shares only the library.

The main daemon (`owner`) publishes each example's ink, retained, under its digest, and then an index of which symbol
has which. A `worker` fetches the ink that it lacks by subscribing to those exact topics, a few at a time, because
brokers drop what they can't queue. Ink that is wanted for teaching travels back as notes. All of it is MessagePack.
"""

# Well below the 1,000 messages that Mosquitto queues for one client.
BATCH = 50

# The topics, below the main daemon's own.
INDEX, EXAMPLES = "library/index", "library/examples/"
TO_WORKERS, TO_OWNER = "cluster/to-workers", "cluster/to-owner"
