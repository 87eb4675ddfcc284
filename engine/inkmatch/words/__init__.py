"""Reads handwritten words with a model that was made for pictures of text. It needs the `words` extra.

`layout` finds the lines and the gaps between words, and `picture` draws a word for the `model`, whose answer `alphabet`
narrows to one language. `search` finds the likeliest spellings under the `lexicon`. `reader` weighs them, with the
`cues` in the pen's path, and decides whether the best is sure enough. Only `model`, `picture`
and `lexicon` use the extra's packages, and they import them on first use.
"""
