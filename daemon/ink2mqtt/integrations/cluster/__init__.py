"""More than one machine. The broker decides which daemon gets which tablet; this package shares only the library.

The main daemon (`owner`) keeps a copy of it at the broker, in retained `pieces`, which a `worker` fetches. Ink that is
wanted for teaching travels back as notes. All of it is MessagePack. A daemon without workers only runs the `sweeper`.
"""

# The topics, below the main daemon's own.
INDEX, PIECES = "library/index", "library/examples/"
TO_WORKERS, TO_OWNER = "cluster/to-workers", "cluster/to-owner"
