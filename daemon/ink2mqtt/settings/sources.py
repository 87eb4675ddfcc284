"""Settings from their sources: flags override the environment, which overrides the TOML file.

In the environment, `password_file` of `[broker]` is INK2MQTT_BROKER__PASSWORD_FILE.
"""

import os
import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict, SettingsError

from ink2mqtt.errors import SetupError
from ink2mqtt.protocol.validation import explain
from ink2mqtt.settings.model import Settings

ENV_PREFIX = "INK2MQTT_"
CONFIG_VARIABLE = "INK2MQTT_CONFIG"


class _Environment(BaseSettings, Settings):
    model_config = SettingsConfigDict(env_prefix=ENV_PREFIX, env_nested_delimiter="__", env_ignore_empty=True)


def load_settings(config: Path | None = None, **flags: Any) -> Settings:
    """Flags are keys and tables, as in the file; one that is None was not given."""
    if config is None and os.environ.get(CONFIG_VARIABLE):
        config = Path(os.environ[CONFIG_VARIABLE])
    values = _read_file(config) if config else {}
    environment = _read_environment()
    _spell_tablets_as(values, environment)
    _override(values, environment)
    _override(values, flags)
    try:
        return Settings(**values)
    except ValidationError as error:
        problems = explain(error, Settings)
        raise SetupError("bad settings: " + ("\n  " * (len(problems) > 1)) + "\n  ".join(problems)) from None


def _read_file(path: Path) -> dict[str, Any]:
    try:
        values = tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise SetupError(f"can't read the settings in {path}: {error.strerror}") from None
    except UnicodeError:
        raise SetupError(f"{path} is not UTF-8, which TOML must be") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SetupError(f"{path} is not valid TOML: {error}") from None
    # A relative path in the file means beside the file, wherever the command is run.
    for table in (values, *(value for value in values.values() if isinstance(value, dict))):
        for key, value in table.items():
            if key.endswith(("_file", "_dir")) and isinstance(value, str):
                table[key] = path.absolute().parent / Path(value).expanduser()
    return values


def _read_environment() -> dict[str, Any]:
    for name in os.environ:
        key = name.upper().removeprefix(ENV_PREFIX).lower().split("__")[0]
        if name.upper().startswith(ENV_PREFIX) and name != CONFIG_VARIABLE and key not in Settings.model_fields:
            raise SetupError(f"{name}: unknown setting (two underscores follow a section, as in INK2MQTT_BROKER__URL)")
    try:
        return EnvSettingsSource(_Environment)()
    except SettingsError as error:
        hint = "name one key, as in INK2MQTT_BROKER__URL, and write a list as JSON"
        raise SetupError(f"bad settings in the environment: {error}; {hint}") from None


def _spell_tablets_as(values: dict[str, Any], environment: dict[str, Any]) -> None:
    """Variables lose their letter case, so a tablet that the file names keeps the file's spelling."""
    in_file, in_environment = values.get("tablets"), environment.get("tablets")
    if isinstance(in_file, dict) and isinstance(in_environment, dict):
        spelling = {name.lower(): name for name in in_file}
        environment["tablets"] = {spelling.get(name, name): table for name, table in in_environment.items()}


def _override(values: dict[str, Any], newer: dict[str, Any]) -> None:
    for key, value in newer.items():
        if isinstance(value, dict):
            # A table that was given as something else stays, for validation to name.
            if isinstance(table := values.setdefault(key, {}), dict):
                _override(table, value)
        elif value is not None:
            values[key] = value
