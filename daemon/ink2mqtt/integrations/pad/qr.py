"""A link as a QR code, for a terminal and for the page."""

import io

import segno

# The standard's quiet zone is four modules; phones manage with two, and the code then fits a terminal of 24 lines.
BORDER = 2
# segno draws the light modules in the colour of the text, so a light terminal would show a negative.
_WHITE_ON_BLACK, _RESET = "\x1b[97;40m", "\x1b[0m"


def as_text(link: str, *, coloured: bool) -> str:
    drawn = io.StringIO()
    segno.make_qr(link).terminal(drawn, border=BORDER, compact=True)
    start, end = (_WHITE_ON_BLACK, _RESET) if coloured else ("", "")
    return "\n".join(f"  {start}{line}{end}" for line in drawn.getvalue().splitlines())


def as_modules(link: str) -> list[list[int]]:
    return [list(row) for row in segno.make_qr(link).matrix_iter(border=BORDER)]
