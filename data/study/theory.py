"""What the study's opening theory says, and when and where its games shift."""

import math
from collections import Counter

from estimates import row, rows
from tables import Row


def moves(line: str) -> list[str]:
    """Without their numbers."""
    return [word for word in line.split() if not word.endswith(".")]


def good_moves(line: str = "") -> list[Row]:
    """Those after `line`, best first."""
    found = [own for own in rows("openings/theory", remark="good") if moves(own["line"])[:-1] == moves(line)]
    return sorted(found, key=lambda own: int(own["loss"]))


def last_move(found: Row) -> str:
    return moves(found["line"])[-1]


def main_line() -> str:
    line = ""
    while best := good_moves(line):
        line = best[0]["line"]
    return line


def pawns(centipawns: str) -> str:
    return f"{int(centipawns) / 100:+.2f}"


def shifted_before(ply: float = math.inf) -> int:
    """As a percentage of the four bishops that start each game."""
    spans = rows("openings/rule_times", rule="shift")
    shifts = sum(int(span["moves"]) for span in spans if int(span["last_ply"]) < ply)
    return round(100 * shifts / (4 * int(row("openings/verdict")["games"])))


def shift_squares() -> list[tuple[str, int]]:
    """Each target square with its percentage of all shifts, commonest first."""
    uses = Counter({own["square"]: int(own["moves"]) for own in rows("openings/rule_squares", rule="shift")})
    return [(square, round(100 * count / uses.total())) for square, count in uses.most_common()]
