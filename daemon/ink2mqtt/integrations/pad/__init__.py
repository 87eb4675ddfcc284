"""The drawing pad: a page that makes any browser a tablet.

    page ⇄ WebSocket ⇄ session → relay → broker → daemon → broker → session → page

`server` serves the page in `static/` and checks where a request comes from (`address`, `ingress`). Each open page is
a `session`, which checks its token (`tokens`), hands its ink to a `relay`, gets its results from a `journal` that
outlasts it, and answers what the library view asks (`answers`). `messages` has all that passes between them.
"""
