"""Every setting, defined once. `sources` fills them in from a file, the environment and flags."""

import contextlib
import os
import re
from collections.abc import Callable
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import unquote, urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PlainValidator, SecretStr, model_validator

from ink2mqtt.errors import SetupError, UserError
from ink2mqtt.protocol.listening import NO_SYMBOLS, Expect, ModeName, PackName
from ink2mqtt.protocol.topics import check_level, split_share
from ink2mqtt.protocol.validation import Label, TabletName, validator
from inkmatch.limits import Size, check_size

DEFAULT_PORTS = {"mqtt": 1883, "mqtts": 8883, "ws": 80, "wss": 443}


def _check_topic(topic: str) -> str:
    for level in topic.split("/"):
        check_level(level, "each level of a topic")
    return topic


def _check_pen_filter(topic_filter: str) -> str:
    levels = split_share(topic_filter)[1].split("/")
    if len(levels) < 3 or levels[-1] != "pen":
        raise UserError("a filter must end in TABLET/pen or +/pen, as ink/kitchen/pen does")
    for level in levels:
        if level != "+":
            check_level(level, "each level of a filter")
    return topic_filter


def _check_url(url: str) -> str:
    # A message about the URL must not repeat it: it may hold a password.
    try:
        parts = urlsplit(url if "://" in url else f"mqtt://{url}")
        valid = parts.scheme in DEFAULT_PORTS and parts.hostname and parts.hostname.encode("idna") and parts.port != 0
    except ValueError:
        valid = False
    if not valid or parts.query or parts.fragment or (parts.scheme.startswith("mqtt") and parts.path.strip("/")):
        raise UserError("must be mqtt://HOST[:PORT], mqtts://HOST[:PORT], ws://HOST[:PORT]/PATH or wss://…")
    return parts.geturl()


def _check_wait(wait: Any) -> Any:
    with contextlib.suppress(TypeError, ValueError):
        if not isinstance(wait, bool) and 0 <= float(wait) <= 60_000:
            return float(wait)
    if wait != "adaptive":
        raise ValueError('must be "adaptive", or a number from 0 to 60000')
    return wait


def _check_size(size: Size) -> Size:
    check_size(size)
    return size


def _check_origin(origin: str) -> str:
    # It goes into a header, so nothing but an origin may pass.
    origin = origin.lower().removesuffix("/")
    if not re.fullmatch(r"https?://[a-z0-9_-]+(\.[a-z0-9_-]+)*(:[0-9]{1,5})?", origin):
        raise ValueError("must be http://HOST[:PORT] or https://HOST[:PORT], with no path or wildcard")
    return origin


def _check_quarter(degrees: int) -> int:
    if degrees not in (0, 90, 180, 270):
        raise ValueError("must be 0, 90, 180 or 270")
    return degrees


def _default_state_dir() -> Path:
    if given := os.environ.get("STATE_DIRECTORY"):
        return Path(given.split(":")[0])
    return Path(os.environ.get("XDG_STATE_HOME") or "~/.local/state").expanduser() / "ink2mqtt"


def _credential(name: str) -> Callable[[], Path | None]:
    """A file's default is the systemd credential of that name, unless it is missing or empty."""

    def find() -> Path | None:
        folder = os.environ.get("CREDENTIALS_DIRECTORY")
        path = Path(folder or "", name)
        return path if folder and path.is_file() and path.read_bytes().strip() else None

    return find


Topic = Annotated[str, validator(_check_topic)]
UserPath = Annotated[Path, AfterValidator(Path.expanduser)]
Port = Annotated[int, Field(ge=0, le=65535)]
Wait = Annotated[float | Literal["adaptive"], PlainValidator(_check_wait, json_schema_input_type=float | str)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)


