"""The drawing pad: a page that makes any browser a tablet.

    page ⇄ WebSocket ⇄ session → relay → broker → daemon → broker → session → page

`server` serves the page in `static/` and checks where a request comes from (`address`). Each open page is a `session`,
which checks its token (`tokens`), hands its ink to a `relay`, and answers what the library view asks (`answers`).
"""
