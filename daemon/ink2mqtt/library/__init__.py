"""The user's symbols.

A request (`dispatch`, `operations`, `transfer`) is turned into a Change, which goes first to disk (`store`), then to
memory (`catalog`), then into the engine (`matcher`). `live` joins the three.
"""