class BrokerSettings(Section):
    url: Annotated[str, validator(_check_url)] | None = Field(None, repr=False)
    username: str | None = None
    password: SecretStr | None = None
    password_file: UserPath | None = Field(default_factory=_credential("mqtt-password"))
    ca_file: UserPath | None = Field(default_factory=_credential("mqtt-ca"))
    cert_file: UserPath | None = Field(default_factory=_credential("mqtt-cert"))
    key_file: UserPath | None = Field(default_factory=_credential("mqtt-key"))
    client_id: str = Field("ink2mqtt", min_length=1, max_length=100)
    timeout_s: float = Field(5, ge=0.2, le=60)
    # Longer than nearly every pause within a symbol.
    settle_s: float = Field(1.5, ge=0, le=60)
    verify_subscriptions: bool = True

    @model_validator(mode="after")
    def _check_tls(self) -> Self:
        if self.key_file and not self.cert_file:
            raise ValueError("key_file needs cert_file")
        if (self.ca_file or self.cert_file) and not self.tls:
            raise ValueError("certificates are given, but url is not mqtts:// or wss://, so nothing would be encrypted")
        return self

    @property
    def scheme(self) -> str:
        return urlsplit(self.url or "mqtt://").scheme

    @property
    def tls(self) -> bool:
        return self.scheme in ("mqtts", "wss")

    @property
    def host(self) -> str:
        return urlsplit(self.url or "").hostname or "127.0.0.1"

    @property
    def port(self) -> int:
        return urlsplit(self.url or "").port or DEFAULT_PORTS[self.scheme]

    @property
    def websocket_path(self) -> str | None:
        return (urlsplit(self.url or "").path or "/mqtt") if self.scheme.startswith("ws") else None

    @property
    def address(self) -> str:
        """The URL without any login in it."""
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}:{self.port}{self.websocket_path or ''}"

    def login(self) -> tuple[str | None, str | None]:
        """The user name and password. The file is read each time, so that a changed password needs no restart."""
        parts = urlsplit(self.url or "")
        username = self.username or unquote(parts.username or "") or None
        password = self.password.get_secret_value() if self.password else unquote(parts.password or "") or None
        if password is None and self.password_file:
            try:
                password = self.password_file.read_text("utf-8-sig").rstrip("\r\n")
            except (OSError, UnicodeError) as error:
                cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8"
                raise SetupError(f"broker.password_file: can't read {self.password_file}: {cause}") from None
        if password and not username:
            raise SetupError("broker.username: a password is given, but no user name")
        return username, password


class EmbeddedSettings(Section):
    enabled: bool = True
    port: int = Field(1883, ge=1, le=65535)


class RecognitionSettings(Section):
    method: Literal["auto", "pointcloud", "fuzzy"] = "auto"
    strictness: float = Field(0.5, ge=0, le=1)
    wait_ms: Wait = "adaptive"
    eager: bool = False
    silence_ms: float = Field(3000, ge=100, le=60_000)
    preview_ms: float = Field(100, ge=20, le=10_000)
    # The engine has the defaults and the ranges of these two.
    speed_threshold: float | None = None
    window: float | None = None


class SymbolSettings(Section):
    packs: list[PackName] | None = None
    builtin: bool = True
    builtin_off: list[Label] = []
    sets: dict[Label, list[Label]] = {}

    @model_validator(mode="after")
    def _check_packs(self) -> Self:
        if self.packs and not self.builtin:
            raise ValueError("builtin = false switches every pack off: leave it out, and name the packs that you want")
        return self


class WordSettings(Section):
    language: Annotated[str, AfterValidator(str.lower)] = Field("en", pattern="^[A-Za-z]{2,3}$")
    model: UserPath | None = None


class TabletSettings(Section):
    wait_ms: Wait | None = None
    size: Annotated[tuple[float, float], AfterValidator(_check_size)] | None = None
    preview: bool = False
    set: Label | None = None
    # None leaves these three to requests.
    mode: ModeName | None = None
    eager: bool | None = None
    expect: Expect | None = None
    rotate: Annotated[int, AfterValidator(_check_quarter)] = 0
    mirror: bool = False


_ANY_TABLET = TabletSettings()


class LimitSettings(Section):
    tablets: int = Field(2000, ge=1)
    messages_per_second: float = Field(2000, ge=1)
    examples: int = Field(20_000, ge=1, le=40_000)
    fresh_s: float = Field(10, gt=0)


class HistorySettings(Section):
    enabled: bool = True
    days: float = Field(14, gt=0, le=3660)
    max_mb: float = Field(100, ge=1, le=100_000)
    # False where the broker lets every login make requests. The owner's pad still shows it.
    over_mqtt: bool = True


