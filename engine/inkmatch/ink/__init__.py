"""Points, strokes, cleaning, segments and direction."""
