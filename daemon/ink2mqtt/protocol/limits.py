"""The fixed limits on input. Those that a site may change are settings; docs/reference/limits.md lists both."""

# A whole drawing of 5,000 points fits in one message; a real message holds a few points.
MAX_PEN_BYTES = 256 * 1024
# Holds the largest drawing that the engine takes, as JSON. Anything larger is refused undecoded.
MAX_MESSAGE_BYTES = 2 * 1024 * 1024
# Imports and exports travel in parts of about this size, each decoded in a few milliseconds between pen messages.
PART_BYTES = 96 * 1024
# A seq, boot or transaction value longer than a few UUIDs is a mistake, and would be kept in memory.
MAX_TOKEN_LENGTH = 200
# 20,000 examples of 200 points each. The library is held in memory.
MAX_LIBRARY_BYTES = 128 * 1024 * 1024
# The list of symbols, sets and tablets has to fit in one message.
MAX_SYMBOLS = 5_000
MAX_SETS = 1_000
MAX_SET_MEMBERS = 20_000
MAX_ASSIGNMENTS = 5_000
