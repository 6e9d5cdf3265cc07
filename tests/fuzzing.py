"""Damages sound input, and runs gkdsl on it in the current folder.

The tests run a few seeds. For many more: `python tests/fuzzing.py FIRST LAST`.
"""

import contextlib
import io
import os
import re
import shutil
import sys
import tempfile
import traceback
import zipfile
from functools import cache
from pathlib import Path
from random import Random

import gkdsl
from gkdsl.cli.main import main
from gkdsl.schema.bundle import CARDS

SAMPLES = Path(__file__).resolve().parent / "compatibility" / "format_1"
SIGNS = "?{}[](),:;/\"“#\\\n\t -+x×&*!|>'=~%\0\u00a0\u2028é九"
FIGURES = "0 1 -1 2.5 999 999999999999 0.000000000001 ?/? 1/2/3 0/0 x0 5km 1,5 2026-03-06 6-Mar"
KEYWORDS = "none all yes no to extends game add remove change ROF0 R2 kind count id name"
SCRAPS = [*SIGNS, *FIGURES.split(), *KEYWORDS.split(), "2 x ", "(kind: gun)"]
WORD = re.compile(r"[\w.]+|.", re.DOTALL)


def damaged(text, dice):
    words = WORD.findall(text)
    for _ in range(dice.choice([1, 1, 1, 2, 5])):
        words = words or [""]
        at = dice.randrange(len(words))
        how = dice.random()
        if how < 0.5:
            # A value for a value gets past the parser, and so tries the later stages.
            at = dice.choice([n for n, word in enumerate(words) if word[:1].isalnum()] or [0])
            alike = [w for w in words if w[:1].isdigit() == words[at][:1].isdigit() and w.isalnum()]
            words[at] = dice.choice(
                ["?", "?", "0", "none", "~", "999", dice.choice(alike or ["1"])]
            )
        elif how < 0.6:
            lines = "".join(words).split("\n")
            line = dice.randrange(len(lines))
            lines[line] = dice.choice(["", re.sub(r":.*", ": ?", lines[line]), dice.choice(lines)])
            words = WORD.findall("\n".join(lines))
        else:
            words[at : at + dice.choice([0, 1, 1, 4])] = [dice.choice([*SCRAPS, ""])]
    return "".join(words)


@cache
def sample(name):
    return (SAMPLES / name).read_text(encoding="utf-8-sig")


def run(*arguments):
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        return main(arguments)


def lay_out(dice, name):
    for file in ("units.gk", "mist.gk", "tears.gk", "gkdsl.yaml", "rules/infantry_rof.yaml"):
        path = Path("project", file)
        path.parent.mkdir(parents=True, exist_ok=True)
        text = sample(f"project/{file}")
        path.write_text(damaged(text, dice) if file == name else text, encoding="utf-8")


def use_project(dice):
    if status := run("check", "project"):
        return status
    formats = dice.choice(["json,python", "csv,xlsx", "battlescribe"] * 3 + ["pdf", "reference"])
    only = dice.choice([[], ["--only", "company,regiment,raiders"]])
    run("build", "project", "--format", formats, *only, "--duplex", "long-edge")
    run("audit", "project")
    units = dice.choice(
        [["stilt", "hammer", "storm", "fox", "towed"], ["comet", "jeep"], ["raiders"]]
    )
    flags = dice.choice([[], ["--range", "0", "--turns", "2"]]) if len(units) > 2 else []
    run("odds", dice.choice(units), dice.choice(units), "project", *flags)
    if dice.random() < 0.2:
        run("compare", ",".join(units), "project", "--against", dice.choice(units))
    run("show", dice.choice(units), "project")
    run("explain", dice.choice([*units, "company"]), "project", *dice.choice([[], ["--steps"]]))
    return status


def source(dice):
    lay_out(dice, dice.choice(["units.gk"] * 4 + ["mist.gk", "tears.gk"]))
    return use_project(dice)


