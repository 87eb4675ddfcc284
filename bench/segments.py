"""How often drawings of a straight-sided shape come out with its number of segments.

python bench/segments.py FILE LABEL=SIDES...
"""

import argparse

from labelled import read

from inkmatch import Recognizer

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("file")
parser.add_argument("shapes", nargs="+", metavar="LABEL=SIDES")
args = parser.parse_args()
drawings, recognizer = read(args.file), Recognizer()
for label, sides in (shape.split("=") for shape in args.shapes):
    counts = [len(recognizer.recognize(each.strokes).segments) for each in drawings if each.label == label]
    print(f"{label:20} {sides} segments in {counts.count(int(sides)) / len(counts):.1%} of {len(counts)} drawings")
