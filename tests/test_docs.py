"""Checks the manual's links, and runs each page's examples, in order, in an empty folder.

A page marks a code block with `<!-- save: FILE -->` or `<!-- append: FILE -->`, and edits a file
with `<!-- replace: FILE OLD NEW -->`. In a `console` block, a line of `…` stands for any output.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import generated
import pytest

from support import ROOT, program

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
SLOW_PAGES = {
    "balance.md",
    "campaigns.md",
    "playtest.md",
    "checking-prices.md",
    "designing.md",
    "forces.md",
    "house-rules.md",
    "other-programs.md",
    "python.md",
    "spreadsheets.md",
}
STEP = re.compile(
    r"<!-- (save|append): (\S+) -->\n```\w*\n(.*?)```"
    r"|<!-- replace: (\S+) (\S+) (\S+) -->"
    r"|```console\n(.*?)```",
    re.DOTALL,
)


def read(path):
    return path.read_text(encoding="utf-8")


def page_name(path):
    return path.relative_to(ROOT).as_posix()


def pages_with_examples():
    for path in PAGES:
        if STEP.search(read(path)):
            marks = [pytest.mark.slow] if path.name in SLOW_PAGES else []
            yield pytest.param(path, id=page_name(path), marks=marks)


def without_code_blocks(path):
    return re.sub(r"(?s)```.*?```", "", read(path))


def links(path):
    """Yields the file and the anchor of each link and picture on a page."""
    text = re.sub(r"`[^`\n]*`", "", without_code_blocks(path))
    for link in re.findall(r"\]\(([^)]+)\)", text) + re.findall(r'src="([^"]+)"', text):
        file, _, anchor = link.partition("#")
        yield (path.parent / file).resolve() if file else path, anchor


def anchors(path):
    headings = re.findall(r"(?m)^#+ (.*)", without_code_blocks(path))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def run_session(session):
    for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n|\n)*)", session):
        if command.startswith("jq"):
            program("jq")
        command = re.sub(r"^python", f'"{sys.executable}"', command)
        command = re.sub(r"^gkdsl", f'"{sys.executable}" -m gkdsl', command)
        done = subprocess.run(
            [program("bash"), "-c", f"{command} 2>&1"],
            capture_output=True,
            encoding="utf-8",
            env=os.environ | {"PYTHONUTF8": "1"},
        )
        assert done.returncode == int("error[" in shown), done.stdout
        pattern = ".*".join(map(re.escape, shown.split("…\n"))) or ".*"
        assert re.fullmatch(pattern, done.stdout, re.DOTALL), f"{command}\n{done.stdout}"


@pytest.mark.parametrize("path", list(pages_with_examples()))
def test_a_page_does_what_it_says(path, desk):
    for verb, name, text, edited, old, new, session in STEP.findall(read(path)):
        if verb:
            desk.write(name, (read(Path(name)) if verb == "append" else "") + text)
        elif edited:
            desk.write(edited, read(Path(edited)).replace(old, new))
        else:
            run_session(session)
    for source in [*Path().rglob("*.gk"), *Path().rglob("gkdsl.yaml")]:
        assert desk.ok("check", source.parent).err == ""


@pytest.mark.parametrize("path", PAGES, ids=page_name)
def test_links_lead_somewhere(path):
    for target, anchor in links(path):
        assert target.exists()
        if anchor:
            assert anchor in anchors(target), target


def test_the_index_links_to_every_page():
    index = ROOT / "docs/README.md"
    linked = {target for target, _ in links(index)}
    assert set(PAGES) - linked == {ROOT / "README.md", index}


def test_the_field_reference_is_current(same_as_file):
    same_as_file(ROOT / "docs/reference/fields.md", generated.field_reference())
