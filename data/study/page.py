"""Write docs/findings.md from its template and the study's tables, or check that it is what they give.

The template's own text may hold no figure, and a `claim` in it fails once the tables no longer bear out
the words beside it. The README may only repeat figures of the page.

Usage: python3 data/study/page.py [--check]    (needs Jinja2)
"""

import difflib
import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from tables import Row, read

HERE = Path(__file__).resolve().parent
TEMPLATE, PAGE, README = HERE / "findings.md.jinja", HERE / "../../docs/findings.md", HERE / "../../README.md"
# Digits that are no result: code, links' targets, boards, the intervals' level, three names and a citation's year.
NO_FIGURE = re.compile(r"`[^`]*`|\]\([^)]*\)|\b\dx\d\b|95%|python3|Jinja2|Chess960|, 2020\)")
FIGURE = re.compile(r"[-+]?\d+(?:[.,]\d+)*(?: \[[^\]]+\])?")

PERCENTAGES = {"draw_rate", "white_score", "lost_leads"}
PERCENTAGES |= {"uses_it", "first_use_is_drawn", "gets_both_colours", "score_when_alone"}
PLIES = {"mean_plies", "first_use_ply", "plies_on_both_colours"}


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    decimals: int
    sign: str = ""
    is_asked: bool = False
    stands: bool = False

    @property
    def point(self) -> str:
        return self.written(self.value, self.sign)

    @property
    def holds_zero(self) -> bool:
        return self.low <= 0 <= self.high

    def written(self, number: float, sign: str = "") -> str:
        # Adding zero turns -0.0 into 0.0.
        return f"{round(number, self.decimals) + 0.0:{sign}.{self.decimals}f}"

    def __str__(self) -> str:
        text = f"{self.point} [{self.written(self.low)}, {self.written(self.high)}]{'†' * self.is_asked}"
        return f"**{text}**" if self.stands else text


def rows(table: str, **where: object) -> list[Row]:
    found = read(HERE / f"{table}.csv")
    return [row for row in found if all(row[column] == str(cell) for column, cell in where.items())]


def row(table: str, **where: object) -> Row:
    found = rows(table, **where)
    if len(found) != 1:
        raise LookupError(f"{table}.csv has {len(found)} rows with {where}, not one")
    return found[0]


def budgets(part: str) -> list[int]:
    return sorted({int(found["nodes"]) for found in rows(f"{part}/summary")})


def estimate(found: Row, column: str, metric: str = "", bounds: str = "") -> Estimate:
    """The `column` of a row, between its `bounds`low and `bounds`high."""
    scale = 100 if metric in PERCENTAGES else 1
    decimals = 1 if metric in PERCENTAGES | PLIES else 2
    value, low, high = (scale * float(found[name]) for name in (column, f"{bounds}low", f"{bounds}high"))
    return Estimate(value, low, high, decimals)


def figure(part: str, variant: str, metric: str, **where: object) -> Estimate:
    return estimate(row(f"{part}/summary", variant=variant, **where), metric, metric, f"{metric}_")


def gap(part: str, variant: str, metric: str, table: str = "comparison", **where: object) -> Estimate:
    """A difference from the part's baseline, as exploration."""
    found = estimate(row(f"{part}/{table}", variant=variant, metric=metric, **where), "difference", metric)
    return replace(found, sign="+")


def verdict(part: str, variant: str, metric: str, **where: object) -> Estimate:
    """A difference that was asked for before play. It stands if the correction for the others leaves it significant."""
    asked = row(f"{part}/comparison", variant=variant, metric=metric, primary="true", **where)
    stands = float(asked["adjusted_p_value"]) < 0.05
    return replace(estimate(asked, "difference", metric), sign="+", is_asked=True, stands=stands)


def bishops(cure: str, measure: str) -> Estimate:
    return estimate(row("cures/bishops", variant=cure, measure=measure), "value", measure)


def ending(variant: str, material: str, result: str = "wins") -> float:
    found = row("endings/tables", variant=variant, material=material)
    return 100 * int(found[result]) / int(found["positions"])


def knights(table: str, piece: str, **where: object) -> Estimate:
    return estimate(row(f"worth/{table}", piece=piece, **where), "knights", bounds="knights_")


def correlation(metric: str) -> Estimate:
    """With AlphaZero's figures."""
    asked = row("alphazero/ranks", figure=metric)
    return replace(estimate(asked, "rho"), is_asked=True, stands=float(asked["adjusted_p_value"]) < 0.05)


def switches(variant: str) -> dict[str, str]:
    return dict(switch.split("=") for switch in variant.split("+")[1:])


def claim(holds: bool) -> None:
    if not holds:
        raise ValueError("the tables do not bear out this claim")


def figures(text: str) -> list[str]:
    return FIGURE.findall(NO_FIGURE.sub("", text))


def render() -> str:
    jinja = Environment(
        loader=FileSystemLoader(HERE),
        extensions=["jinja2.ext.do"],
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    helpers = (
        rows,
        row,
        budgets,
        estimate,
        figure,
        gap,
        verdict,
        bishops,
        ending,
        knights,
        correlation,
        claim,
    )
    jinja.globals |= {helper.__name__: helper for helper in helpers}
    jinja.filters |= {"count": lambda number: f"{int(number):,}", "switches": switches}
    source = TEMPLATE.read_text(encoding="utf-8")
    if typed := figures("".join(text for _, kind, text in jinja.lex(source) if kind == "data")):
        sys.exit(f"{TEMPLATE.name} has figures that come from no table: {', '.join(typed)}")
    return jinja.get_template(TEMPLATE.name).render()


def check(page: str) -> None:
    saved = PAGE.read_text(encoding="utf-8")
    if changes := list(difflib.unified_diff(saved.splitlines(), page.splitlines(), n=0, lineterm="")):
        sys.exit("\n".join([f"{PAGE.name} is not what the tables give; run data/study/page.py", *changes]))
    headline = README.read_text(encoding="utf-8").split("## What the games show")[1].split("\n## ")[0]
    if strays := set(figures(headline)) - set(figures(page)):
        sys.exit(f"{README.name} has figures that {PAGE.name} lacks: {', '.join(sorted(strays))}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case []:
            PAGE.write_text(render(), encoding="utf-8")
        case ["--check"]:
            check(render())
        case _:
            sys.exit(__doc__)
