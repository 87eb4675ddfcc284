"""Fits inkmatch/diagram/weights.json, which says when a join is sure, on half of the writers.

python -m training.diagrams CORPUS
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import json
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path

from inkmatch import Recognizer
from inkmatch.diagram.edges import wires_of
from inkmatch.diagram.ink import PageInk
from inkmatch.diagram.joins import WEIGHTS_FILE, measured
from inkmatch.diagram.nodes import Nodes
from inkmatch.streaming.replay import sketched
from training.streaming.corpus import half, read
from training.streaming.regression import fitted_table

RIDGE = 0.3
# Every edge of these flowcharts has a head, but users draw plain lines too. So many are made up for each arrow, by the
# share of their page's edges that have heads.
HEADLESS = {0: 0.3, 0.85: 0.07}


def examples(page):
    board = sketched(Recognizer.starter(packs=["shapes"]), page["strokes"], None)
    return list(examples_on(page, board.strokes, sorted(board.shapes.values(), key=lambda shape: shape.strokes)))


def examples_on(page, strokes, shapes):
    """A join is right if its ink is mostly a labelled arrow's, and that runs between the same two symbols."""

    def owner(rows):
        own = set(ink.strokes_of(rows))
        return max(places, key=lambda n: sum(len(strokes[each]) for each in own & set(symbols[n]["strokes"])))

    ink, symbols, found = PageInk(strokes), page["symbols"], set()
    places, nodes = range(len(symbols)), Nodes(ink, shapes)
    joins = measured(ink, nodes, wires_of(ink, nodes, shapes))
    for wire, features in sorted(joins, key=lambda each: each[1]["repeated"]):
        arrow, ends = owner(wire.rows), [owner(nodes.outlines[end].rows) for end in (wire.source, wire.target)]
        labelled = [symbols[arrow].get(end) for end in ("from", "to")]
        if symbols[arrow]["label"] != "arrow" or None not in labelled:
            right = ends == labelled and arrow not in found
            yield features, right, 1
            if right and features["arrow"]:
                for recognised, (among_arrows, share) in product((False, True), HEADLESS.items()):
                    headless = {"arrow": False, "headed": False, "line": recognised, "odd_one_out": among_arrows}
                    yield features | headless, True, share / 2
            found |= {arrow} if ends == labelled else set()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, help="a folder with flowcharts.pages.jsonl.gz")
    with ProcessPoolExecutor() as pool:
        pages = pool.map(examples, half(read(parser.parse_args().corpus / "flowcharts.pages.jsonl.gz"), False))
        table = fitted_table((example for page in pages for example in page), RIDGE)
    WEIGHTS_FILE.write_text(json.dumps({"join": table}, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
