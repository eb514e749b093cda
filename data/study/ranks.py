"""Print the rank correlation of our figures in AlphaZero's games with its own, as CSV.

`low` and `high` allow for there being only ten games, by Bonett and Wright's variance of Fisher's z.
`resampled_low` and `resampled_high` take the ten as given, and cover our replicates and games. The
p-value is the share of shuffled orders that correlate at least as strongly, either way. Both figures were asked
for, so `adjusted_p_value` has Holm's correction for the two.

Usage: python3 data/study/ranks.py THEIRS.csv REPLICATES.csv
"""

import math
import random
import sys
from pathlib import Path
from statistics import correlation, fmean, quantiles

from tables import NORMAL, Row, read, show

RESAMPLES, SHUFFLES = 4000, 100_000


def ranks(values: list[float]) -> list[float]:
    """Ties share their mean rank."""
    return [sum((other < value) + (other == value) / 2 for other in values) for value in values]


def resampled(replicates: list[Row], figure: str, rng: random.Random) -> float:
    """A replicate's figure holds its games' chance too. Stretching undoes the bias of so few."""
    values = [float(row[figure]) for row in replicates]
    mean, stretch = fmean(values), math.sqrt(len(values) / (len(values) - 1))
    return mean + stretch * (fmean(rng.choices(values, k=len(values))) - mean)


def compare(published: list[Row], replicates: list[Row], figure: str) -> dict[str, float]:
    rng = random.Random(1)
    arms = [[row for row in replicates if row["variant"] == game["variant"]] for game in published]
    theirs = ranks([float(game[figure]) for game in published])
    ours = ranks([fmean(float(row[figure]) for row in arm) for arm in arms])
    rho = correlation(ours, theirs)
    step = math.tanh(NORMAL * math.sqrt((1 + rho**2 / 2) / (len(arms) - 3)))
    again = (ranks([resampled(arm, figure, rng) for arm in arms]) for _ in range(RESAMPLES))
    bounds = quantiles([correlation(order, theirs) for order in again], n=40)
    shuffled = (correlation(rng.sample(ours, len(ours)), theirs) for _ in range(SHUFFLES))
    return {
        "rho": rho,
        "low": (rho - step) / (1 - rho * step),
        "high": (rho + step) / (1 + rho * step),
        "resampled_low": bounds[0],
        "resampled_high": bounds[-1],
        "p_value": (1 + sum(abs(other) >= abs(rho) - 1e-9 for other in shuffled)) / (1 + SHUFFLES),
    }


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    published, played = read(Path(sys.argv[1])), read(Path(sys.argv[2]))
    found = {figure: compare(published, played, figure) for figure in ("draw_rate", "white_score")}
    least = min(row["p_value"] for row in found.values())
    show(
        {"figure": figure, **row, "adjusted_p_value": min(1, max(2 * least, row["p_value"]))}
        for figure, row in found.items()
    )
