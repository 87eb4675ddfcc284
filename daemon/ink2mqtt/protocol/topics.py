"""The topic layout, and the rules for the names that users choose."""

import unicodedata
from dataclasses import dataclass

from ink2mqtt.errors import UserError, quote

MAX_TABLET_LENGTH = 64
MAX_LABEL_LENGTH = 100

# The daemon proves that it can hear by publishing as this tablet.
PROBE_TABLET = "bridge-probe"
# Results of tablets named like this go to their `trial` topic, so that a load test fires no automation.
TRIAL_PREFIX = "_bench"

# Control characters, lone surrogates, and line and paragraph separators. Joiners, as in emoji, are text.
_NOT_TEXT = {"Cc", "Cs", "Zl", "Zp"}


@dataclass(frozen=True)
class Topics:
    base: str = "ink"

    def pen(self, tablet: str) -> str:
        return f"{self.base}/{tablet}/pen"

    def symbol(self, tablet: str) -> str:
        return f"{self.base}/{tablet}/symbol"

    def rejected(self, tablet: str) -> str:
        return f"{self.base}/{tablet}/rejected"

    def trial(self, tablet: str) -> str:
        return f"{self.base}/{tablet}/trial"

    def text(self, tablet: str) -> str:
        return f"{self.base}/{tablet}/text"

    def result(self, tablet: str, accepted: bool, is_text: bool = False) -> str:
        if tablet.startswith(TRIAL_PREFIX):
            return self.trial(tablet)
        if not accepted:
            return self.rejected(tablet)
        return self.text(tablet) if is_text else self.symbol(tablet)

    def preview(self, tablet: str) -> str:
        return f"{self.base}/{tablet}/preview"

    def page(self, tablet: str) -> str:
        return f"{self.base}/{tablet}/page"

    def error(self, tablet: str) -> str:
        return f"{self.base}/{tablet}/error"

    def notify(self, tablet: str) -> str:
        return f"{self.base}/{tablet}/notify"

    def choose(self, tablet: str) -> str:
        """Takes the set that the tablet is to listen for. It is no request, so that an ACL can allow this alone."""
        return f"{self.base}/{tablet}/choose"

    def chosen(self, tablet: str) -> str:
        return f"{self.base}/{tablet}/chosen"

    @property
    def state(self) -> str:
        return self.own("state")

    @property
    def health(self) -> str:
        return self.own("health")

    @property
    def symbols(self) -> str:
        return self.own("symbols")

    def request(self, op: str) -> str:
        return self.own(f"request/{op}")

    def response(self, op: str) -> str:
        return self.own(f"response/{op}")

    def own(self, leaf: str, worker: str | None = None) -> str:
        """A topic of the daemon that owns the library, or of the named worker."""
        return f"{self.base}/bridge/workers/{worker}/{leaf}" if worker else f"{self.base}/bridge/{leaf}"


def tablet_of(topic: str) -> str:
    """The tablet's name is the last level but one, whatever a broker's mapping has put before it."""
    return topic.rpartition("/")[0].rpartition("/")[2]


def matches(topic_filter: str, topic: str) -> bool:
    wanted, levels = topic_filter.split("/"), topic.split("/")
    if wanted[-1] == "#":
        wanted.pop()
        levels = levels[: len(wanted)]
    return len(wanted) == len(levels) and all(want in ("+", level) for want, level in zip(wanted, levels, strict=True))


def split_share(topic_filter: str) -> tuple[str, str]:
    """A shared subscription's prefix, which is empty for any other, and the filter itself."""
    levels = topic_filter.split("/")
    prefix = {"$share": 2, "$queue": 1}.get(levels[0], 0)
    return "/".join(levels[:prefix]), "/".join(levels[prefix:])


def check_level(name: object, what: str) -> str:
    """Return a name that can be one level of a topic."""
    if not isinstance(name, str) or not 0 < len(name) <= MAX_TABLET_LENGTH:
        raise UserError(f"{what} must be text of 1 to {MAX_TABLET_LENGTH} characters, not {quote(name)}")
    if not _is_text(name) or name.startswith("$") or any(char in name for char in "/+#"):
        raise UserError(f"{what} can't hold / + # or control characters, or start with $: {quote(name)}")
    return name


def check_tablet(name: object) -> str:
    if name in ("bridge", PROBE_TABLET):
        raise UserError(f"{name!r} is reserved for the daemon and can't be a tablet's name")
    return check_level(name, "a tablet's name")


def check_label(label: object) -> str:
    """Return the label in the one form that it is stored in, so that two labels that look alike are the same."""
    if not isinstance(label, str):
        raise UserError(f"a label must be text, not {quote(label)}")
    text = unicodedata.normalize("NFC", label.strip()[: 4 * MAX_LABEL_LENGTH])
    if not 0 < len(text) <= MAX_LABEL_LENGTH:
        raise UserError(f"a label must have 1 to {MAX_LABEL_LENGTH} characters, not {quote(label)}")
    if not _is_text(text):
        raise UserError(f"a label can't hold control characters or line breaks: {quote(label)}")
    return text


def _is_text(text: str) -> bool:
    return text.isprintable() or not any(unicodedata.category(char) in _NOT_TEXT or _is_hole(char) for char in text)


def _is_hole(char: str) -> bool:
    """Unicode's non-characters: brokers hang up on them in a topic, and XML has no place for them."""
    return "\ufdd0" <= char <= "\ufdef" or ord(char) & 0xFFFE == 0xFFFE
