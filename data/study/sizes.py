"""Size each question by its pilot. Reads the questions as CSV, and prints them with their games.

Usage: python3 data/study/sizes.py PILOT_FOLDER < QUESTIONS
"""

import csv
import math
import sys
from pathlib import Path

from tables import NORMAL, Row, read, show

# The standard errors that a difference must span to be shown four times in five: Student's quantiles of
# 0.975 and 0.8, for the 2 degrees of freedom of three replicates and the 6 of four.
SPAN = {"3": 4.303 + 1.061, "4": 2.447 + 0.906}


def sized(question: Row, pilots: Path) -> dict[str, object]:
    folder = pilots / question["pilot"]

    def find(table: str, *columns: str) -> Row:
        (row,) = (row for row in read(folder / table) if all(row[key] == question[key] for key in columns))
        return row

    played = int(find("summary.csv", "variant", "nodes")["games"])
    difference = find("comparison.csv", "variant", "nodes", "metric")
    error = (float(difference["chance_high"]) - float(difference["chance_low"])) / (2 * NORMAL)
    games = played * (SPAN[question["replicates"]] * error / float(question["smallest"])) ** 2
    return {**question, "pilot_games": played, "pilot_error": error, "games": math.ceil(games)}


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    show(sized(question, Path(sys.argv[1])) for question in csv.DictReader(sys.stdin))