class ClusterSettings(Section):
    worker: Annotated[str, validator(lambda name: check_level(name, "a worker's name"))] | None = None
    filters: list[Annotated[str, validator(_check_pen_filter)]] | None = None
    sticky_shares: bool = False
    share_library: bool = True

    @model_validator(mode="after")
    def _check_filters(self) -> Self:
        if self.worker and not self.filters:
            raise ValueError("a worker needs filters of its own, or it would double every result of the main daemon")
        if not self.sticky_shares and any(each.startswith("$") for each in self.filters or ()):
            raise ValueError(
                "a shared subscription in filters would deal one stroke's points to different workers; "
                "set sticky_shares = true only if the broker keeps each topic on one worker (EMQX's hash_topic)"
            )
        return self


class MetricsSettings(Section):
    enabled: bool = False
    host: str = "127.0.0.1"
    port: Port = 9765
    health_interval_s: float = Field(60, ge=0.1)


class PadSettings(Section):
    enabled: bool = True
    host: str = "127.0.0.1"
    port: Port = 8765
    public_url: str | None = Field(None, pattern=r"^https?://[^/\s]+(/\S*)?$")
    # Home Assistant's ingress has already checked who is asking. This is its Supervisor's address.
    ingress: bool = False
    ingress_from: Annotated[str, AfterValidator(lambda address: str(ip_address(address)))] = "172.30.32.2"
    frame_origins: list[Annotated[str, AfterValidator(_check_origin)]] = []
    cert_file: UserPath | None = Field(default_factory=_credential("pad-cert"))
    key_file: UserPath | None = Field(default_factory=_credential("pad-key"))

    @model_validator(mode="after")
    def _check_tls(self) -> Self:
        if bool(self.cert_file) != bool(self.key_file):
            raise ValueError("cert_file and key_file go together")
        return self


class HomeAssistantSettings(Section):
    enabled: bool = False
    discovery_prefix: Topic = "homeassistant"
    status_topic: Topic = "homeassistant/status"
    max_tablets: int = Field(100, ge=1)


class Settings(Section):
    base_topic: Topic = "ink"
    output: Literal["json", "msgpack"] = "json"
    state_dir: UserPath = Field(default_factory=_default_state_dir)
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    broker: BrokerSettings = Field(default_factory=BrokerSettings)
    embedded: EmbeddedSettings = EmbeddedSettings()
    recognition: RecognitionSettings = RecognitionSettings()
    symbols: SymbolSettings = SymbolSettings()
    words: WordSettings = WordSettings()
    tablets: dict[TabletName, TabletSettings] = {}
    limits: LimitSettings = LimitSettings()
    history: HistorySettings = HistorySettings()
    cluster: ClusterSettings = ClusterSettings()
    metrics: MetricsSettings = MetricsSettings()
    pad: PadSettings = Field(default_factory=PadSettings)
    homeassistant: HomeAssistantSettings = HomeAssistantSettings()
    _uses_embedded: bool = False

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.homeassistant.enabled and self.output != "json":
            raise ValueError('homeassistant.enabled needs output = "json": Home Assistant reads no MessagePack')
        for name, tablet in self.tablets.items():
            if tablet.set and tablet.set not in (*self.symbols.sets, NO_SYMBOLS):
                raise ValueError(f"tablets.{name}.set: there is no set {tablet.set!r} under [symbols.sets]")
        if self.broker.url is None:
            self._uses_embedded = True
            # The model is frozen for everyone else.
            self.__dict__["broker"] = self.broker.model_copy(update={"url": f"mqtt://127.0.0.1:{self.embedded.port}"})
        return self

    def tablet(self, name: str) -> TabletSettings:
        return self.tablets.get(name, _ANY_TABLET)

    @property
    def pen_filters(self) -> list[str]:
        return [f"{self.base_topic}/+/pen"] if self.cluster.filters is None else self.cluster.filters

    @property
    def uses_embedded(self) -> bool:
        """No broker was named, so `broker` points at the embedded one."""
        return self._uses_embedded