def settings(dice):
    lay_out(dice, dice.choice(["gkdsl.yaml", "rules/infantry_rof.yaml"]))
    return use_project(dice)


def pack(dice):
    lay_out(dice, dice.choice(["units.gk", "gkdsl.yaml", None]))
    content = bytearray(Path(shutil.make_archive("pack", "zip", ".", "project")).read_bytes())
    if dice.random() < 0.3:
        content[dice.randrange(len(content))] ^= 0xFF
    Path("pack.zip").write_bytes(content)
    Path("club").mkdir(exist_ok=True)
    uses = "uses: [../pack.zip]\n"
    Path("club/gkdsl.yaml").write_text(dice.choice([uses, uses, damaged(uses, dice)]), "utf-8")
    Path("club/a.gk").write_text("vehicle stilt extends stilt { crew: 2 }", encoding="utf-8")
    run("fmt", "project")
    return run("build", "club", "--format", "json,csv")


def table(dice):
    lay_out(dice, None)
    usual = dice.choice([p for p in sorted(CARDS.glob("*/rules/*")) if p.stat().st_size < 9000])
    path = Path("project/rules", usual.name)
    path.write_text(damaged(usual.read_text("utf-8"), dice), encoding="utf-8")
    try:
        return use_project(dice)
    finally:
        path.unlink()


def sheet(dice):
    names = ["vehicles.csv", "squads.csv", "weapons.csv", "guns.csv", "forces.csv"]
    files = dice.choice([[f"csv/{dice.choice(names)}"], ["typed/tanks.csv", "typed/arms.csv"]])
    victim = dice.choice(files)
    for name in files:
        text = damaged(sample(name), dice) if name == victim else sample(name)
        Path(Path(name).name).write_text(text, encoding="utf-8")
    flags = ["--out", "out.gk", "--force", *dice.choice([[], [], ["--keep-going"]])]
    return run("import", *(Path(name).name for name in files), *flags)


def update(dice):
    lay_out(dice, None)
    name = dice.choice(["vehicles.csv", "squads.csv", "weapons.csv", "guns.csv", "forces.csv"])
    Path(name).write_text(damaged(sample(f"csv/{name}"), dice), encoding="utf-8")
    flags = ["--out", "project/units.gk", *dice.choice([[], ["--keep-going"]])]
    status = run("import", name, "--update", *flags)
    assert run("check", "project") == 0, "an update never leaves a project with errors"
    return status


def workbook(dice):
    with zipfile.ZipFile(SAMPLES / "gear_krieg.xlsx") as old, zipfile.ZipFile("a.xlsx", "w") as new:
        victim = dice.choice([name for name in old.namelist() if name.startswith("xl/")])
        for name in old.namelist():
            text = old.read(name).decode()
            new.writestr(name, damaged(text, dice) if name == victim else text)
    return run("import", "a.xlsx", "--out", "out.gk", "--force")


def export(dice):
    text = sample("gear_krieg.json")
    cut = text.index('"squads"')
    Path("a.json").write_text(damaged(text[:cut], dice) + text[cut:], encoding="utf-8")
    return run("diff", "a.json", str(SAMPLES / "gear_krieg.json"))


