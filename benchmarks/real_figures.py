"""Fits the rules for real figures to the published cards: `python -m benchmarks.real_figures`.

The real figures here are model-supplied and unchecked. The game's figures come from the library.
"""

from collections.abc import Sequence
from math import exp, log, prod
from statistics import linear_regression

import gkdsl
from gkdsl.schema.bundle import CARDS

# Each towed gun's caliber in mm, and the muzzle velocity of its usual shot in m/s.
GUNS = {
    "qf_2pdr": (40, 792),
    "qf_6pdr": (57, 853),
    "qf_17pdr": (76.2, 884),
    "pak_36": (37, 762),
    "pak_38": (50, 835),
    "pak_40": (75, 792),
    "pak_43": (88, 1000),
    "spzb_41": (28, 1400),
    "lepak_41": (42, 1270),
    "pak_41": (75, 1230),
    "cannone_47mm": (47, 630),
    "atg_type_1": (47, 830),
    "skoda_47mm": (47, 775),
    "bohler_47mm": (47, 630),
    "atg_37mm": (37, 884),
    "atg_3in": (76.2, 792),
    "atg_45mm": (45, 760),
    "atg_76mm": (76.2, 740),
}
# A row is some real figures, and the game's figure for them.
Rows = Sequence[tuple[Sequence[float], int]]


def power_law(rows: Rows) -> list[float]:
    """The factor and each figure's power, by least squares on logarithms."""
    columns = [
        [log(figure) for figure in column] for column in zip(*(r for r, _ in rows), strict=True)
    ]
    left, powers = [log(wanted) for _, wanted in rows], [0.0] * len(columns)
    # Fitting each figure in turn to what the others leave converges on the joint fit.
    for _ in range(50):
        for place, column in enumerate(columns):
            slope = linear_regression(column, left).slope
            powers[place] += slope
            left = [y - slope * x for x, y in zip(column, left, strict=True)]
    return [exp(sum(left) / len(left)), *powers]


def left_out_errors(rows: Rows) -> list[int]:
    """The error for each row, by a fit to all the others."""
    errors = []
    for place, (figures, wanted) in enumerate(rows):
        factor, *powers = power_law([*rows[:place], *rows[place + 1 :]])
        errors.append(round(factor * prod(map(pow, figures, powers))) - wanted)
    return errors


def gun_rows() -> dict[str, Rows]:
    library = gkdsl.load(CARDS / "gear_krieg", library=True)["gear_krieg"]["guns"]
    guns = [(real, library[id_]) for id_, real in GUNS.items()]
    return {
        "damage": [(real, gun["damage"]) for real, gun in guns],
        "Base Range": [(real[:1], gun["range"]["short"]) for real, gun in guns],
    }


def main() -> None:
    for name, rows in gun_rows().items():
        factor, *powers = power_law(rows)
        terms = (
            f"{of}^{power:.3f}" for of, power in zip(("caliber", "velocity"), powers, strict=False)
        )
        print(f"{name} = {factor:.4f} × {' × '.join(terms)}")
        errors = left_out_errors(rows)
        misses = [f"{id_} {off:+}" for id_, off in zip(GUNS, errors, strict=True) if abs(off) > 1]
        near = f"{len(rows) - len(misses)} of {len(rows)} within 1, and {errors.count(0)} exact"
        print(f"  leaving one out: {near}. Further off: {', '.join(misses) or 'none'}")


if __name__ == "__main__":
    main()
