"""The <Gesture> files of the $1, $N and $P recognisers: <Point X Y T> elements, inside <Stroke>s or not."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ink2mqtt.formats.drawing import Drawing, Point, number
from ink2mqtt.formats.xml_tree import Document


def read(document: Document) -> Iterator[Drawing]:
    for gesture in document.root.iter("Gesture"):
        strokes = [
            [_point(document, point) for point in holder.findall("Point")]
            for holder in [gesture, *gesture.findall("Stroke")]
        ]
        record = {"label": _label(gesture.get("Name", "")), "writer": gesture.get("Subject"), "strokes": strokes}
        yield Drawing.from_record(record, document.place(gesture))


def _label(name: str) -> str:
    """The name less its repetition number: "star03" and "star~03" are stars, and "7~02" and "702" are sevens."""
    name = name.strip()
    stem = name.rstrip("0123456789")
    if stem == name:
        return name
    return stem.rstrip("~_- ") or name[:-2] or name


def _point(document: Document, point: Element) -> Point:
    # Pressure is left out: these files don't say what its range is.
    values = point.attrib
    try:
        return [number(values[name]) for name in ("XYT" if "T" in values else "XY")]
    except KeyError as missing:
        raise document.error(point, f"a <Point> has no {missing.args[0]}") from None
    except ValueError:
        given = " ".join(f'{name}="{values[name][:20]}"' for name in "XYT" if name in values)
        raise document.error(point, f"a <Point> needs numbers, with a full stop for decimals: {given}") from None
