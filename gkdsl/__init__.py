"""A datacard and rules-data compiler for WW2 wargames. docs/reference/python.md describes this API.

These names are the whole of it. Every module under `gkdsl` is private.
"""

__all__ = [
    "Balance",
    "Build",
    "Dice",
    "Listing",
    "Odds",
    "Playtest",
    "Problem",
    "Project",
    "Result",
    "Scenario",
    "Shot",
    "SourceError",
    "Unit",
    "build",
    "check",
    "explain",
    "load",
]
__version__ = "2.0.0"

# The command line starts here too, and must be ready for Ctrl-C before anything is imported.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from gkdsl.api.errors import Problem, SourceError
    from gkdsl.api.functions import build, check, explain, load
    from gkdsl.api.project import Project
    from gkdsl.api.results import (
        Balance,
        Build,
        Dice,
        Listing,
        Odds,
        Playtest,
        Result,
        Scenario,
        Shot,
    )
    from gkdsl.api.units import Unit
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'gkdsl' has no attribute {name!r}")
        from gkdsl.api import errors, functions, project, results, units

        modules = errors, units, results, project, functions
        return next(vars(module)[name] for module in modules if name in vars(module))

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
