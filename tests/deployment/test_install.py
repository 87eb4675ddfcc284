"""The package runs when installed outside the checkout. Only its dependencies are borrowed from this environment."""

import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from support.ink import shape
from support.processes import require

ROOT = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def git_url(folder):
    """A repository of the working tree, as git would take it."""
    for name in ("engine", "daemon"):
        shutil.copytree(ROOT / name, folder / name)
    for path in filter(Path.is_file, ROOT.iterdir()):
        if path.name != ".git":
            shutil.copy(path, folder)
    git = [require("git"), "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], ["commit", "--no-verify", "--no-gpg-sign", "-m", "all"]):
        run(*git, *command)
    return f"git+{folder.as_uri()}"


def wheel(folder):
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", folder, ROOT)
    (built,) = folder.glob("*.whl")
    with zipfile.ZipFile(built) as archive:
        packed = set(archive.namelist())
    for package in (ROOT / "engine", ROOT / "daemon"):
        files = (path for path in package.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
        assert {path.relative_to(package).as_posix() for path in files} <= packed
    return built


@pytest.mark.parametrize("source", [wheel, git_url])
async def test_it_runs_when_installed(source, tmp_path, start_daemon, client):
    home = tmp_path / "installed"
    venv.create(home)
    packages = next(home.glob("lib/python*/site-packages"))
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    run(
        home / "bin/python",
        *PIP[1:],
        "install",
        *OFFLINE,
        "--no-compile",
        "--ignore-installed",
        source(tmp_path / "source"),
    )
    where = run(home / "bin/python", "-c", "import ink2mqtt, inkmatch; print(ink2mqtt, inkmatch)", cwd=tmp_path)
    assert where.count(str(packages)) == 2
    await start_daemon("[pad]\nport = 0", command=[home / "bin/ink2mqtt"])
    await client.draw("desk", shape("star"))
    assert (await client.next("ink/desk/symbol"))["label"] == "star"
