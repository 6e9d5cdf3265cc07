"""Runs each page's sources and commands, in order, in an empty folder."""

import os
import re
import subprocess
import sys
from pathlib import Path

import generated
import pytest

from support import ROOT, program

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
STEP = re.compile(
    r"<!-- (save|append): (\S+) -->\n```\w*\n(.*?)```"
    r"|<!-- replace: (\S+) (\S+) (\S+) -->"
    r"|```console\n(.*?)```",
    re.DOTALL,
)


def read(path):
    return path.read_text(encoding="utf-8")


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


@pytest.mark.parametrize("path", [p for p in PAGES if STEP.search(read(p))], ids=lambda p: p.name)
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


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    text = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", read(path))
    for link in re.findall(r"\]\(([^)]+)\)", text) + re.findall(r'src="([^"]+)"', text):
        file, _, anchor = link.partition("#")
        target = path.parent / file if file else path
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", read(target))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_field_reference_is_current(same_as_file):
    same_as_file(ROOT / "docs/fields.md", generated.field_reference())


def test_the_manual_has_just_the_codes_that_the_code_has():
    source = "\n".join(read(path) for path in (ROOT / "gkdsl").rglob("*.py"))
    used = set(re.findall(r'\b(?:Refusal|Diagnostic|error|warn|note|say)\(\s*"([a-z-]+)"', source))
    listed = re.findall(r"(?m)^\| (`.*?) \|", read(ROOT / "docs/messages.md"))
    documented = set(re.findall(r"`([a-z-]+)`", " ".join(listed)))
    assert used <= documented
    assert [code for code in documented if f'"{code}"' not in source] == []
