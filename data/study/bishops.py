"""Measure what players do with their bishops' shifts in a run of `russian`. Prints a CSV.

Usage: python3 data/study/bishops.py RUN_FOLDER
"""

import csv
import math
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import NormalDist

HOMES = (("c1", "g1"), ("c9", "g9"))


@dataclass
class Side:
    """The two bishops that one player started with, followed through a game."""

    squares: set[str]
    shifts: int = 0
    first_shift_ply: int = 0
    plies_with_both: int = 0
    plies_on_both_colours: int = 0

    def follow(self, ply: int, origin: str, target: str) -> None:
        self.squares.discard(target)
        if origin in self.squares:
            self.squares ^= {origin, target}
            if colour(origin) != colour(target):
                self.shifts += 1
                self.first_shift_ply = self.first_shift_ply or ply
        if len(self.squares) == 2:
            self.plies_with_both += 1
            self.plies_on_both_colours += len({colour(square) for square in self.squares}) == 2

    def measures(self) -> dict[str, tuple[int, int]]:
        """Each measure's numerator and denominator."""
        return {
            "shifts_a_bishop": (self.shifts > 0, 1),
            "shifts_both_bishops": (self.shifts == 2, 1),
            "gets_both_colours": (self.plies_on_both_colours > 0, 1),
            "first_shift_ply": (self.first_shift_ply, self.shifts > 0),
            "time_on_both_colours": (self.plies_on_both_colours, self.plies_with_both),
        }


def colour(square: str) -> int:
    return (ord(square[0]) + ord(square[1])) % 2


def replay(moves: str) -> list[Side]:
    sides = [Side(set(home)) for home in HOMES]
    for ply, move in enumerate(moves.split(), 1):
        for side in sides:
            side.follow(ply, move[:2], move[2:4])
    return sides


def ratio(games: list[tuple[int, int]]) -> tuple[float, float, float]:
    """A ratio of totals and its 95% interval, by the delta method with the game as the unit."""
    total = sum(below for _, below in games)
    value = sum(above for above, _ in games) / total
    error = math.hypot(*(above - value * below for above, below in games)) / total
    margin = NormalDist().inv_cdf(0.975) * error
    return value, value - margin, value + margin


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with (Path(sys.argv[1]) / "games.csv").open(encoding="utf-8", newline="") as file:
        games = [[side.measures() for side in replay(row["moves"])] for row in csv.DictReader(file)]
    print("measure,value,low,high")
    for name in games[0][0]:
        sums = [(white[name][0] + black[name][0], white[name][1] + black[name][1]) for white, black in games]
        print(name, *(f"{number:.4f}" for number in ratio(sums)), sep=",")


if __name__ == "__main__":
    main()
