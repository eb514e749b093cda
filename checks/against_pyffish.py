"""Compare legal moves with pyffish along random games of every variant that both have.

Usage: python checks/against_pyffish.py [SYMCHESS [GAMES]]
"""

import random
import subprocess
import sys

import pyffish

NAMES = {
    "chess": "chess",
    "modern": "modern",
    "chancellor": "chancellor",
    "capablanca": "capablanca",
    "grand": "grand",
    "los-alamos": "losalamos",
    "no-castling": "nocastle",
    "torpedo": "torpedo",
    "pawn-back": "pawnback",
    "pawn-sideways": "pawnsideways",
}
MOST_PLIES = 120


def our_moves(engine: "subprocess.Popen[str]", played: list[str]) -> set[str]:
    assert engine.stdin and engine.stdout
    print(f"position startpos moves {' '.join(played)}\ngo perft 1", file=engine.stdin, flush=True)
    moves = set()
    while not (line := engine.stdout.readline()).startswith("Nodes searched"):
        if not line or line.startswith("info"):
            sys.exit(f"symchess failed after {played}: {line}")
        if ":" in line:
            moves.add(line.split(":")[0])
    return moves


def compare(binary: str, ours: str, theirs: str, games: int) -> int:
    """Return the number of positions that agreed, or exit at the first that does not."""
    rng, positions = random.Random(ours), 0
    command = [binary, "uci", "--variant", ours]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as engine:
        for _ in range(games):
            played: list[str] = []
            while len(played) < MOST_PLIES:
                # By move list, as its FEN names two en passant squares in some of these.
                expected = set(pyffish.legal_moves(theirs, pyffish.start_fen(theirs), played))
                if differing := expected ^ our_moves(engine, played):
                    sys.exit(f"{ours} differs in {sorted(differing)} after: {' '.join(played)}")
                positions += 1
                if not expected:
                    break
                played.append(rng.choice(sorted(expected)))
    return positions


def main() -> None:
    binary = sys.argv[1] if len(sys.argv) > 1 else "target/release/symchess"
    games = int(sys.argv[2]) if len(sys.argv) > 2 else 20
    for ours, theirs in NAMES.items():
        print(f"{ours}: {compare(binary, ours, theirs, games)} positions agree")


if __name__ == "__main__":
    main()
