"""Runs an ink2mqtt command in the Home Assistant add-on, with the broker's login from the Supervisor."""

import json
import os
import sys
import urllib.error
import urllib.request
from pathlib import Path
from typing import Any

# The image's user.
USER = 1883
ANSWER_S = 20


def broker(supervisor: str, token: str) -> dict[str, Any]:
    request = urllib.request.Request(f"{supervisor}/services/mqtt", headers={"Authorization": f"Bearer {token}"})
    try:
        with urllib.request.urlopen(request, timeout=ANSWER_S) as response:
            return dict(json.load(response)["data"])
    except urllib.error.HTTPError as error:
        sys.exit(f"error: the Supervisor names no broker ({error.code}): install and start the Mosquitto broker add-on")
    except OSError as error:
        sys.exit(f"error: can't reach the Supervisor: {error}")


def settings(login: dict[str, Any], options: dict[str, Any], state: Path, config: Path) -> dict[str, str]:
    """As environment variables, which override the settings file. An empty one is not set."""
    # The form takes a page's whole address, and frames go by its origin.
    origins = ["/".join(url.split("/")[:3]) for url in options.get("frame_origins", [])]
    values = {
        "CONFIG": config if config.exists() else "",
        "STATE_DIR": state,
        "LOG_LEVEL": options.get("log_level", ""),
        "BROKER__URL": f"{'mqtts' if login.get('ssl') else 'mqtt'}://{login['host']}:{login['port']}",
        "BROKER__USERNAME": login.get("username", ""),
        "BROKER__PASSWORD": login.get("password", ""),
        "HOMEASSISTANT__ENABLED": "true",
        # Home Assistant's broker enforces no ACL, so every login could ask for it.
        "HISTORY__OVER_MQTT": "false",
        "PAD__INGRESS": "true",
        "PAD__FRAME_ORIGINS": json.dumps(origins) if origins else "",
        "PAD__PUBLIC_URL": options.get("public_url", ""),
    }
    return {f"INK2MQTT_{name}": str(value) for name, value in values.items()}


def main() -> None:
    data = Path(os.environ.get("ADDON_DATA", "/data"))
    login = broker(os.environ.get("SUPERVISOR_API", "http://supervisor"), os.environ.pop("SUPERVISOR_TOKEN", ""))
    options = json.loads((data / "options.json").read_bytes())
    state = data / "state"
    state.mkdir(mode=0o700, exist_ok=True)
    os.environ.update(settings(login, options, state, Path(os.environ.get("ADDON_CONFIG", "/config"), "ink2mqtt.toml")))
    if (user := int(os.environ.get("ADDON_USER", USER))) != os.getuid():
        data.chmod(0o755)
        # A restored backup may belong to root. The health check leaves a running daemon's files alone.
        if sys.argv[1] == "run":
            for path in (state, *state.rglob("*")):
                os.chown(path, user, user, follow_symlinks=False)
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
    os.execvp("ink2mqtt", ["ink2mqtt", *sys.argv[1:]])


if __name__ == "__main__":
    main()
