"""`gkdsl audit`"""

import argparse
import re
from fractions import Fraction

from gkdsl.cli import console
from gkdsl.cli.arguments import add_json, add_library, add_sources, compiled, with_reason
from gkdsl.model.diagnostic import Problems
from gkdsl.model.numbers import decimal, signed
from gkdsl.model.wording import counted, listed
from gkdsl.reports.audit import Audit, Finding, Sample, Status, audit

_SECTIONS: dict[Status, str] = {
    "matches": "Costs that match the rules",
    "differs": "Costs that differ from the rules",
    "erratum": "Costs that differ, with an erratum",
    "estimate": "Estimates",
}
_SAMPLES: dict[Sample, str] = {
    "in_sample": "In-sample: the formula was fitted to these, so this is no test of it.",
    "out_of_sample": "Out of sample: the formula was fitted to other cards, in the library.",
    "calibrated": "In-sample for any that the calibration was fitted to.",
}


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
        catalogs = workspace.catalogs_or_default
        units = [(c, unit) for c in catalogs for unit in c.under_review(arguments.library)]
    result = audit(units, arguments.tolerance, problems)
    if arguments.json:
        console.answer(result.data(), problems)
        return
    # The summary is the last thing on the screen.
    console.show(problems)
    for status, title in _SECTIONS.items():
        findings = [f for f in result.having(status) if f.difference or arguments.all]
        if findings:
            _section(title, findings)
    if lacking := result.having("not_computable"):
        console.say("Costs that cannot be computed, and what each lacks")
        rows = [[f.unit.id, f"TV {f.cost}", f.lacks] for f in lacking]
        _by_source(lacking, rows)
        console.say("")
    console.say(*_summary(result))


def _section(title: str, findings: list[Finding]) -> None:
    rows = []
    for found in findings:
        estimated = found.cost.calculation.basis == "estimate"
        gap = signed(found.difference or 0)
        gap += f" ({signed(round(found.error, 1))}%)" if estimated else ""
        figures = [str(found.cost.printed), f"{'≈' * estimated}{found.cost.computed}", gap]
        rows.append([found.unit.id, *figures, found.erratum or found.unit.name])
    console.say(title)
    _by_source(findings, rows, ["id", "printed", "computed", "difference", ""])
    console.say("")


def _by_source(
    findings: list[Finding], rows: list[list[str]], headings: list[str] | None = None
) -> None:
    groups: dict[str | None, list[list[str]]] = {}
    for found, row in zip(findings, rows, strict=True):
        groups.setdefault(found.unit.source, []).append(row)
    for source, group in groups.items():
        console.say(f"  Source: {source or 'not given'}")
        if headings:
            console.table([headings, *group], right=[1, 2, 3], indent="    ")
        else:
            console.table(group, indent="    ")


def _summary(result: Audit) -> list[str]:
    count = {status: len(result.having(status)) for status in _SECTIONS}
    verdicts = [
        f"{count['matches']} match the rules",
        f"{count['erratum']} differ with an erratum",
        f"{count['differs']} differ without one",
    ]
    lines = [f"Printed costs: {listed(verdicts)}."]
    for group in result.accuracy():
        cards = counted(group.cards, group.kind.name, group.kind.plural)
        errors = f"mean error {decimal(group.mean, 1)}%, worst {decimal(group.worst, 1)}%"
        lines += [
            f"Estimates of {cards} with a printed cost: {errors}.",
            f"  {_SAMPLES[group.sample]}",
        ]
    if kinds := [kind.plural for kind in result.unchecked()]:
        lines.append(f"Estimates of {listed(kinds)}: unchecked, as none has a printed cost too.")
    lacking = len(result.having("not_computable"))
    return [
        *lines,
        f"Not computable: {lacking}. Computed, with no printed cost: {result.unprinted}.",
    ]
