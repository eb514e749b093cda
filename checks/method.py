"""Checks of the method that can fail. docs/method.md explains them and has their results.

Usage: python checks/method.py SYMCHESS [CHECK...]    with any of: null flipped planted coverage

It needs cargo, python-chess, and Debian's stockfish on the path. The games stay in runs/method,
and running it again continues them. Each check's figures go to data/checks/CHECK.csv.
"""

import csv
import math
import random
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import chess
import chess.engine

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "runs/method"
RESULTS = ROOT / "data/checks"
RUSSIAN_START = "rnbqkqbnr/ppppppppp/9/9/9/9/9/PPPPPPPPP/RNBQKQBNR"
# Bh5 pins the queen, which a check in between hides from a search of two plies.
TRAP, WINNING_MOVE = "rnb1kb1r/pppp2pp/6q1/4Pp2/1P2n2P/8/P1P1BPP1/RNBQK1NR w KQkq - 0 1", "Bh5"

Row = dict[str, str]
Table = list[dict[str, object]]


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    @staticmethod
    def of(row: Row, column: str, bounds: str | None = None) -> "Estimate":
        bounds = f"{column}_" if bounds is None else bounds
        return Estimate(float(row[column]), float(row[f"{bounds}low"]), float(row[f"{bounds}high"]))

    @property
    def sign(self) -> int:
        """0 if the interval holds zero."""
        return (self.low > 0) - (self.high < 0)

    @property
    def reach(self) -> float:
        return (self.high - self.low) / 2

    def cells(self, name: str) -> dict[str, object]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


class Lab:
    def __init__(self, binary: Path) -> None:
        self.binary = binary

    def run(self, line: str) -> None:
        print(f"symchess {line}", file=sys.stderr)
        done = subprocess.run(
            [self.binary, *line.split()], cwd=WORK, check=False, capture_output=True, text=True
        )
        if done.returncode != 0:
            sys.exit(done.stderr)

    def balance(self, folder: str, flags: str) -> list[Row]:
        self.run(f"balance {flags} --out {folder}")
        return rows(folder, "summary.csv")


def rows(folder: str, name: str) -> list[Row]:
    with (WORK / folder / name).open(newline="") as file:
        return list(csv.DictReader(file))


def compared(folder: str, metric: str) -> Row:
    return next(row for row in rows(folder, "comparison.csv") if row["metric"] == metric)


def variant(name: str, parent: str, start: str) -> str:
    (WORK / f"{name}.toml").write_text(f'parent = "{parent}"\nstart = "{start}"\n')
    return f"--variant {name}.toml"


def null(lab: Lab, table: Table) -> Iterator[tuple[str, bool]]:
    """A variant is compared with itself under disjoint sets of weights."""
    pool = [f"pool/{seed}.toml" for seed in range(101, 117)]
    for seed, file in enumerate(pool, 101):
        recipe = "--generations 2 --games 1500 --test-games 200 --nodes 100"
        lab.run(f"tune --variant russian --weights untuned {recipe} --seed {seed} --out {file}")
    both = "--variant russian --variant russian+name=again --nodes 100"
    differences: list[Estimate] = []
    for seed in range(1, 21):
        drawn = random.Random(seed).sample(pool, 8)
        for side, files in (("a", drawn[:4]), ("b", drawn[4:])):
            (WORK / f"null/{seed}{side}").mkdir(parents=True, exist_ok=True)
            for file in files:
                shutil.copy(WORK / file, WORK / f"null/{seed}{side}")
        common = f"{both} --weights null/{seed}a --weights null/{seed}b --seed {seed}"
        for design, flags in (
            ("default", "--games 2000"),
            ("one-near-best", "--games 2000 --replicates 1 --openings near-best"),
        ):
            lab.balance(f"null/{design}-{seed}", f"{common} {flags}")
            row = compared(f"null/{design}-{seed}", "white_score")
            whole, chance = Estimate.of(row, "difference", ""), Estimate.of(row, "difference", "chance_")
            signs = {"sign": whole.sign, "chance_sign": chance.sign}
            table.append({"design": design, "seed": seed, **whole.cells("difference"), **signs})
            if design == "default":
                differences.append(whole)
    alarms = sum(difference.sign != 0 for difference in differences)
    yield f"{alarms} of 20 intervals exclude zero", alarms <= 3
    # This shows that the check can fail, and how large an error that takes.
    half, third = (sum(abs(each.value) > each.reach / parts for each in differences) for parts in (2, 3))
    yield f"{half} would at half the width, and {third} at a third", third > 3


