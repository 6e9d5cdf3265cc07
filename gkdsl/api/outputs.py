"""The type of each command's JSON: its result beside its problems. Only type checkers read this."""

from gkdsl.reports.audit import AuditData
from gkdsl.reports.balance import BalanceData
from gkdsl.reports.calibration import CalibrationData
from gkdsl.reports.compare import ComparisonData
from gkdsl.reports.description import DescriptionData
from gkdsl.reports.design_changes import StepsData
from gkdsl.reports.diagnostics import ProblemsData
from gkdsl.reports.diff import DiffData
from gkdsl.reports.explanation import ExplanationData
from gkdsl.reports.odds import OddsData
from gkdsl.reports.playtest import PlaytestData
from gkdsl.reports.referee import RulingData
from gkdsl.reports.search import SearchData
from gkdsl.reports.suggestions import SuggestionsData


class AuditOutput(AuditData, ProblemsData): ...


class BalanceOutput(BalanceData, ProblemsData): ...


class CalibrateOutput(CalibrationData, ProblemsData): ...


class CompareOutput(ComparisonData, ProblemsData): ...


class DiffOutput(DiffData, ProblemsData): ...


class ExplainOutput(ExplanationData, ProblemsData): ...


class ListOutput(SearchData, ProblemsData): ...


class OddsOutput(OddsData, ProblemsData): ...


class PlaytestOutput(PlaytestData, ProblemsData): ...


class RefereeOutput(RulingData, ProblemsData): ...


class ShowOutput(DescriptionData, ProblemsData): ...


class StepsOutput(StepsData, ProblemsData): ...


class SuggestOutput(SuggestionsData, ProblemsData): ...
