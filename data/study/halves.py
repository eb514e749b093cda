"""Count how often the report's interval between random halves of one run holds zero.

Both halves are of the same game, so about 95% of the intervals should. Prints a CSV.

Usage: python3 data/study/halves.py SYMCHESS RUN_FOLDER SPLITS
"""

import csv
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

SEED = 1


def write_run(folder: Path, source: Path, header: str, games: list[str]) -> None:
    folder.mkdir(exist_ok=True)
    shutil.copy(source / "run.json", folder)
    (folder / "games.csv").write_text("".join([header, *games]), encoding="utf-8")


def verdicts(
    symchess: str, source: Path, lines: list[str], scratch: Path, rng: random.Random
) -> dict[str, str]:
    """For each metric, what the report says of the difference between two fresh halves."""
    header, *games = lines
    chosen = set(rng.sample(range(len(games)), len(games) // 2))
    halves = {True: scratch / "first", False: scratch / "second"}
    for is_chosen, folder in halves.items():
        write_run(folder, source, header, [g for i, g in enumerate(games) if (i in chosen) == is_chosen])
    report = scratch / "report"
    command: list[str | Path] = [symchess, "report", *halves.values(), "--out", report]
    done = subprocess.run(command, capture_output=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr.decode())
    with (report / "comparison.csv").open(encoding="utf-8", newline="") as file:
        return {row["metric"]: row["verdict"] for row in csv.DictReader(file)}


def main() -> None:
    if len(sys.argv) != 4 or not sys.argv[3].isdecimal():
        sys.exit(__doc__)
    symchess, source, splits = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
    lines = (source / "games.csv").read_text(encoding="utf-8").splitlines(keepends=True)
    rng = random.Random(SEED)
    holding_zero: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for _ in range(splits):
            for metric, verdict in verdicts(symchess, source, lines, Path(scratch), rng).items():
                holding_zero[metric] += verdict == "cannot-tell"
    print("metric,splits,holding_zero,share")
    for metric, count in holding_zero.items():
        print(f"{metric},{splits},{count},{count / splits}")


if __name__ == "__main__":
    main()