def flipped(lab: Lab, table: Table) -> Iterator[tuple[str, bool]]:
    """Black moves first from a start that is its own colour-flipped image."""
    second = variant("black-first", "russian", f"{RUSSIAN_START} b KQkq - 0 1")
    summary = lab.balance("flipped", f"--variant russian {second} --weights linear --games 16000 --nodes 100")
    white, black = (Estimate.of(row, "edge") for row in summary)
    table += [{"first": "White", **white.cells("edge")}, {"first": "Black", **black.cells("edge")}]
    yield "the edge changes sign", white.sign * black.sign == -1
    yield "and keeps its size", abs(white.value + black.value) <= math.hypot(white.reach, black.reach)


def planted(lab: Lab, table: Table) -> Iterator[tuple[str, bool]]:
    """White lacks a pawn, or has one winning move."""
    short = variant("pawn-short", "russian", RUSSIAN_START.replace("PPPPPPPPP", "PPPPP1PPP"))
    summary = lab.balance("pawn", f"--variant russian {short} --games 2000 --nodes 300")
    table += [{"arm": row["variant"], **Estimate.of(row, "white_score").cells("score")} for row in summary]
    edge = compared("pawn", "edge")
    yield "a missing pawn is found", edge["verdict"] == "lower" and float(edge["adjusted_p_value"]) < 0.05

    board = chess.Board(TRAP)
    with chess.engine.SimpleEngine.popen_uci("stockfish") as engine:
        lines = engine.analyse(board, chess.engine.Limit(depth=18), multipv=2)
    best, second = (line["score"].white().score(mate_score=32000) for line in lines)
    is_forced = board.san(lines[0]["pv"][0]) == WINNING_MOVE and best > 300 and second < 100
    yield f"Stockfish gives {WINNING_MOVE} {best} centipawns, and the next move {second}", is_forced

    trap, scores = variant("trap", "chess", TRAP), {}
    for kind in ("neutral", "prepared"):
        (row,) = lab.balance(f"trap-{kind}", f"{trap} --openings {kind} --games 400 --nodes 300")
        scores[kind] = Estimate.of(row, "white_score")
        table.append({"arm": f"trap, {kind}", **scores[kind].cells("score")})
    tree = rows("trap-prepared", "opening_tree.csv")
    chosen = [row["line"] for row in tree if row["plies"] == "1" and row["chosen"] == "true"]
    yield f"the replicates prepare {', '.join(chosen)}", chosen == [WINNING_MOVE] * 3
    yield "neutral openings understate it", scores["neutral"].high < scores["prepared"].low


def coverage(_: Lab, table: Table) -> Iterator[tuple[str, bool]]:
    """Results are simulated with a known spread between replicates."""
    command = ["cargo", "test", "--lib", "intervals_cover_a_known_spread", "--", "--nocapture"]
    done = subprocess.run(command, cwd=ROOT, check=False, stdout=subprocess.PIPE, text=True)
    columns = [
        "replicates",
        "spread",
        "other_spread",
        "score",
        "score_chance",
        "difference",
        "difference_chance",
    ]
    for line in done.stdout.splitlines():
        if "coverage," in line:
            table.append(dict(zip(columns, line.split("coverage,")[1].split(","), strict=True)))
    yield f"the intervals cover the truth in {len(table)} designs", done.returncode == 0 and len(table) > 0


Check = Callable[[Lab, Table], Iterator[tuple[str, bool]]]
CHECKS: dict[str, Check] = {check.__name__: check for check in (null, flipped, planted, coverage)}


def main() -> None:
    names = sys.argv[2:] or list(CHECKS)
    if len(sys.argv) < 2 or not set(names) <= set(CHECKS):
        sys.exit(__doc__)
    lab, failures = Lab(Path(sys.argv[1]).resolve()), 0
    for folder in (WORK, RESULTS):
        folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        table: Table = []
        for finding, holds in CHECKS[name](lab, table):
            print(f"{'ok' if holds else 'FAILED'}: {name}: {finding}", flush=True)
            failures += not holds
        with (RESULTS / f"{name}.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, list(table[0]) if table else [], lineterminator="\n")
            writer.writeheader()
            writer.writerows(table)
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
