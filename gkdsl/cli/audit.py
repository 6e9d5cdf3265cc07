"""`gkdsl audit`"""

import argparse
import re
from fractions import Fraction

from gkdsl.cli import console
from gkdsl.cli.arguments import add_json, add_library, add_sources, compiled, with_reason
from gkdsl.model.diagnostic import Problems
from gkdsl.reports.audit import SECTIONS, AuditResult, audit, under_review


def _percent(text: str) -> Fraction:
    if not (found := re.fullmatch(r"([0-9]{1,6}(?:\.[0-9]{1,6})?)%?", text.strip())):
        raise ValueError("expected a percentage, such as 15")
    return Fraction(found[1])


def configure(parser: argparse.ArgumentParser) -> None:
    add_sources(parser)
    about = "fail if an estimate is further than this from its printed cost"
    parser.add_argument("--tolerance", type=with_reason(_percent), metavar="PERCENT", help=about)
    parser.add_argument("--all", action="store_true", help="list the costs that match too")
    add_library(parser)
    add_json(parser)


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    with compiled(arguments, problems) as workspace:
        units = under_review(workspace, arguments.library)
    result = audit(units, arguments.tolerance, problems)
    if arguments.json:
        console.answer(result.data(), problems)
        return
    # The summary is the last thing on the screen.
    console.show(problems)
    for status, title in SECTIONS.items():
        findings = [f for f in result.having(status) if f.difference or arguments.all]
        if findings:
            _section(title, findings)
    if lacking := result.having("not_computable"):
        console.say("Costs that cannot be computed, and what each lacks")
        rows = [[f.unit.id, f"TV {f.cost}", f.lacks] for f in lacking]
        _by_source(lacking, rows)
        console.say("")
    console.say(*result.summary())


def _section(title: str, findings: list[AuditResult]) -> None:
    rows = [[f.unit.id, *f.figures, f.erratum or f.unit.name] for f in findings]
    console.say(title)
    _by_source(findings, rows, ["computed", "difference", ""])
    console.say("")


def _by_source(
    findings: list[AuditResult], rows: list[list[str]], headings: list[str] | None = None
) -> None:
    groups: dict[tuple[str | None, str], list[list[str]]] = {}
    for found, row in zip(findings, rows, strict=True):
        groups.setdefault((found.unit.source, found.cost.printed_word), []).append(row)
    for (source, word), group in groups.items():
        console.say(f"  Source: {source or 'not given'}")
        if headings:
            console.table([["id", word, *headings], *group], right=[1, 2, 3], indent="    ")
        else:
            console.table(group, indent="    ")
