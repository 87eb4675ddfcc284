"""The shape that a user says some strokes are."""

from collections.abc import Sequence
from dataclasses import replace

from inkmatch.errors import InkError
from inkmatch.geometry import fit
from inkmatch.ink.cleaning import cleaned
from inkmatch.ink.drawing import Ink
from inkmatch.limits import MAX_POINTS, MAX_STROKES
from inkmatch.packs.shape_reader import LABELS
from inkmatch.streaming.board import Edit, Shape
from inkmatch.streaming.grouping import Context


def reshaping(context: Context, strokes: Sequence[int], label: str | None) -> Edit:
    board, recognizer = context.board, context.recognizer
    if not strokes or any(index not in board.strokes for index in strokes):
        raise InkError("those strokes are not on the page")
    indices = board.with_their_shapes(strokes)
    if label is None:
        return Edit(ink=indices)
    forms = dict(zip(LABELS, LABELS, strict=True)) | {
        each.label: each.form for each in recognizer.classifier.symbols.entries
    }
    if label not in forms:
        raise InkError(f"{label!r} is no shape, and no symbol that this tablet listens for")
    arrays = [board.strokes[index] for index in indices]
    if len(arrays) > MAX_STROKES or sum(map(len, arrays)) > MAX_POINTS:
        raise InkError(f"a shape has at most {MAX_STROKES} strokes and {MAX_POINTS:,} points")
    ink, earlier = cleaned(Ink(arrays, recognizer.segmenting)), board.shape_of(indices[0])
    geometry = fit(forms[label] or "", ink, context.size)
    if geometry and earlier and earlier.geometry:
        geometry = replace(geometry, dashed=earlier.geometry.dashed)
    return Edit(shapes=(Shape(label, indices, ink.bbox, geometry),))
