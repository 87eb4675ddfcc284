import re
from pathlib import Path
from typing import get_args

import pytest

from inkmatch import Reason

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_python_example_runs():
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/reference/python.md").read_text(), re.DOTALL)
    names = {}
    exec(example, names)
    assert names["result"].angle == pytest.approx(270, abs=10)


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"]({page.relative_to(ROOT)})" not in readme] == []


def test_pages_that_the_source_names_exist():
    files = [
        path for folder in ("config", "daemon", "deploy", "engine", "systemd") for path in (ROOT / folder).rglob("*")
    ]
    texts = [path.read_bytes() for path in (*files, ROOT / "compose.yaml") if path.is_file() and path.suffix != ".pyc"]
    named = {name.decode() for text in texts for name in re.findall(rb"docs/[\w/-]+\.md", text)}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_troubleshooting_quotes_real_messages_and_every_reason():
    page = (ROOT / "docs/troubleshooting.md").read_text()
    quoted = {
        text for cell in re.findall(r"^(?:\| |- \*\*)(.*?)(?:\||\*\*)", page, re.M) for text in cell.split("`")[1::2]
    }
    source = "".join(path.read_text() for kind in ("*.py", "*.js") for path in (ROOT / "daemon").rglob(kind))
    reasons = {*get_args(Reason), "captured", "stale"}
    assert reasons <= quoted
    assert [text for text in quoted - reasons if text not in source] == []
