"""Correlates the engine's score of each start of Chess960 with the results of strong games from it.

Usage: python3 checks/chess960.py SYMCHESS RESULTS.csv [NODES [WEIGHTS]]

The CSV file has the columns `first_rank` and `white_score`. https://github.com/stumpc5/chess960 has such results.
"""

import csv
import json
import math
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import correlation


def score(symchess: str, first_rank: str, nodes: str, weights: str) -> float:
    fen = f"{first_rank.lower()}/pppppppp/8/8/8/8/PPPPPPPP/{first_rank} w KQkq - 0 1"
    flags = [
        "--variant",
        "fischerandom",
        "--fen",
        fen,
        "--nodes",
        nodes,
        "--weights",
        weights,
        "--lines",
        "1",
    ]
    said = subprocess.run([symchess, "analyse", *flags, "--json"], capture_output=True, check=True).stdout
    return float(json.loads(said)["lines"][0]["score"])


def main() -> None:
    symchess, results, nodes, weights = [*sys.argv[1:], *["500000", "network"][len(sys.argv) - 3 :]]
    with Path(results).open(newline="", encoding="utf-8-sig") as file:
        starts = list(csv.DictReader(file))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        scores = list(pool.map(lambda start: score(symchess, start["first_rank"], nodes, weights), starts))
    found = correlation(scores, [float(start["white_score"]) for start in starts])
    low, high = (math.tanh(math.atanh(found) + z / math.sqrt(len(starts) - 3)) for z in (-1.96, 1.96))
    print(f"{len(starts)} starts at {nodes} nodes: correlation {found:.2f} [{low:.2f}, {high:.2f}]")


if __name__ == "__main__":
    main()
