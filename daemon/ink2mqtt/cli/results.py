"""A result or an error, as one line for people."""

from typing import Any

import typer

from ink2mqtt.errors import printable

_COLOURS = {"symbol": "green", "text": "green", "rejected": "yellow", "error": "red"}


def line(kind: str, message: dict[str, Any], when: str, note: str = "") -> str:
    if kind == "error":
        what, details = "error:", [message["error"]]
    elif kind == "rejected":
        what, details = f"rejected: {message['reason']}", [_closest(message), *_identity(message)]
    else:
        what = message["label"] if kind == "symbol" else f'"{message["text"]}"'
        number = "" if message.get("number") is None else f"number {message['number']:.15g}"
        details = [f"{message['score']:.2f}", number, _geometry(message.get("geometry") or {}), *_identity(message)]
    detail = "  ".join(filter(None, [*details, note]))
    what = typer.style(printable(f"{what:<16}"), fg=_COLOURS[kind], bold=kind in ("symbol", "text"))
    return f"{when}  {printable(str(message['tablet'])):<12}  {what}  {printable(detail)}"


def _closest(message: dict[str, Any]) -> str:
    if "guess" in message:
        return f"perhaps: {message['guess']}"
    return "".join(f"closest: {each['label']} {each['score']:.2f}" for each in message["candidates"][:1])


def _geometry(geometry: dict[str, Any]) -> str:
    if "radii" in geometry:
        return "radii {:.0f} × {:.0f}, {turns:.1f} turns {direction}".format(*geometry["radii"], **geometry)
    if "length" in geometry:
        share = "" if geometry["share"] is None else f", {geometry['share']:.0%} of the surface"
        return f"length {geometry['length']:.0f} at {geometry['angle']:.0f}°{share}"
    return "{:.0f} × {:.0f} at {angle:.0f}°".format(*geometry["size"], **geometry) if "size" in geometry else ""


def _identity(message: dict[str, Any]) -> list[str]:
    replaces = " ".join(message.get("replaces", ()))
    return [message.get("mode", ""), f"id {message['id']}", replaces and f"replaces {replaces}"]
