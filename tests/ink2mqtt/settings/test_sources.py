import re
import tomllib
from pathlib import Path

import pytest
from pydantic import BaseModel

from ink2mqtt import app
from ink2mqtt.errors import SetupError
from ink2mqtt.settings.model import Settings, TabletSettings
from ink2mqtt.settings.sources import load_settings
from support.processes import cli

ROOT = Path(__file__).parents[3]
EXAMPLE = ROOT / "config/ink2mqtt.toml"


@pytest.fixture
def load(tmp_path):
    def load(toml, **flags):
        (tmp_path / "settings.toml").write_bytes(toml.encode())
        return load_settings(tmp_path / "settings.toml", **flags)

    return load


def test_flags_override_the_environment_which_overrides_the_file(load, monkeypatch):
    monkeypatch.setenv("INK2MQTT_BROKER__URL", "mqtt://environment")
    monkeypatch.setenv("INK2MQTT_BROKER__USERNAME", "environment")
    monkeypatch.setenv("INK2MQTT_TABLETS__DESK__WAIT_MS", "700")
    toml = '[broker]\nurl = "mqtt://file"\nusername = "file"\nclient_id = "file"\n[tablets.Desk]\nsize = [4, 3]'
    settings = load(toml, broker={"url": "mqtt://flag", "username": None})
    assert (settings.broker.host, settings.broker.username, settings.broker.client_id) == (
        "flag",
        "environment",
        "file",
    )
    assert settings.tablets == {"Desk": TabletSettings(wait_ms=700, size=(4, 3))}


def test_a_file_saved_on_windows_reads_the_same(load):
    assert load('\ufeffbase_topic = "a/b"\r\n\r\n[limits]\r\ntablets = 3\r\n') == load(
        'base_topic = "a/b"\n[limits]\ntablets = 3'
    )


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("[broker]\npasword_file = 'x'", "broker.pasword_file: unknown key (did you mean password_file?)"),
        ("[tablets.desk]\nwait = 1", "tablets.desk.wait: unknown key (did you mean wait_ms?)"),
        ("[recognition]\nstrictness = 2", "recognition.strictness: must be less than or equal to 1"),
        ("[recognition]\nwait_ms = nan", 'recognition.wait_ms: must be "adaptive", or a number'),
        ("[recognition]\nwindow = 7", "recognition.window must be"),
        ("broker = 'mqtt://x'", "broker: must be a table"),
        ("[broker]\nurl = 'http://x'", "broker.url: must be mqtt://"),
        ("[broker]\nurl = 'mqtt://x'\nca_file = 'ca'", "nothing would be encrypted"),
        ("[broker]\nurl = 'mqtts://x'\nca_file = 'missing'", "broker.ca_file: can't use"),
        ("[broker]\nusername = 'u'\npassword_file = 'missing'", "broker.password_file: can't read"),
        ("[broker]\npassword = 'p'", "no user name"),
        ("base_topic = 'ink/#'", "base_topic: each level of a topic can't hold"),
        ("[tablets.bridge]", "reserved"),
        ("[tablets.desk]\nsize = [0, 3]", "tablets.desk.size: size must be [width, height], both above 0"),
        ("[tablets.desk]\nset = 'typo'", "tablets.desk.set: there is no set 'typo'"),
        ("[symbols]\nbuiltin_off = ['stars']", "symbols.builtin_off: 'stars' is not one of"),
        ("output = 'msgpack'\n[homeassistant]\nenabled = true", "Home Assistant reads no MessagePack"),
        ("[cluster]\nworker = 'w'", "a worker needs filters"),
        ("[cluster]\nfilters = ['$share/g/ink/+/pen']", "deal one stroke's points to different workers"),
        ("[cluster]\nfilters = ['ink/#']", "must end in"),
        ("[embedded]\nenabled = false", "no broker is named"),
        ("[broker", "is not valid TOML"),
    ],
)
def test_a_mistake_names_itself(load, toml, message):
    with pytest.raises(SetupError, match=re.escape(message)):
        app.check(load(toml))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("INK2MQTT_BROKER_URL", "INK2MQTT_BROKER_URL: unknown setting"),
        ("INK2MQTT_BROKER__ULR", "broker.ulr: unknown key"),
        ("INK2MQTT_BROKER", "INK2MQTT_BROKER__URL"),
    ],
)
def test_a_mistake_in_the_environment_names_itself(monkeypatch, name, message):
    monkeypatch.setenv(name, "mqtt://somewhere")
    with pytest.raises(SetupError, match=message):
        load_settings()


def test_a_password_is_in_no_message(load):
    settings = load("[broker]\nurl = 'wss://me:hunter%402@[::1]/path'")
    assert settings.broker.login() == ("me", "hunter@2")
    assert settings.broker.address == "wss://[::1]:443/path"
    assert "hunter" not in repr(settings)
    with pytest.raises(SetupError) as error:
        load("[broker]\nurl = 'mqtt://me:hunter2@host:port'\npasword = 'hunter2'")
    assert "hunter" not in str(error.value)


def test_a_password_file_lies_beside_the_settings_or_among_systemds_credentials(load, tmp_path, monkeypatch):
    (tmp_path / "secret").write_bytes(b"\xef\xbb\xbf two words\r\n")
    assert load("[broker]\nusername = 'u'\npassword_file = 'secret'").broker.login() == ("u", " two words")
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(tmp_path))
    (tmp_path / "mqtt-password").write_text("\n")
    assert load("").broker.login() == (None, None)
    (tmp_path / "mqtt-password").write_text("credential\n")
    assert load("[broker]\nusername = 'u'").broker.login() == ("u", "credential")


def test_the_example_shows_the_real_defaults(load):
    defaults = re.sub(r"^#(?=\w+ = )", "", EXAMPLE.read_text(), flags=re.M)
    assert len(tomllib.loads(defaults)["limits"]) == 4
    assert load(defaults).model_dump() == Settings().model_dump()


def test_the_example_names_every_setting(load):
    everything = re.sub(r"^# ?(?=\w+ = |\[tablets)", "", EXAMPLE.read_text(), flags=re.M)
    settings = load(everything.replace("mqtt://localhost", "mqtts://localhost"))
    for section in (settings, settings.tablets["panel"], *(v for _, v in settings if isinstance(v, BaseModel))):
        assert type(section).model_fields.keys() - section.model_fields_set <= {"password"}


def test_check_accepts_the_example_and_refuses_a_bad_file_without_a_traceback(tmp_path):
    assert "valid" in cli("check", "--config", EXAMPLE, check=True).stdout
    (tmp_path / "bad.toml").write_text("colour = 'red'")
    refused = cli("check", env={"INK2MQTT_CONFIG": str(tmp_path / "bad.toml")})
    assert (refused.returncode, refused.stderr) == (2, "error: bad settings: colour: unknown key\n")
