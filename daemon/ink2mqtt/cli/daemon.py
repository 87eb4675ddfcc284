"""How a command reaches a library: a running daemon's or, with --state-dir, a stopped one's."""

import contextlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar

import typer

from ink2mqtt.cli.common import Broker, BrokerOption, ConfigOption, JsonOption, StateDirOption, run_async
from ink2mqtt.cli.terminal import print_json, progress, remark, say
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
        return Broker(self.broker, self.config).settings(state_dir=self.state_dir, **flags)

    def use(self, work: Callable[["LibraryClient"], Awaitable[T]], *, or_stopped: bool = False) -> T:
        """With `or_stopped`, someone who named no broker and started no daemon gets the library that `run` would."""
        from pydantic_core import PydanticSerializationError

        from ink2mqtt.tools.client import open_library

        if self.broker and self.state_dir:
            raise typer.BadParameter("give --broker for a running daemon or --state-dir for a stopped one, not both")
        if self.state_dir and not self.state_dir.exists():
            remark(f"{self.state_dir} doesn't exist, so this starts a new library there")
        settings = self.settings()

        async def main() -> T:
            async with open_library(settings, direct=self.state_dir is not None) as library:
                return await work(library)

        try:
            return run_async(main())
        except (UnicodeEncodeError, PydanticSerializationError):
            raise UserError("an argument is not valid text in this terminal's encoding") from None
        except UserError as error:
            from ink2mqtt.mqtt import BrokerError

            if settings.uses_embedded and or_stopped and isinstance(error, BrokerError):
                remark(f"no daemon is running, so this uses the library in {settings.state_dir}")
                return replace(self, state_dir=settings.state_dir).use(work)
            if settings.uses_embedded and error.code == "unreachable":
                error.args = (f"{error}. Is `ink2mqtt run` running? If it uses another broker, give --broker",)
            raise


@dataclass(kw_only=True)
class Editor:
    as_json: JsonOption = False
    daemon: Daemon

    def change(self, op: str, payload: dict[str, Any], done: str | Callable[[dict[str, Any]], str]) -> None:
        answer = self.daemon.use(lambda library: _showing_download(library, op, payload))
        if self.as_json:
            print_json(answer)
        else:
            say(done if isinstance(done, str) else done(answer))
            if answer.get("warning"):
                remark(f"warning: {answer['warning']}")


async def _showing_download(library: "LibraryClient", op: str, payload: dict[str, Any]) -> dict[str, Any]:
    """The first change that switches words on fetches their model."""
    import asyncio

    request = asyncio.ensure_future(library.request(op, payload))
    with contextlib.ExitStack() as stack:
        stack.callback(request.cancel)
        advance, shown = None, 0
        while not (await asyncio.wait([request], timeout=0.3))[0]:
            if op in ("pack", "set") and (fetched := (await library.request("download", {}))["fetched"]):
                advance = advance or stack.enter_context(
                    progress("fetching the model for words, in kB", fetched[1] // 1000)
                )
                advance(fetched[0] // 1000 - shown)
                shown = fetched[0] // 1000
        return request.result()


async def fetch(library: "LibraryClient", only: list[str] | None = None) -> dict[str, Any]:
    """The library's document, with a progress bar."""
    listing = await library.request("list", {})
    total = sum(symbol["examples"] for symbol in listing["symbols"] if not only or symbol["label"] in only)
    total += 0 if only else listing["counter_examples"]
    with progress("fetching examples", total) as advance:
        return await library.export(only or None, advance)


async def fetch_with_info(library: "LibraryClient", tablet: str | None = None) -> tuple[dict[str, Any], dict[str, Any]]:
    """All that it takes to give the daemon's answers without it."""
    return await fetch(library), await library.request("info", {"tablet": tablet})
