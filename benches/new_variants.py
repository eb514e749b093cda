"""Measures the engine in variants that have no shipped network. Running it again continues it.

Usage: python3 benches/new_variants.py SYMCHESS MEASURE [PEER] [OPTIONS]

verdict   White's score after the automatic learning, and after ten times as much or the plies of --against.
fairy     With no learning, against the Fairy-Stockfish PEER in every variant that both play, at 1+0.01.
untuned   With no learning, against the untuned weights in every built-in variant, at 200 nodes a move.

`verdict` plays the variants of benches/unseen, which the general network has not learnt from.
"""

import argparse
import csv
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from math import log10
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "runs/new-variants"
DEFAULT_PLIES = 1 << 20
CLOCK = ["--tc", "1+0.01", "--option", "Hash=16"]


def run(*words: object) -> str:
    """Standard output. The cache is the benchmark's own, so that no earlier learning plays."""
    environment = os.environ | {"SYMCHESS_CACHE": str(WORK / "cache")}
    done = subprocess.run(list(map(str, words)), env=environment, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(done.stderr.strip())
    return done.stdout


def first_row(path: Path) -> dict[str, str]:
    with path.open(newline="") as file:
        return next(csv.DictReader(file))


@dataclass
class Bench:
    symchess: str
    peer: str
    games: int | None
    against: int

    def match(self, variant: str, name: str, games: int, *flags: object) -> tuple[str, float]:
        out = WORK / Path(variant).stem / name
        engines = ["--engine", self.symchess, "--engine", self.peer, "--random-plies", 4]
        run(
            self.symchess,
            "match",
            "--variant",
            variant,
            *engines,
            "--games",
            self.games or games,
            *flags,
            "--out",
            out,
        )
        row = first_row(out / "match.csv")
        wins, draws, losses = (int(row[count]) for count in ("wins", "draws", "losses"))
        # A clean sweep has no finite Elo, so it counts as if half a point had been dropped.
        elo = 400 * log10(max(wins + draws / 2, 0.5) / max(losses + draws / 2, 0.5))
        return f"{wins}, {draws}, {losses} | {elo:+.0f}", elo

    def balance(self, variant: str, plies: int) -> tuple[Path, float]:
        """The run's folder, and the seconds of its learning."""
        started, out = time.monotonic(), WORK / Path(variant).stem / f"balance-{plies}"
        run(self.symchess, "learn", "--variant", variant, "--learning", plies)
        seconds = time.monotonic() - started
        run(self.symchess, "balance", "--variant", variant, "--learning", plies, "--out", out)
        return out, seconds

    def verdict(self, variant: str) -> tuple[str, float]:
        (folder, seconds), (other_folder, _) = (
            self.balance(variant, n) for n in (DEFAULT_PLIES, self.against)
        )
        rows = [first_row(own / "verdict.csv") for own in (folder, other_folder)]
        usual, other = (
            [100 * float(row[f"white_score{end}"]) for end in ("", "_low", "_high")] for row in rows
        )
        cells = " | ".join("{:.1f} [{:.1f}, {:.1f}]".format(*score) for score in (usual, other))
        place = "within" if usual[1] <= other[0] <= usual[2] else "outside"
        return f"{seconds:.0f} s | {cells} | {place}", abs(usual[0] - other[0])

    def fairy(self, variant: str) -> tuple[str, float]:
        return self.match(
            variant, "fairy", 40, *CLOCK, "--option", "1:EvalFile=network", "--option", "2:Use NNUE=false"
        )

    def untuned(self, variant: str) -> tuple[str, float]:
        options = ["--option", "1:EvalFile=general", "--option", "2:EvalFile=untuned"]
        return self.match(variant, "untuned", 60, "--nodes", 200, "--max-plies", 400, *options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("symchess")
    parser.add_argument("measure", choices=["verdict", "fairy", "untuned"])
    parser.add_argument("peer", nargs="?", default="")
    parser.add_argument("--games", type=int)
    parser.add_argument("--only", nargs="+", metavar="NAME")
    parser.add_argument("--against", type=int, default=10 * DEFAULT_PLIES, metavar="PLIES")
    parser.add_argument(
        "--every", type=int, default=1, help="take every Nth variant, in the order of their names"
    )
    args = parser.parse_args()
    if not args.peer and args.measure == "fairy":
        parser.error("fairy needs a peer")
    measure: Callable[[str], tuple[str, float]] = getattr(
        Bench(args.symchess, args.peer or args.symchess, args.games, args.against), args.measure
    )
    if args.measure in ("fairy", "untuned"):
        variants = [path.stem for path in (ROOT / "data/variants").glob("*.toml")]
    else:
        variants = [str(path) for path in (ROOT / "benches/unseen").glob("*.toml")]
    chosen = sorted(variant for variant in variants if not args.only or Path(variant).stem in args.only)
    figures = []
    for variant in chosen[:: args.every]:
        try:
            cells, figure = measure(variant)
        except RuntimeError as refusal:
            # The referee refuses a variant that the peer lacks or plays by other rules.
            print(f"{Path(variant).stem} is left out: {refusal}", file=sys.stderr)
            continue
        figures.append(figure)
        print(f"| `{Path(variant).stem}` | {cells} |", flush=True)
    print(f"median of {len(figures)}: {median(figures):.1f}")


if __name__ == "__main__":
    main()
