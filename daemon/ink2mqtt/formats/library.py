"""A library as drawings, and back: what `export` and `import` put between a file and the daemon.

Every example carries its symbol's options, so any lines of an export can be imported on their own. What belongs to no
example (sets, built-in symbols that are switched off) goes in a last record without strokes, when there is any.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from ink2mqtt.errors import UserError, quote
from ink2mqtt.formats.drawing import Drawing
from ink2mqtt.protocol.topics import check_label

Document = dict[str, Any]

_DEFAULTS = {"rotation": "upright", "direction": "auto", "strictness": None, "eager": False}
_LIBRARY_KEYS = {
    "options": dict,
    "builtin_off": list,
    "sets": dict,
    "tablets": dict,
    "off": list,
    "packs": list,
    "tablet_options": dict,
    "shape_names": dict,
}


def to_drawings(document: Document) -> Iterator[Drawing]:
    options = {
        label: changed
        for label, given in document.get("options", {}).items()
        if (changed := {name: value for name, value in given.items() if value != _DEFAULTS.get(name)})
    }
    examples = document["examples"]
    for example in examples:
        label = example["label"]
        yield Drawing(label, example["strokes"], options=options.get(label, {}), place=f"example {example.get('id')}")
    for example in document.get("counter_examples", ()):
        yield Drawing(None, example["strokes"], nothing=True, place=f"example {example.get('id')}")
    taught = {example["label"] for example in examples}
    rest = {**document, "options": {label: given for label, given in options.items() if label not in taught}}
    if library := {key: rest[key] for key in _LIBRARY_KEYS if rest.get(key) or (key == "packs" and key in rest)}:
        yield Drawing(None, [], library=library)


def to_document(drawings: Iterable[Drawing]) -> tuple[Document, list[Drawing]]:
    """The document, and the drawing that each of its examples and counter-examples came from."""
    document: Document = {"examples": [], "options": {}, "builtin_off": []}
    examples = []
    for drawing in drawings:
        with drawing.blamed():
            _merge_library(document, drawing)
            if drawing.nothing and drawing.strokes:
                document.setdefault("counter_examples", []).append({"strokes": drawing.strokes})
                examples.append(drawing)
                continue
            if drawing.strokes or drawing.options:
                if drawing.label is None:
                    raise UserError("this ink has no label: give it one with --label, or use --skip-unlabelled")
                label = check_label(drawing.label)
                _merge_options(document, label, drawing.options)
            if drawing.strokes:
                document["examples"].append({"label": label, "strokes": drawing.strokes})
                examples.append(replace(drawing, label=label))
    return document, examples


def _merge_library(document: Document, drawing: Drawing) -> None:
    for key, value in drawing.library.items():
        if not isinstance(value, _LIBRARY_KEYS.get(key, ())):
            raise UserError(f'{quote(key)} in "library" is not as `ink2mqtt symbols export` writes it')
        if key == "options":
            for label, options in drawing.library[key].items():
                _merge_options(document, check_label(label), options)
        elif isinstance(value, list):
            document[key] = document.get(key, []) + value
        else:
            document[key] = document.get(key, {}) | value


def _merge_options(document: Document, label: str, options: Any) -> None:
    if not options:
        return
    from inkmatch import SymbolOptions

    if not isinstance(options, dict) or not options.keys() <= _DEFAULTS.keys():
        raise UserError(f"the options of {quote(label)} must be rotation, direction, strictness and eager")
    options = {name: value.strip().lower() if isinstance(value, str) else value for name, value in options.items()}
    if not isinstance(options.get("eager", False), bool):
        raise UserError("eager must be true or false")
    SymbolOptions(**options)
    known = document["options"].setdefault(label, {})
    for name, value in options.items():
        if known.setdefault(name, value) != value:
            raise UserError(f"{name} is {quote(value)} here, but {quote(known[name])} earlier for {quote(label)}")
