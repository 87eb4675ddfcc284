"""An InkML <canvasTransform>, which says where a context's ink lies on the canvas that all contexts share."""

from xml.etree.ElementTree import Element

from ink2mqtt.errors import quote

# The factors of X and Y, and the constant: for x, and then for y.
Matrix = tuple[float, float, float, float, float, float]
IDENTITY: Matrix = (1, 0, 0, 0, 1, 0)


def matrix(transform: Element | None) -> Matrix:
    """A second mapping is the way back, which serves where the first is unknown."""
    mappings = [] if transform is None else transform.findall("mapping")
    if not mappings:
        return IDENTITY
    if mappings[0].get("type", "unknown") != "unknown" or len(mappings) == 1:
        return _read(mappings[0])
    a, b, c, d, e, f = _read(mappings[1])
    if not (scale := a * e - b * d):
        raise ValueError("the canvas transform can't be undone")
    return e / scale, -b / scale, (b * f - c * e) / scale, -d / scale, a / scale, (c * d - a * f) / scale


def _read(mapping: Element) -> Matrix:
    kind = mapping.get("type", "unknown")
    if kind in ("identity", "unknown") and "mappingRef" not in mapping.attrib:
        return IDENTITY
    bound = [
        [bind.attrib[end] for bind in mapping.findall("bind") if end in bind.attrib] for end in ("source", "target")
    ]
    if kind != "affine" or any(names[:2] not in ([], ["X", "Y"]) for names in bound):
        raise ValueError(f"only an affine mapping of X and Y can be read as a canvas transform, not {quote(kind)}")
    text = mapping.findtext("affine") or mapping.findtext("matrix") or ""
    rows = [list(map(float, row.split())) for row in text.split(",")[:2]]
    if len(rows) < 2 or any(len(row) < 3 or any(row[2:-1]) for row in rows):
        raise ValueError("the canvas transform must have a row for each of X and Y, such as 1 0 0, 0 -1 100")
    (a, b, *_, c), (d, e, *_, f) = rows
    return a, b, c, d, e, f
