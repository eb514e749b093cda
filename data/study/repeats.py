"""Measure how much repeated games matter in runs of one arm each. Prints a CSV.

`widening` is the factor by which the standard error of a mean grows if all copies of a game count as
one observation of their joint weight. The last two columns count each distinct game once.

Usage: python3 data/study/repeats.py RUN_FOLDER...
"""

import csv
import math
import sys
from collections import Counter
from pathlib import Path
from statistics import fmean

DRAW = "1/2-1/2"
WHITE_SCORES = {"1-0": 1.0, DRAW: 0.5, "0-1": 0.0}


def copies_of_finished_games(folder: Path) -> Counter[tuple[str, str]]:
    with (folder / "games.csv").open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file)
        return Counter((row["result"], row["moves"]) for row in rows if row["result"] in WHITE_SCORES)


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["run", "games", "distinct_games", "widening", "white_score", "draw_rate"])
    for folder in sys.argv[1:]:
        copies = copies_of_finished_games(Path(folder))
        results = [result for result, _ in copies]
        figures = (
            math.hypot(*copies.values()) / math.sqrt(copies.total()),
            fmean(WHITE_SCORES[result] for result in results),
            results.count(DRAW) / len(results),
        )
        table.writerow([folder, copies.total(), len(copies), *(f"{figure:.4f}" for figure in figures)])


if __name__ == "__main__":
    main()
