"""`backup` and `restore`: the library, the pages and the pad's tokens, in one file."""

from pathlib import Path
from typing import Annotated

import typer

from ink2mqtt.cli.common import ConfigOption, StateDirOption, YesOption
from ink2mqtt.cli.daemon import Daemon
from ink2mqtt.cli.terminal import confirm, counted, say

File = Annotated[Path, typer.Argument(metavar="FILE.zip", show_default=False)]


def backup(file: File, state_dir: StateDirOption = None, config: ConfigOption = None) -> None:
    """Save the library, the pages and the pad's tokens in one file. The daemon may be running."""
    from ink2mqtt.tools.backup import back_up

    folder = Daemon(None, state_dir, config).settings().state_dir
    contents = back_up(folder, file)
    say(f"saved {_told(*contents)} from {folder} in {file}")


def restore(file: File, yes: YesOption = False, state_dir: StateDirOption = None, config: ConfigOption = None) -> None:
    """Put a backup in the place of a stopped daemon's library, pages and tokens."""
    from ink2mqtt.tools import backup

    folder = Daemon(None, state_dir, config).settings().state_dir
    confirm(f"Replace the library, the pages and the pad's tokens in {folder}?", yes)
    contents = backup.restore(file, folder)
    say(f"restored {_told(*contents)} in {folder}")


def _told(examples: int, tokens: int, pages: int) -> str:
    first = counted(examples, "example") + (f", {counted(pages, 'page')}" if pages else "")
    return f"{first} and {counted(tokens, 'token')}"
