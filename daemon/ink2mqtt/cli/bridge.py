"""`bridge`: publish a Linux pen tablet or touch screen."""

import re
import sys
from typing import Annotated

import typer

from ink2mqtt.cli.common import Broker, JsonOption, run_async
from ink2mqtt.cli.terminal import print_json, print_table, remark
from ink2mqtt.errors import SetupError, UserError


def bridge(
    device: Annotated[
        str | None,
        typer.Argument(metavar="[DEVICE]", help="A path under /dev/input, or part of a name. Default: the only one."),
    ] = None,
    tablet: Annotated[str | None, typer.Option(metavar="NAME", help="Default: this machine's name.")] = None,
    list_devices: Annotated[bool, typer.Option("--list", help="List the devices that can be drawn on.")] = False,
    grab: Annotated[bool, typer.Option("--grab", help="Keep the device from moving the desktop's pointer.")] = False,
    aspect: Annotated[
        str | None, typer.Option(metavar="W:H", help="The surface's shape, such as 16:9, if the device doesn't say.")
    ] = None,
    rotate: Annotated[int, typer.Option(metavar="0|90|180|270", help="Turn the ink clockwise.")] = 0,
    mirror: Annotated[bool, typer.Option("--mirror", help="Swap left and right, after any turn.")] = False,
    sketch: Annotated[bool, typer.Option("--sketch", help="For sketch mode: keep strokes through an outage.")] = False,
    as_json: JsonOption = False,
    *,
    broker: Broker,
) -> None:
    """Publish what is drawn on a Linux pen tablet or touch screen."""
    if sys.platform != "linux":
        raise SetupError("the bridge reads Linux input devices; on this system, use the drawing pad")
    if list_devices:
        _list(as_json)
        return
    from ink2mqtt.protocol.orientation import Orientation
    from ink2mqtt.publisher import PenPublisher
    from ink2mqtt.system.logs import configure as configure_logs
    from ink2mqtt.tools.bridge.loop import BridgeOptions
    from ink2mqtt.tools.bridge.service import serve

    if rotate % 90:
        raise typer.BadParameter("give 0, 90, 180 or 270", param_hint="--rotate")
    options = BridgeOptions(device, grab, _ratio(aspect) if aspect else None, Orientation(rotate % 360, mirror))
    settings = broker.settings()
    configure_logs(settings.log_level)
    name = _name(tablet)
    run_async(
        serve(options, PenPublisher(settings.broker, name, base_topic=settings.base_topic, patient=True, sketch=sketch))
    )


def _name(given: str | None) -> str:
    import socket
    from urllib.parse import unquote

    from ink2mqtt.protocol.topics import check_tablet

    name = given or socket.gethostname().partition(".")[0]
    # systemd writes the instance "küche" as k\xc3\xbcche. Its own way back, %I, also turns each hyphen into a slash.
    name = re.sub(r"(\\x[0-9a-f]{2})+", lambda escaped: unquote(escaped[0].replace("\\x", "%")), name)
    try:
        return check_tablet(name)
    except UserError as error:
        raise SetupError(f"--tablet: {error}") from None


def _ratio(text: str) -> float:
    width, _, height = text.lower().replace("x", ":").partition(":")
    try:
        ratio = float(width) / float(height or 1)
    except (ValueError, ZeroDivisionError):
        ratio = 0
    if not 0.01 < ratio < 100:
        raise typer.BadParameter("give the width and height, such as 16:9 or 800:480", param_hint="--aspect")
    return ratio


def _list(as_json: bool) -> None:
    from ink2mqtt.tools.bridge.device import survey
    from ink2mqtt.tools.bridge.loop import NO_ACCESS

    found, forbidden = survey()
    if as_json:
        print_json([{"path": each.path, "kind": each.kind, "name": each.name} for each in found])
    elif found:
        print_table(("path", "kind", "name"), [(each.path, each.kind, each.name) for each in found])
    else:
        remark("no pen tablet or touch screen was found")
    if forbidden:
        remark(f"{forbidden} more could not be opened: {NO_ACCESS}")
