"""`backup` and `restore`: the library and the pad's tokens, in one file."""

from pathlib import Path
from typing import Annotated

import typer

from ink2mqtt.cli.common import ConfigOption, StateDirOption, YesOption
from ink2mqtt.cli.daemon import Daemon
from ink2mqtt.cli.terminal import confirm, counted, say

File = Annotated[Path, typer.Argument(metavar="FILE.zip", show_default=False)]


def backup(file: File, state_dir: StateDirOption = None, config: ConfigOption = None) -> None:
    """Save the library and the pad's tokens in one file. The daemon may be running."""
    from ink2mqtt.library.backup import back_up

    folder = Daemon(None, state_dir, config).settings().state_dir
    examples, tokens = back_up(folder, file)
    say(f"saved {counted(examples, 'example')} and {counted(tokens, 'token')} from {folder} in {file}")


def restore(file: File, yes: YesOption = False, state_dir: StateDirOption = None, config: ConfigOption = None) -> None:
    """Put a backup in the place of a stopped daemon's library and tokens."""
    from ink2mqtt.library import backup

    folder = Daemon(None, state_dir, config).settings().state_dir
    confirm(f"Replace the library and the pad's tokens in {folder}?", yes)
    examples, tokens = backup.restore(file, folder)
    say(f"restored {counted(examples, 'example')} and {counted(tokens, 'token')} in {folder}")
