"""Draw every form, a row for each character: `python -m training.characters.sheet > forms.svg`."""

from inkmatch import PACKS

CELL = 170
# By the order of the strokes. A dot marks where each begins.
COLOURS = "black", "royalblue", "seagreen", "darkorange"

rows = [forms for pack in ("digits", "letters") for forms in PACKS[pack].forms.values()]
print(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-30 -30 {CELL * max(map(len, rows))} {CELL * len(rows)}">')
for row, forms in enumerate(rows):
    for column, form in enumerate(forms):
        print(f'<g transform="translate({CELL * column} {CELL * row})" fill="none" stroke-width="3">')
        for stroke, colour in zip(form, COLOURS, strict=False):
            print(f'<polyline stroke="{colour}" points="{" ".join(f"{x},{y}" for x, y in stroke)}"/>')
            print(f'<circle fill="{colour}" r="6" cx="{stroke[0][0]}" cy="{stroke[0][1]}"/>')
        print("</g>")
print("</svg>")
