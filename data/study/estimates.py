"""The study's figures with their intervals, as its tables hold them and as the page writes them."""

import math
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import NormalDist, correlation, fmean

from tables import NORMAL, Row, read

HERE = Path(__file__).resolve().parent

PERCENTAGES = {"draw_rate", "white_score", "lost_leads"}
PERCENTAGES |= {"uses_it", "first_use_with_both", "gets_both_colours", "score_when_alone"}
PLIES = {"mean_plies", "first_use_ply", "plies_on_both_colours"}
ELO = {"doubling_elo"}


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    decimals: int
    sign: str = ""

    @property
    def point(self) -> str:
        return self.written(self.value, self.sign)

    @property
    def holds_zero(self) -> bool:
        return self.low <= 0 <= self.high

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2

    @property
    def p_value(self) -> float:
        """Against zero, by the side of the interval that faces it."""
        margin = self.value - self.low if self.value > 0 else self.high - self.value
        return 2 * NormalDist().cdf(-NORMAL * abs(self.value) / margin)

    def rounded(self, decimals: int) -> "Estimate":
        return replace(self, decimals=decimals)

    def written(self, number: float, sign: str = "") -> str:
        # Adding zero turns -0.0 into 0.0.
        return f"{round(number, self.decimals) + 0.0:{sign}.{self.decimals}f}"

    def __str__(self) -> str:
        return f"{self.point} [{self.written(self.low)}, {self.written(self.high)}]"


def rows(table: str, **where: object) -> list[Row]:
    found = read(HERE / f"{table}.csv")
    return [row for row in found if all(row[column] == str(cell) for column, cell in where.items())]


def row(table: str, **where: object) -> Row:
    found = rows(table, **where)
    if len(found) != 1:
        raise LookupError(f"{table}.csv has {len(found)} rows with {where}, not one")
    return found[0]


def scale(metric: str) -> int:
    return 100 if metric in PERCENTAGES else 1


def percent(share: str) -> str:
    return f"{100 * float(share):.1f}"


def estimate(found: Row, column: str, metric: str = "", bounds: str = "") -> Estimate:
    """The `column` of a row, between its `bounds`low and `bounds`high."""
    decimals = 0 if metric in ELO else 1 if metric in PERCENTAGES | PLIES else 2
    columns = (column, f"{bounds}low", f"{bounds}high")
    value, low, high = (scale(metric) * float(found[name]) for name in columns)
    return Estimate(value, low, high, decimals)


def figure(part: str, variant: str, metric: str, **where: object) -> Estimate:
    if metric == "doubling_elo":
        return estimate(row(f"{part}/doubling", variant=variant, **where), "elo", metric, "elo_")
    return estimate(row(f"{part}/summary", variant=variant, **where), metric, metric, f"{metric}_")


def strong(part: str, variant: str) -> Estimate:
    """White's score between strong players."""
    return estimate(row(f"{part}/verdict", variant=variant), "white_score", "white_score", "white_score_")


def gap(part: str, variant: str, metric: str, table: str = "comparison", **where: object) -> Estimate:
    """A difference from the part's baseline."""
    found = estimate(row(f"{part}/{table}", variant=variant, metric=metric, **where), "difference", metric)
    return replace(found, sign="+")


def contrast(ours: Sequence[Estimate], theirs: Sequence[Estimate]) -> Estimate:
    """The mean of `ours` minus that of as many `theirs`, all from different games."""
    value = fmean(own.value for own in ours) - fmean(own.value for own in theirs)
    margin = math.hypot(*(own.margin for own in [*ours, *theirs])) / len(ours)
    return Estimate(value, value - margin, value + margin, ours[0].decimals, "+")


def among_chess960(score: float) -> int:
    """The percentage of its starts in which White scores less than this percentage, to the nearest five below."""
    cuts = rows("published/chess960")
    place = bisect([100 * float(cut["white_score"]) for cut in cuts], score)
    return int(cuts[max(place - 1, 0)]["percentile"])


def chess960_starts(group: str) -> list[Row]:
    """The starts on which the method was checked."""
    return [start for start in rows("../checks/chess960") if group in start["groups"].split(" and ")]


def chess960_correlation() -> Estimate:
    sample = chess960_starts("sample")
    ours, theirs = ([float(start[column]) for start in sample] for column in ("white_score", "truth"))
    value, step = correlation(ours, theirs), NORMAL / math.sqrt(len(sample) - 3)
    return Estimate(value, math.tanh(math.atanh(value) - step), math.tanh(math.atanh(value) + step), 2)


def bishops(cure: str, measure: str) -> Estimate:
    return estimate(row("cures/bishops", variant=cure, measure=measure), "value", measure)


def ending(variant: str, material: str, result: str = "wins") -> float:
    found = row("endings/tables", variant=variant, material=material)
    return 100 * int(found[result]) / int(found["positions"])


def worth(variant: str, piece: str, method: str = "odds") -> Estimate:
    """In pawns."""
    if method == "odds":
        return estimate(row(f"worth/{variant}", piece=piece), "value")
    return estimate(row(f"worth/{variant}.phases", piece=piece, phase="all"), "value")
