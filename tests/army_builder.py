"""A small army builder. It knows only BattleScribe's format, and nothing of the game."""

import zipfile
from fractions import Fraction
from itertools import product
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from support import SHARED

FOLDER = Path("build/battlescribe/gear_krieg")
_TESTS = {
    "atLeast": lambda a, b: a >= b,
    "greaterThan": lambda a, b: a > b,
    "lessThan": lambda a, b: a < b,
}


def assert_valid(root):
    xsd = (SHARED / "formats/battlescribe/Catalogue-v2_03.xsd").read_bytes()
    own = xsd.replace(b"catalogueSchema", etree.QName(root).localname.encode() + b"Schema")
    etree.XMLSchema(etree.fromstring(own)).assertValid(root)


def cost(element):
    return int(element.find("{*}costs/{*}cost").get("value"))


def roster(id_):
    with zipfile.ZipFile(FOLDER / f"{id_}.rosz") as archive:
        [name] = archive.namelist()
        assert name == f"{id_}.ros"
        return etree.fromstring(archive.read(name))


def _modified(holder, field, value, measure):
    def holds(test):
        return _TESTS[test.get("type")](measure(test), Fraction(test.get("value")))

    for modifier in holder.iterfind(f"{{*}}modifiers/*[@field='{field}']"):
        if all(map(holds, modifier.iterfind("{*}conditions/*"))):
            step = Fraction(modifier.get("value"))
            for repeat in modifier.iterfind("{*}repeats/*"):
                step *= measure(repeat) // Fraction(repeat.get("value"))
            results = {"set": step, "increment": value + step, "decrement": value - step}
            value = results[modifier.get("type")]
    return value


class Bought(NamedTuple):
    entry: object
    cost: int  # with what is inside it


class Builder:
    def __init__(self):
        self.system = etree.parse(FOLDER / "gear_krieg.gst").getroot()
        self.catalogues = {
            root.get("id"): root
            for root in (etree.parse(p).getroot() for p in FOLDER.glob("*.cat"))
        }
        self.ids = {element.get("id"): element for element in self.system.iter()}
        self.points = self.system.find(".//{*}costType").get("id")

    def entry(self, name):
        [found] = [
            e for e in self.system.find("{*}sharedSelectionEntries") if e.get("name") == name
        ]
        return found

    def combinations(self, entry):
        """Every legal set of choices."""
        ways = [[None, extra] for extra in entry.iterfind("{*}selectionEntries/*")]
        for group in entry.iterfind("{*}selectionEntryGroups/*"):
            is_optional = group.find("{*}constraints/*[@type='min']") is None
            choices = list(group.find("{*}selectionEntries"))
            ways.append([None, *choices] if is_optional else choices)
        return [[one for one in way if one is not None] for way in product(*ways)]

    def price_among(self, choice, chosen):
        def measure(test):
            assert (test.get("field"), test.get("scope")) == ("selections", "parent")
            return sum(other.get("id") == test.get("childId") for other in chosen)

        return _modified(choice, self.points, cost(choice), measure)

    def price(self, entry, chosen):
        return cost(entry) + sum(self.price_among(choice, chosen) for choice in chosen)

    def total(self, roster):
        """From the catalogues. Every link must resolve, and every cost be what the roster says."""
        assert roster.get("gameSystemId") == self.system.get("id")
        total = sum(self._bought(top)[0].cost for top in self._selections(roster))
        assert total == cost(roster)
        return total

    def _selections(self, roster):
        return roster.findall("{*}forces/*/{*}selections/*")

    def _bought(self, selection):
        force = selection.getparent().getparent()
        assert etree.QName(self.ids[force.get("entryId")]).localname == "forceEntry"
        link, target = selection.get("entryId").split("::")
        catalogue = self.catalogues[force.get("catalogueId")]
        assert catalogue.find(f".//*[@id='{link}']").get("targetId") == target
        entry, inner = self.ids[target], selection.findall("{*}selections/*")
        chosen = [self.ids[one.get("entryId").removeprefix(f"{link}::")] for one in inner]
        bought = []
        for one, choice in zip(inner, chosen, strict=True):
            holder = choice.getparent().getparent()
            assert entry in choice.iterancestors()
            assert one.get("entryGroupId", f"{link}::{target}") == f"{link}::{holder.get('id')}"
            assert cost(one) == int(one.get("number")) * self.price_among(choice, chosen)
            bought.append(Bought(choice, cost(one)))
        for limit in entry.iterfind("{*}selectionEntryGroups/*/{*}constraints/*"):
            taken = sum(limit.getparent().getparent() in one.iterancestors() for one in chosen)
            assert taken >= 1 if limit.get("type") == "min" else taken <= 1
        assert (selection.get("number"), cost(selection)) == ("1", cost(entry))
        return [Bought(entry, cost(entry) + sum(one.cost for one in bought)), *bought]

    def broken_limits(self, roster):
        """The category of each, and `budget`."""
        bought = [one for top in self._selections(roster) for one in self._bought(top)]
        budget = int(next(iter(roster.xpath("*/*[local-name()='costLimit']/@value")), -1))

        def of(id_):
            link = f"{{*}}categoryLinks/*[@targetId='{id_}']"
            return [b for b in bought if b.entry.get("id") == id_ or b.entry.find(link) is not None]

        def measure(test):
            assert test.get("scope") == "roster"
            is_budget = test.get("field") == f"limit::{self.points}"
            return budget if is_budget else len(of(test.get("childId")))

        broken = ["budget"] if 0 <= budget < cost(roster) else []
        for category in self.system.iterfind("{*}categoryEntries/*"):
            members = of(category.get("id"))
            for limit in category.iterfind("{*}constraints/*"):
                most = _modified(category, limit.get("id"), Fraction(limit.get("value")), measure)
                used = len(members)
                if limit.get("percentValue") == "true":
                    used = Fraction(100 * sum(one.cost for one in members), budget)
                if most != -1 and used > most:
                    broken.append(category.get("name"))
        return sorted(broken)
