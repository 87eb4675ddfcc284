"""The user's symbols.

A request (`dispatch`, `operations`) is turned into a Change, which goes first to disk (`store`), then to
memory (`catalog`), then into the engine (`matcher`). `live` joins the three, and
`vocabulary` says who listens for what. `deletions` keeps what can be undone.
"""
