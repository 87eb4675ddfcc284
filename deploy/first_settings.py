"""Prints the example settings, filled in for a new service: first_settings.py EXAMPLE BROKER_URL USERNAME."""

import json
import re
import sys
from pathlib import Path


def filled_in(example: str, values: dict[str, dict[str, object]]) -> str:
    """Each value takes the place of its key's comment line, in its own section."""
    lines, section = [], ""
    for line in example.splitlines():
        if heading := re.fullmatch(r"\[(.+)\]", line):
            section = heading[1]
        elif (key := re.match(r"# ?(\w+) = ", line)) and (value := values.get(section, {}).get(key[1])):
            line = f"{key[1]} = {json.dumps(value, ensure_ascii=False)}"
        lines.append(line)
    return "\n".join(lines)


if __name__ == "__main__":
    path, url, username = sys.argv[1:]
    # A wall panel has to reach the pad, which always asks for a token.
    wanted: dict[str, dict[str, object]] = {
        "broker": {"url": url, "username": username},
        "pad": {"host": "0.0.0.0"},
        "homeassistant": {"enabled": True},
    }
    print(filled_in(Path(path).read_text("utf-8"), wanted))