# In a battle's entries, a capital stands for a Command, a unit, a roll or a small number.
HAPPENINGS = {
    "absent": ["U"],
    "fought_by": ["C"],
    "victory_points": ["C(N)", "C(9)"],
    "holds_field": ["C"],
    "lost": ["U"],
    "hits": ["U(light)", "U(heavy, mp: N)", "U(light, system: comms)"],
    "casualties": ["U(killed: N)", "U(wounds: N)", "U(killed: 1, man: N)", "U(hero)"],
    "ammunition": ["U(N)", "U(N, ap)"],
    "steadfast": ["U"],
    "short_gap": ["yes", "no"],
    "salvage": ["C(R)"],
    "repairs": ["U(R)", "U(salvage: 1)"],
    "recruitment": ["C(R)"],
    "replacements": ["U(N)"],
    "recruits": ["german_machinegun_team(C)"],
    "reinforcement": ["C(R)", "C"],
    "reinforcements": ["german_machinegun_team(C)", "panzer_ace(C)"],
    "experience": ["U(R)"],
    "heroes": ["U(R, hero: panzer_ace)"],
    "supply": ["C(R)", "C(1)", "C(2)", "C(extra_supplies: 1)"],
    "requests": ["panzer_3j(C)", "panzer_3j(C, roll: R)"],
    "refits": ["panzer_3l(U)", "german_machinegun_team(U)", "qf_6pdr(U, vp: 0)"],
    "redeployment": ["C(R)"],
}
UNITS = "Tank 231,Tank 232,PaK,Gruppe 1,Ajax,Boadicea,1 Section,Column HQ,Spähtrupp support 1"
STAND_INS = {
    "C": ["pass_patrol_germany", "pass_patrol_commonwealth"],
    "U": [f'"{label}"' for label in UNITS.split(",")],
    "R": "1234567",
    "N": "1234",
}


def battle_lines(dice):
    for name in dice.sample(list(HAPPENINGS), 8):
        entry = dice.choice(HAPPENINGS[name])
        yield f"{name}: " + re.sub("[CURN]", lambda m: dice.choice(STAND_INS[m[0]]), entry)


def campaign(dice):
    path = Path("war.gk")
    ids = [f"b{n}" for n in range(dice.randint(1, 4))]
    lines = [f"campaign war extends road_to_the_pass {{ battles: {', '.join(ids)} }}"]
    for id_ in ids:
        lines += [f"battle {id_} {{", *battle_lines(dice), "}"]
    # Few logs made at random could have happened, so most lose the lines that could not.
    for _ in range(dice.choice([0, 9, 9])):
        path.write_text("\n".join(lines), encoding="utf-8")
        wrong = {p["line"] for p in gkdsl.check(path) if p["severity"] == "error"}
        if not (wrong := {n for n in wrong if "{" not in lines[n - 1]}):
            break
        lines = [line for n, line in enumerate(lines, 1) if n not in wrong]
    text = "\n".join(lines)
    path.write_text(dice.choice([text, text, damaged(text, dice)]), encoding="utf-8")
    # A mistake outside the campaign does not stop it, so `check` has the last word.
    if status := run("campaign", "war", str(path)) or run("check", str(path)):
        return status
    run("campaign", "war", str(path), "--roll", "--seed", str(dice.randrange(99)))
    assert run("check", str(path)) == 0, "the dice never write what cannot have happened"
    formats = dice.choice(["json,python", "csv"] * 5 + ["pdf"])
    return run("build", str(path), "--only", "war", "--format", formats)


def scenario(dice):
    text = (CARDS / "gear_krieg/forces/house_campaign.gk").read_text("utf-8")
    text = re.search(r"^scenario the_well.*?^}", text, re.DOTALL | re.MULTILINE)[0]
    Path("a.gk").write_text(damaged(text.replace("the_well", "a"), dice), encoding="utf-8")
    run("explain", "a", "a.gk")
    return run("build", "a.gk", "--format", dice.choice(["json,csv"] * 9 + ["pdf"]))


_ALL = (source, settings, pack, table, sheet, update, workbook, export, campaign, scenario)
FUZZERS = {fuzzer.__name__: fuzzer for fuzzer in _ALL}

if __name__ == "__main__":
    faults = set()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for seed in range(int(sys.argv[1]), int(sys.argv[2])):
            for name in sys.argv[3:] or FUZZERS:
                try:
                    FUZZERS[name](Random(seed))
                except Exception as error:
                    place = traceback.extract_tb(error.__traceback__)[-1][:2]
                    if place not in faults:
                        faults.add(place)
                        print(f"{name}, seed {seed}:\n{traceback.format_exc(-3)}", flush=True)
    sys.exit(bool(faults))
