"""Measure what players do with each cure for same-coloured bishops, and what it is worth. Prints a CSV.

ARMS/CURE is a run in which both sides have the cure, and ODDS/CURE-white and -black are runs in which one has.

Usage: python3 data/study/bishops.py ARMS ODDS CURE...
"""

import math
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import stdev

from tables import NORMAL, read, show

HOMES = (("c1", "g1"), ("c9", "g9"))
WHITE_SCORES = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}
STUDENT_FOR_THREE = 4.303
# The other measures are shares.
PLIES = {"first_use_ply", "plies_on_both_colours"}

# A numerator and its denominator.
Share = tuple[float, float]
# A replicate, and the number of a pair of twins, which share their opening.
Block = tuple[str, int]


@dataclass
class Side:
    """The two bishops that one player started with, followed through a game."""

    squares: set[str]
    changes: int = 0
    first_change_ply: int = 0
    had_both_then: bool = False
    plies_with_both: int = 0
    plies_on_both_colours: int = 0

    def follow(self, ply: int, origin: str, target: str) -> None:
        """A swap is written as the bishop's move, so it needs no case of its own."""
        self.squares.discard(target)
        if origin in self.squares:
            self.squares ^= {origin, target}
            if colour(origin) != colour(target):
                self.changes += 1
                if self.changes == 1:
                    self.first_change_ply, self.had_both_then = ply, len(self.squares) == 2
        if len(self.squares) == 2:
            self.plies_with_both += 1
            self.plies_on_both_colours += len({colour(square) for square in self.squares}) == 2

    def measures(self) -> dict[str, Share]:
        return {
            "uses_it": (self.changes > 0, 1),
            "uses_it_twice": (self.changes == 2, 1),
            "first_use_ply": (self.first_change_ply, self.changes > 0),
            "first_use_with_both": (self.had_both_then, self.changes > 0),
            "gets_both_colours": (self.plies_on_both_colours > 0, 1),
            "plies_on_both_colours": (self.plies_on_both_colours, 1),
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


def observations(arms: Path, odds: Path, cure: str) -> Iterator[tuple[str, Block, Share]]:
    def games(folder: Path) -> Iterator[tuple[Block, str, str]]:
        for row in read(folder / "games.csv"):
            yield (row["note"], (int(row["game"]) - 1) // 2), row["moves"], row["result"]

    for block, moves, _ in games(arms / cure):
        for side in replay(moves):
            yield from ((name, block, share) for name, share in side.measures().items())
    for holder in ("white", "black"):
        for block, _, result in games(odds / f"{cure}-{holder}"):
            if (score := WHITE_SCORES.get(result)) is not None:
                yield "score_when_alone", block, (score if holder == "white" else 1 - score, 1)


def total(shares: list[Share]) -> Share:
    return sum(above for above, _ in shares), sum(below for _, below in shares)


def estimate(blocks: dict[Block, list[Share]], most: float) -> dict[str, float]:
    """A ratio of totals, with the wider of the intervals for chance and for the three replicates."""
    sums = {block: total(shares) for block, shares in blocks.items()}
    above, below = total(list(sums.values()))
    value = above / below
    chance = math.hypot(*(top - value * bottom for top, bottom in sums.values())) / below
    names = {name for name, _ in sums}
    replicates = [total([share for block, share in sums.items() if block[0] == name]) for name in names]
    if len(replicates) != 3:
        sys.exit(f"the runs must have three replicates, not {len(replicates)}")
    spread = stdev(top / bottom for top, bottom in replicates) / math.sqrt(3)
    margin = max(NORMAL * chance, STUDENT_FOR_THREE * spread)
    return {"value": value, "low": max(value - margin, 0), "high": min(value + margin, most)}


def rows(arms: Path, odds: Path, cures: list[str]) -> Iterator[dict[str, object]]:
    for cure in cures:
        measures: dict[str, dict[Block, list[Share]]] = defaultdict(lambda: defaultdict(list))
        for name, block, share in observations(arms, odds, cure):
            measures[name][block].append(share)
        for name, found in measures.items():
            yield {"variant": cure, "measure": name, **estimate(found, math.inf if name in PLIES else 1)}


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    show(rows(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]))
