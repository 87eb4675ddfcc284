"""The pad's HTTP server: the page's files, which hold nothing secret, and the WebSocket, which asks for a token."""

import asyncio
import contextlib
import errno
import logging
import socket
import ssl
import sys
import zlib
from collections.abc import AsyncIterator, Callable
from pathlib import Path

from aiohttp import WSCloseCode, web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from ink2mqtt.core import Core
from ink2mqtt.errors import SetupError, UserError
from ink2mqtt.integrations.pad import messages, qr
from ink2mqtt.integrations.pad.address import Address, folder_in, link
from ink2mqtt.integrations.pad.ingress import ingress_host, is_home_assistants, is_ingress
from ink2mqtt.integrations.pad.journal import Journals
from ink2mqtt.integrations.pad.session import Pad, converse
from ink2mqtt.integrations.pad.tokens import Tokens
from ink2mqtt.settings.model import PadSettings

log = logging.getLogger(__name__)
# aiohttp logs a traceback for every malformed request, such as https:// typed for http://.
_http_log = logging.getLogger(f"{__name__}.http")
_http_log.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError)))

STATIC = Path(__file__).with_name("static")
# Nothing from elsewhere, no inline script, and no frame in which a stranger's page could steer a click.
POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors {framers}"
HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # Asked for again at each load, so that an upgrade never leaves old modules beside new ones.
    "Cache-Control": "no-cache",
}
# A page that has answered no ping for this long has left the network.
PING_S = 20.0
# How long a page gets to acknowledge a close. The daemon's shutdown waits for it.
CLOSE_S = 0.5


@contextlib.asynccontextmanager
async def serve(core: Core) -> AsyncIterator[None]:
    settings = core.settings.pad
    tls = _tls(settings)
    folder = folder_in(core.state_dir)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    tokens = Tokens(folder)
    token = tokens.issue()
    with _listen(settings) as listener:
        address = Address("https" if tls else "http", settings.host, listener.getsockname()[1], settings.public_url)
        address.save(folder)
        journals = Journals(core)
        application = _application(Pad(core, address, tokens, journals, _build()))
        runner = web.AppRunner(application, access_log=None, logger=_http_log, shutdown_timeout=CLOSE_S)
        await runner.setup()
        server = await asyncio.get_running_loop().create_server(lambda: _accept(runner), sock=listener, ssl=tls)
        try:
            _announce_when_due(core, lambda: _announce(address, token))
            yield
        finally:
            server.close()
            await runner.cleanup()
            journals.close()


def _build() -> str:
    return f"{zlib.crc32(b''.join(path.read_bytes() for path in sorted(STATIC.rglob('*.*')))):x}"


def _tls(settings: PadSettings) -> ssl.SSLContext | None:
    if settings.cert_file is None:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        # An empty password makes an encrypted key an error, where OpenSSL would prompt.
        context.load_cert_chain(settings.cert_file, settings.key_file, password="")
    except OSError as error:
        raise SetupError(f"the pad can't use {settings.cert_file} and {settings.key_file}: {error.strerror}") from None
    return context


def _listen(settings: PadSettings) -> socket.socket:
    def bind(port: int) -> socket.socket:
        family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
        return socket.create_server((settings.host, port), family=family, dualstack_ipv6=settings.host == "::")

    try:
        return bind(settings.port)
    except OSError as error:
        # Nobody chose the default port, so its being taken is no reason to leave the tablets without a daemon.
        if error.errno == errno.EADDRINUSE and "port" not in settings.model_fields_set:
            log.warning("port %d is taken, so the pad uses another; --pad-port chooses one", settings.port)
            return bind(0)
        cause = str(error.strerror).partition(" (")[0]
        hint = "choose with --pad-host and --pad-port, or use --no-pad"
        raise UserError(f"the pad can't listen on {settings.host} port {settings.port}: {cause}; {hint}") from None


class _HangUp(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        transport.close()


def _accept(runner: web.AppRunner) -> asyncio.Protocol:
    assert runner.server is not None
    return runner.server() if len(runner.server.connections) < messages.MAX_CONNECTIONS else _HangUp()


def _application(pad: Pad) -> web.Application:
    settings = pad.core.settings.pad
    pages: set[web.WebSocketResponse] = set()

    @web.middleware
    async def check_source(request: web.Request, handler: Handler) -> web.StreamResponse:
        host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
        if is_ingress(request, settings):
            if origin is not None and not is_home_assistants(origin, request):
                raise web.HTTPForbidden(text="Only Home Assistant's own pages may connect through its ingress.")
        elif not pad.address.allows_host(host):
            raise web.HTTPForbidden(text="The pad is not known by this name. Use its address, or set pad.public_url.")
        elif origin is not None and not pad.address.allows_origin(origin, host):
            raise web.HTTPForbidden(text="Only the pad's own page may connect. Behind a proxy, set pad.public_url.")
        return await handler(request)

    async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
        # Through the ingress, the page has the origin of Home Assistant, which frames it.
        framers = [*settings.frame_origins, *(["'self'"] if is_ingress(request, settings) else [])]
        response.headers.update(HEADERS)
        response.headers["Content-Security-Policy"] = POLICY.format(framers=" ".join(framers) or "'none'")

    async def index(_request: web.Request) -> web.FileResponse:
        return web.FileResponse(STATIC / "index.html")

    async def websocket(request: web.Request) -> web.WebSocketResponse:
        if "Origin" not in request.headers:
            raise web.HTTPForbidden(text="The request names no Origin.")
        if len(pages) >= messages.MAX_PAGES:
            raise web.HTTPServiceUnavailable(text=f"{messages.MAX_PAGES} pages are open already.")
        page = web.WebSocketResponse(
            timeout=CLOSE_S, heartbeat=PING_S, compress=False, max_msg_size=messages.MAX_MESSAGE_BYTES + 1
        )
        pages.add(page)
        try:
            await page.prepare(request)
            await converse(pad, page, ingress_host(request) if is_ingress(request, settings) else None)
        finally:
            pages.remove(page)
        return page

    async def close_pages(_application: web.Application) -> None:
        closing = [page.close(code=WSCloseCode.GOING_AWAY, drain=False) for page in pages if page.prepared]
        await asyncio.gather(*closing)

    application = web.Application(middlewares=[check_source])
    application.add_routes([web.get("/", index), web.get("/ws", websocket), web.static("/static", STATIC)])
    application.on_response_prepare.append(add_headers)
    application.on_shutdown.append(close_pages)
    return application


def _announce_when_due(core: Core, announce: Callable[[], None]) -> None:
    """The embedded broker's greeting comes first, or it would push the link off a small screen."""

    def after_greeting() -> None:
        only_once()
        asyncio.get_running_loop().call_soon(announce)

    if core.settings.uses_embedded:
        only_once = core.on_online.connect(after_greeting)
    else:
        announce()


def _announce(address: Address, token: str) -> None:
    if not sys.stdout.isatty():
        # Output that is not a terminal is somebody's log.
        log.info("the drawing pad is at %s; `ink2mqtt pair` shows a link that opens it", address.local_url)
        return
    print(f"\nOpen the drawing pad and draw a star:\n\n    {link(address.local_url, token)}\n")
    if urls := address.remote_urls():
        remote = link(urls[0], token)
        print(qr.as_text(remote, coloured=True), f"On a phone, scan this or open {remote}", sep="\n", flush=True)
    else:
        print("To draw on a phone, start with --pad-host 0.0.0.0\n", flush=True)
