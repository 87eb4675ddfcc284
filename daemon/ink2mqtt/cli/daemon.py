"""How a command reaches a library: a running daemon's or, with --state-dir, a stopped one's."""

import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import typer

from ink2mqtt.cli.common import BrokerOption, ConfigOption, StateDirOption, load, run_async
from ink2mqtt.cli.terminal import progress, remark
from ink2mqtt.errors import UserError

if TYPE_CHECKING:
    from ink2mqtt.settings.model import Settings
    from ink2mqtt.tools.client import LibraryClient

T = TypeVar("T")


@dataclass
class Daemon:
    broker: BrokerOption = None
    state_dir: StateDirOption = None
    config: ConfigOption = None

    def settings(self, **flags: Any) -> "Settings":
        return load(self.config, self.broker, self.state_dir, **flags)

    def use(self, work: Callable[["LibraryClient"], Awaitable[T]], *, or_stopped: bool = False) -> T:
        """With `or_stopped`, someone who named no broker and started no daemon gets the library that `run` would."""

        async def main() -> T:
            async with self._library(or_stopped) as library:
                return await work(library)

        if self.broker and self.state_dir:
            raise typer.BadParameter("give --broker for a running daemon or --state-dir for a stopped one, not both")
        try:
            return run_async(main())
        except UnicodeEncodeError:
            raise UserError("an argument is not valid text in this terminal's encoding") from None

    @contextlib.asynccontextmanager
    async def _library(self, or_stopped: bool) -> AsyncIterator["LibraryClient"]:
        from ink2mqtt.tools.client import open_library

        settings = self.settings()
        if self.state_dir is None:
            from ink2mqtt.mqtt import BrokerError

            async with contextlib.AsyncExitStack() as stack:
                try:
                    library = await stack.enter_async_context(open_library(settings))
                except BrokerError as error:
                    if not settings.uses_embedded:
                        raise
                    if not or_stopped:
                        hint = "Is `ink2mqtt run` running? If it uses another broker, give --broker"
                        raise UserError(f"{error}. {hint}") from None
                    remark(f"no daemon is running, so this uses the library in {settings.state_dir}")
                else:
                    yield library
                    return
        if not settings.state_dir.exists():
            remark(f"{settings.state_dir} doesn't exist, so this starts a new library there")
        async with open_library(settings, direct=True) as library:
            yield library


async def fetch(library: "LibraryClient", only: list[str] | None = None) -> dict[str, Any]:
    """The library's document, with a progress bar."""
    symbols = (await library.request("list", {}))["symbols"]
    total = sum(symbol["examples"] for symbol in symbols if not only or symbol["label"] in only)
    with progress("fetching examples", total) as advance:
        return await library.export(only or None, advance)


async def fetch_with_info(library: "LibraryClient", tablet: str | None = None) -> tuple[dict[str, Any], dict[str, Any]]:
    """All that it takes to give the daemon's answers without it."""
    return await fetch(library), await library.request("info", {"tablet": tablet})
