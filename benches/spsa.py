"""Tune the search's parameters by SPSA: each step is a short match between two opposite nudges of them all.

Usage: python benches/spsa.py SYMCHESS STEPS NODES [VARIANT...]

It starts from the defaults in search/src/parameters.rs, and prints the values that it has reached as
options of the built-in engine. They are a guess until they have won a match on other games.
"""

import csv
import random
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

TABLE = Path(__file__).parent.parent / "search/src/parameters.rs"
GAMES_A_STEP = 16
# A nudge is this share of a parameter's range, and each game won or lost moves it this share of a nudge.
NUDGE, RATE = 0.12, 0.012


@dataclass
class Parameter:
    name: str
    value: float
    low: int
    high: int

    def nudged(self, nudges: float) -> float:
        return min(max(self.value + nudges * NUDGE * (self.high - self.low), self.low), self.high)


def margins() -> list[Parameter]:
    """Leave out the depths and counts, for which one step is no small change, and the lazy evaluation,
    which saves time and not nodes."""
    rows = re.findall(
        r"^ +(\w+) = (-?\d+) in (-?\d+)\.\.=(\d+),", TABLE.read_text().replace("0_0", "00"), re.MULTILINE
    )
    parameters = [Parameter(name, int(value), int(low), int(high)) for name, value, low, high in rows]
    return [p for p in parameters if p.high - p.low > 20 and not p.name.startswith("lazy_eval")]


def engine(parameters: list[Parameter], nudges: list[int]) -> str:
    values = (f"{p.name}={round(p.nudged(nudge))}" for p, nudge in zip(parameters, nudges, strict=True))
    return "builtin " + " ".join(values)


def lead(binary: str, variant: str, nodes: str, seed: int, first: str, second: str) -> int:
    """Return the first engine's wins less its losses."""
    with tempfile.TemporaryDirectory() as out:
        command = [
            binary,
            "match",
            "--variant",
            variant,
            "--engine",
            first,
            "--engine",
            second,
            "--adjudicate",
        ]
        command += ["--games", str(GAMES_A_STEP), "--nodes", nodes, "--seed", str(seed), "--out", out]
        subprocess.run(command, check=True, capture_output=True)
        (row,) = csv.DictReader((Path(out) / "match.csv").read_text().splitlines())
    return int(row["wins"]) - int(row["losses"])


def main() -> None:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    binary, steps, nodes, variants = sys.argv[1], int(sys.argv[2]), sys.argv[3], sys.argv[4:] or ["russian"]
    parameters, rng = margins(), random.Random(1)
    for step in range(1, steps + 1):
        signs = [rng.choice([-1, 1]) for _ in parameters]
        engines = [engine(parameters, [side * sign for sign in signs]) for side in (1, -1)]
        won = lead(binary, variants[step % len(variants)], nodes, step, *engines)
        for parameter, sign in zip(parameters, signs, strict=True):
            parameter.value = parameter.nudged(RATE * won * sign)
        if step % 50 == 0 or step == steps:
            print(
                f"after {step * GAMES_A_STEP} games: {engine(parameters, [0] * len(parameters))}", flush=True
            )


if __name__ == "__main__":
    main()
