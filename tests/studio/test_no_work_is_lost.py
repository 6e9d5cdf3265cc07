"""Random edits, undos, imports and edits by hand change only what each was meant to change.

A plain model says what the project should hold. `GKDSL_SEEDS=200` tries more sessions.
"""

import csv
import io
import os
import re
from copy import deepcopy
from pathlib import Path
from random import Random
from urllib.parse import parse_qsl

import pytest

import gkdsl

from support import seeds, tank, war

DESIGNS, WAR = Path("cards/a.gk"), Path("cards/war.gk")
CREWS = {"v0": 2, "v1": 3, "v2": 4}  # which also tell the designs apart when their ids change
LOG = ['lost: "Red #2"', 'hits: "Red #1"(heavy), "Red #3"(light)', 'ammunition: "Red #4"(7)']
LOG += ["requests: v0(red, roll: 7)"]
FATES = ["heavy", "lost", "light", "fired", ""]


def fate(unit):
    if unit["lost_in"] or unit["fired"]:
        return "lost" if unit["lost_in"] else "fired"
    return "".join(hit["damage"] for hit in unit["hits"])


class Session:
    def __init__(self, studio, desk, chance):
        self.studio, self.desk, self.chance = studio, desk, chance
        designs = (tank(id_, id_, nation=None, crew=crew) for id_, crew in CREWS.items())
        desk.write(DESIGNS, "\n".join(designs))
        text = war("[\n    v0\n    v0\n    v1\n    v0\n    v2\n  ]", LOG)
        desk.write(WAR, text.replace("  battles", "  figures: v0(supply: 4, repair: 4)\n  battles"))
        desk.ok("campaign", "dust", "--record")
        self.model = {
            "ids": {crew: id_ for id_, crew in CREWS.items()},
            "armor": dict.fromkeys(CREWS.values(), 12),
            "force": "Red",
            # Each line's design, name and fate. One that was added later has no fate.
            "lines": [
                [crew, None, what] for crew, what in zip([2, 2, 3, 2, 4], FATES, strict=True)
            ],
        }
        self.comments, self.undos, self.sheet, self.count = [], [], None, 0
        self.standings, self.fates = self.past(gkdsl.load(".")["gear_krieg"])

    def past(self, data):
        commands = data["campaigns"]["dust"]["standings"]
        keys = ("id", "score", "vp_spent", "starting_tv", "remaining_tv")
        units = sorted((u["paid"], len(u["men"]), fate(u)) for c in commands for u in c["units"])
        return [[command[key] for key in keys] for command in commands], units

    def check(self):
        data, model = gkdsl.load(".")["gear_krieg"], self.model
        own = {v["crew"]: v for v in data["vehicles"].values() if not v["bundled"]}
        assert {crew: v["id"] for crew, v in own.items()} == model["ids"]
        assert {crew: v["armor"]["light"] for crew, v in own.items()} == model["armor"]
        lines = [(model["ids"][crew], name) for crew, name, _ in model["lines"]]
        assert [(u["id"], u["label"]) for u in data["forces"]["red"]["units"]] == lines
        assert self.past(data) == (self.standings, self.fates)
        red = next(c for c in data["campaigns"]["dust"]["standings"] if c["id"] == "red")
        found = {unit["label"]: fate(unit) for unit in red["units"]}
        for place, (_, name, what) in enumerate(model["lines"], 1):
            assert found.get(name or f"{model['force']} #{place}") == what
        text = DESIGNS.read_text("utf-8") + WAR.read_text("utf-8")
        assert all(comment in text for comment in self.comments)

    def fresh(self, word):
        self.count += 1
        return f"{word}{'abcdefghijklmnopqrstuvwxyz'[self.count % 26]}{'x' * (self.count // 26)}"

    def page(self, record):
        self.studio.app.files_changed(set())
        return self.studio.get(f"/design?record=gear_krieg:{record}")

    def in_the_studio(self, change, before):
        version = self.studio.app.version
        assert change().status == 200
        if self.studio.app.version != version:
            # So that each is a step of its own, as when its box is left.
            history = self.studio.app.history
            history.done[-1] = history.done[-1]._replace(topic=None)
            self.undos.append((before, deepcopy(self.model)))

    def form(self, record, before, *arguments, **fields):
        shown = self.page(record)
        self.in_the_studio(lambda: self.studio.submit(shown, *arguments, **fields), before)

    def design(self):
        crew = self.chance.choice(list(CREWS.values()))
        return crew, self.model["ids"][crew]

    def line(self, first=0):
        return self.chance.randrange(first, len(self.model["lines"]))

    def set_armor(self, before):
        crew, id_ = self.design()
        self.model["armor"][crew] = armor = self.chance.randint(8, 20)
        self.form(f"vehicle:{id_}", before, "form-armor", str(armor))

    def move(self, before):
        lines, place = self.model["lines"], self.line(1)
        if lines[place][:2] != lines[place - 1][:2]:
            lines.insert(place - 1, lines.pop(place))
            self.form("force:red", before, f"tools-units/{place}", action="/design/move-up")

    def delete(self, before):
        if len(self.model["lines"]) > 2:
            del self.model["lines"][place := self.line()]
            self.form("force:red", before, f"tools-units/{place}")

    def add(self, before):
        crew, id_ = self.design()
        self.model["lines"].append([crew, name := self.fresh("New"), None])
        self.form("force:red", before, "form-units/+", source=f'{id_}(name: "{name}")')

    def name(self, before):
        self.model["lines"][place := self.line()][1] = name = self.chance.choice(
            [self.fresh("Tank"), None]
        )
        self.form("force:red", before, f"form-units/{place}/name", name or "")

    def rename_the_force(self, before):
        self.model["force"] = self.fresh("Force")
        self.form("force:red", before, "name", self.model["force"])

    def change_an_id(self, before):
        crew, old = self.design()
        self.model["ids"][crew] = new = self.fresh("id_")
        self.page("force:red")
        action = f"/rename?record=gear_krieg:vehicle:{old}"
        self.in_the_studio(lambda: self.studio.post(action, {"id": new}), before)

    def undo(self, _):
        if not self.undos:
            return
        before, after = self.undos.pop()
        files = DESIGNS.read_bytes(), WAR.read_bytes()
        is_undone = self.studio.post("/undo").status == 200
        # Only an edit from outside the studio may stand in its way.
        assert is_undone or self.has_been_edited_outside
        if not is_undone:
            assert files == (DESIGNS.read_bytes(), WAR.read_bytes())
            self.undos.clear()
            self.studio.app.history.done.clear()
            return
        for key in ("ids", "armor"):
            self.model[key] |= {k: v for k, v in before[key].items() if v != after[key][k]}
        self.model |= {key: before[key] for key in ("force", "lines") if before[key] != after[key]}

    has_been_edited_outside = False

    def comment_by_hand(self, _):
        file = self.chance.choice([DESIGNS, WAR])
        lines = file.read_text("utf-8").split("\n")
        self.comments.append(comment := f"# {self.fresh('note ')}.")
        lines.insert(self.chance.choice([n for n, line in enumerate(lines) if not line]), comment)
        file.write_text("\n".join(lines), "utf-8")

    def set_armor_by_hand(self, _):
        crew, id_ = self.design()
        self.model["armor"][crew] = armor = self.chance.randint(21, 30)
        pattern = rf"(?s)(vehicle {id_} .*?armor: )[\d/]+"
        DESIGNS.write_text(re.sub(pattern, rf"\g<1>{armor}", DESIGNS.read_text("utf-8")), "utf-8")
        self.has_been_edited_outside = True

    def move_by_hand(self, _):
        """Only where no other line is like these two, since no text could tell which is which."""
        lines, place = self.model["lines"], self.line(1)
        designs = [crew for crew, *_ in lines]
        if any(designs.count(lines[n][0]) > 1 and not lines[n][1] for n in (place - 1, place)):
            return
        text = WAR.read_text("utf-8").split("\n")
        row = text.index("  units: [") + 1 + place
        text.insert(row - 1, text.pop(row))
        lines.insert(place - 1, lines.pop(place))
        WAR.write_text("\n".join(text), "utf-8")
        assert {p["code"] for p in gkdsl.check(".") if p["severity"] == "error"} <= {"unit-moved"}
        self.desk.ok("campaign", "dust", "--record")
        self.has_been_edited_outside = True
        # The model cannot say what undoing an earlier change to this list should come to.
        self.undos.clear()
        self.studio.app.history.done.clear()

    def change_the_house_rules(self, _):
        rules = f"vehicle_estimate: {{divisor: {self.chance.randint(1, 5)}}}"
        rules += f", campaign: {{tv_per_vp: {self.chance.randint(5, 50)}}}"
        self.desk.write("gkdsl.yaml", f"gear_krieg: {{{rules}}}")

    def export(self, _):
        self.desk.ok("build", "--format", "csv")
        folder = Path("build/csv/gear_krieg")
        names = ("vehicles.csv", "forces.csv", "campaigns.csv", "battles.csv")
        self.sheet = {name: (folder / name).read_bytes() for name in names}, deepcopy(self.model)

    def import_(self, before):
        """An old export, with one cell edited or none. A clash with the source changes nothing."""
        if not self.sheet:
            return
        (files, then), self.sheet = self.sheet, None
        if self.chance.random() < 0.7:
            crew, armor = self.design()[0], self.chance.randint(31, 40)
            rows = list(csv.DictReader(io.StringIO(files["vehicles.csv"].decode("utf-8-sig"))))
            row = next(row for row in rows if row["id"] == then["ids"][crew])
            row.update(armor_light=armor, armor_heavy=2 * armor, armor_overkill=3 * armor)
            writer = csv.DictWriter(out := io.StringIO(), list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
            files["vehicles.csv"] = out.getvalue().encode()
            if all(then[key][crew] == self.model[key][crew] for key in ("ids", "armor")):
                self.model["armor"][crew] = armor
        if self.chance.random() < 0.5:
            folder = self.fresh("sheets/")
            paths = [self.desk.write(f"{folder}/{name}", data) for name, data in files.items()]
            self.desk.run("import", *paths, "--update")
            self.has_been_edited_outside = True
            return
        self.page("force:red")
        uploads = [("sheet", name, data) for name, data in files.items()]
        chosen = self.studio.post("/import/choose", files=uploads, here="/import")
        result = self.studio.get(chosen.page.xpath("//@data-load")[0])
        if etags := result.page.xpath("//button[@name='etag' and not(@disabled)]/@value"):
            fields = [*parse_qsl(result.place.partition("?")[2]), ("etag", etags[0])]
            self.in_the_studio(lambda: self.studio.post("/import", fields), before)


STEPS = ["set_armor", "move", "move", "delete", "add", "name", "rename_the_force", "change_an_id"]
STEPS += ["undo"] * 3 + ["export", "import_"] * 2
STEPS += ["comment_by_hand", "set_armor_by_hand", "move_by_hand", "change_the_house_rules"]


@pytest.mark.parametrize("seed", seeds(1, int(os.environ.get("GKDSL_SEEDS", "4"))))
def test_nothing_changes_but_what_was_meant(studio, desk, seed):
    session = Session(studio, desk, chance := Random(seed))
    steps = chance.choices(STEPS, k=25)
    for step in steps:
        getattr(session, step)(deepcopy(session.model))
        session.check()
