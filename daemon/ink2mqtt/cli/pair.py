"""`ink2mqtt pair`: links to the drawing pad, made from the tokens in the daemon's state directory."""

import json
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ink2mqtt.cli.common import ConfigOption, JsonOption, StateDirOption
from ink2mqtt.cli.daemon import Daemon
from ink2mqtt.errors import UserError

if TYPE_CHECKING:
    from ink2mqtt.integrations.pad.address import Address

_SERVICE_HINT = "for the systemd service, use: sudo ink2mqtt pair"


def pair(
    tablet: Annotated[
        str | None, typer.Option(metavar="NAME", help="The tablet that the device draws as. Default: pad.")
    ] = None,
    kiosk: Annotated[
        str | None, typer.Option(metavar="NAME", help="A link that can only draw, and only as this tablet.")
    ] = None,
    guide: Annotated[
        bool, typer.Option("--show-gestures", help="With --kiosk: the panel shows what can be drawn on it.")
    ] = False,
    revoke: Annotated[
        bool, typer.Option("--revoke", help="Lock out the kiosk; without --kiosk, every device with the full link.")
    ] = False,
    list_kiosks: Annotated[bool, typer.Option("--list", help="Name the kiosks that have a link.")] = False,
    state_dir: StateDirOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a link and a QR code that open the drawing pad."""
    from ink2mqtt.integrations.pad.address import folder_in, link
    from ink2mqtt.integrations.pad.tokens import Tokens, check_page_tablet

    if tablet is not None and (kiosk is not None or revoke):
        raise UserError("--tablet goes with neither --kiosk, which names its own tablet, nor --revoke")
    if guide and kiosk is None:
        raise UserError("--show-gestures goes with --kiosk")
    name = tablet if kiosk is None else kiosk
    if name is not None:
        check_page_tablet(name)
    folder = folder_in(state_dir if state_dir and not config else Daemon(None, state_dir, config).settings().state_dir)
    address = _last_address(folder)
    tokens = Tokens(folder)
    if list_kiosks:
        kiosks = tokens.kiosks()
        print(json.dumps({"kiosks": kiosks}) if as_json else "\n".join(kiosks) or "No kiosk has a link.")
    elif revoke:
        if not tokens.revoke(kiosk) and kiosk is not None:
            raise UserError(f"no kiosk is called {kiosk!r}; --list names them")
        # Plain `pair` would give a wall panel the owner's rights.
        again = shlex.join(["ink2mqtt", "pair", *([] if kiosk is None else ["--kiosk", kiosk])])
        print(json.dumps({"revoked": kiosk}) if as_json else f"Revoked. `{again}` makes a new link.")
    else:
        token, remote = tokens.issue(kiosk, guide=guide), address.remote_urls()
        links = [link(url, token, name) for url in remote or [address.local_url]]
        if as_json:
            print(json.dumps({"link": links[0], "links": links, "token": token, "tablet": name}))
        else:
            as_kiosk = f"draw as {kiosk}, and {'see its gestures' if guide else 'nothing else'}"
            _show(links, "draw and change the library" if kiosk is None else as_kiosk, reaches_others=bool(remote))


def _last_address(folder: Path) -> "Address":
    from ink2mqtt.integrations.pad.address import Address

    try:
        return Address.load(folder)
    except FileNotFoundError:
        problem = f"no daemon has served the pad from {folder.parent}: start `ink2mqtt run` first"
        raise UserError(f"{problem}, or name its --state-dir; {_SERVICE_HINT}") from None
    except PermissionError:
        raise UserError(f"{folder.parent} is private to the daemon; {_SERVICE_HINT}") from None
    except (ValueError, TypeError):
        raise UserError(f"the pad's address in {folder} is damaged: restart the daemon") from None


def _show(links: list[str], rights: str, *, reaches_others: bool) -> None:
    from ink2mqtt.integrations.pad import qr

    print(qr.as_text(links[0], coloured=sys.stdout.isatty()), "", links[0], sep="\n")
    for other in links[1:]:
        print(f"or, on another of this machine's networks, {other}")
    print(f"\nWhoever has this link can {rights}.")
    if not reaches_others:
        print("It works on this computer only. For a phone, start the daemon with --pad-host 0.0.0.0 and pair again.")
        print('For a service, that is host = "0.0.0.0" under [pad] in its settings.')
