"""Writes made-up variants for the general network to learn from.

Usage: python3 data/random_variants.py SYMCHESS FOLDER SEED COUNT
"""

import random
import subprocess
import sys
from pathlib import Path

LEAPS = ["W", "F", "D", "A", "N", "N", "W", "F", "C", "Z", "H", "G"]
SLIDES = ["R", "B", "R", "B", "R2", "B2", "R3", "B3", "R4", "B4"]
RARE = ["NN", "DD", "AA", "nN", "nA", "nD", "mRcpR", "mBcpB", "gQ", "gR", "pB"]
SHORT = ["W", "F", "D", "A", "N", "K", "WD", "WA", "FD", "F fW", "W fF", "R2", "B2", "R3", "nN", "fsW"]
COMMON = ["N", "B", "R", "Q", "N", "B", "R", "BN", "RN", "K", "KN"]
BOARDS = [(8, 8)] * 6 + [(9, 9), (10, 8), (10, 10)] * 2
BOARDS += [(5, 6), (6, 6), (6, 6), (7, 7), (7, 7), (6, 8), (9, 8), (8, 9), (12, 8), (11, 10), (8, 6), (5, 5)]
LETTERS = "ABCDEFGHIJLMNQ"


def part(rng: random.Random) -> str:
    kind = rng.choices([LEAPS, SLIDES, RARE], [10, 8, 2])[0]
    move = rng.choice(kind)
    if kind is RARE or rng.random() < 0.75:
        return move
    straight = move[0] in "WDHR"
    return rng.choice(["m", "c", "f", "f", "b"] + (["v", "s"] if straight else [])) + move


def piece(rng: random.Random, is_slow: bool) -> str:
    if is_slow and rng.random() < 0.85:
        return rng.choice(SHORT)
    if rng.random() < 0.4:
        return rng.choice(COMMON)
    return " ".join(part(rng) for _ in range(rng.choices([1, 2, 3], [2, 5, 2])[0]))


def first_rank(rng: random.Random, files: int, letters: str) -> str:
    """The king is near the middle, and the two wings are mostly alike."""
    wing = rng.sample(letters * 2, (files + 1) // 2)
    rank = wing + wing[::-1][files % 2 :]
    for file in range(files):
        if rng.random() < 0.2:
            rank[file] = rng.choice(letters)
    rank[files // 2 - rng.choice([0, 0, 0, 1])] = "K"
    return "".join(rank)


def rules(rng: random.Random, files: int, ranks: int) -> list[str]:
    centre = [
        f"{chr(97 + file)}{rank + 1}"
        for file in {files // 2, (files - 1) // 2}
        for rank in {ranks // 2, (ranks - 1) // 2}
    ]
    pawns = [
        ([], 30),
        (["pawn.sideways = true"], 2),
        (["pawn.backward = true"], 1),
        ([f"pawn.veteran_rank = {ranks // 2 + 2}"], 4),
        (['pieces.P = "mfFcfW"'], 2),
        (['pieces.P = "fW"'], 1),
        (['pieces.P = "mfWfF"'], 1),
    ]
    endings = [
        ([], 40),
        ([f"checks.to_win = {rng.choice([2, 3, 3, 4, 5])}"], 6),
        ([f'goal.squares = "{" ".join(sorted(centre))}"'], 4),
        ([f'goal.squares = "*{ranks}"'], 3),
        ([f'goal.squares = "*{ranks}"', "checks.allowed = false"], 1),
        (['end.stalemate = "win"', 'end.bare_king = "loses"'], 3),
        (['end.stalemate = "win"'], 2),
        (['end.draw_odds = "black"'], 1),
        (["must_capture = true"], 1),
        (["drops.allowed = true"], 2),
    ]
    others = [
        ([], 30),
        ([f'pieces.K = "{rng.choice(["N", "KN", "W", "KD", "WA"])}"'], 3),
        (["self_capture = true"], 1),
        (["promotion.lost_only = true"], 2),
    ]
    mortal = ["pieces.K.royal = false"]
    captured_king, forced = [*mortal, 'extinction.pieces = "K"'], ["must_capture = true"]
    effects = [
        ([], 60),
        (["capture.explodes = true"], 5),
        (["capture.explodes = true", *captured_king], 2),
        (['capture.petrifies = "*"'], 2),
        (captured_king, 2),
        ([*mortal, 'extinction.pieces = "P"'], 2),
        ([*mortal, 'extinction.pieces = "KABP"'], 2),
        ([*mortal, 'extinction.pieces = "*"'], 1),
        ([*mortal, *forced, 'end.stalemate = "loss"'], 5),
        ([*captured_king, *forced, 'extinction.result = "wins"'], 1),
        ([*forced, 'end.checkmate = "loss"', 'end.stalemate = "loss"'], 1),
        (["pieces.A.royal = true"], 2),
        ([*captured_king, 'walls.rule = "duck"'], 3),
        ([*mortal, 'walls.rule = "trail"', 'end.stalemate = "win"'], 1),
        (["drops.allowed = true", "drops.demote = false"], 3),
        (["drops.gating = true"], 2),
    ]
    return [
        line
        for kind in (pawns, endings, others, effects)
        for line in rng.choices([k[0] for k in kind], [k[1] for k in kind])[0]
    ]


def variant(rng: random.Random) -> str:
    files, ranks = rng.choice(BOARDS)
    kinds = rng.randint(3, 4 + files // 4)
    white = first_rank(rng, files, LETTERS[:kinds])
    # Armies that differ in a piece or two show what each is worth.
    black = white
    for letter in LETTERS[kinds : kinds + rng.choices([0, 1, 2], [6, 3, 1])[0]]:
        black = black.replace(rng.choice(LETTERS[:kinds]), letter)
    gap = [str(files)] * (1 if ranks >= 8 and rng.random() < (0.5 if ranks == 10 else 0.1) else 0)
    middle = [str(files)] * (ranks - 4 - 2 * len(gap))
    start = "/".join([black.lower(), *gap, "p" * files, *middle, "P" * files, *gap, white])
    letters = sorted(set(white + black) - {"K"})
    prizes = letters if rng.random() < 0.8 else [rng.choice(letters)]
    lines = ["format = 2", f"board = {{ files = {files}, ranks = {ranks} }}", f'start = "{start}"']
    # Games of short moves, like the old forms of chess, are won by other means than games of long ones.
    is_slow = rng.random() < 0.2
    lines += [f'pieces.{letter}.moves = "{piece(rng, is_slow)}"' for letter in letters]
    lines += [
        f'promotion.pieces = "{"".join(prizes)}"',
        f"promotion.zone = {rng.choice([1, 3]) if gap else 1}",
    ]
    double_step = [2 + len(gap)] if len(middle) >= 3 and rng.random() < 0.8 else []
    lines += [f"pawn.double_step_ranks = {double_step}"]
    if files >= 8 and white[0] == white[-1] == black[0] and rng.random() < 0.7:
        lines += ["castling.king_steps = 2", f'castling.partners = "{white[0]}"']
    lines += rules(rng, files, ranks)
    if "drops.gating = true" in lines:
        held = rng.choice(letters)
        lines[2] = f'start = "{start}[{held}{held.lower()}]"'
        lines += ["drops.captured = false"]
    return "\n".join(lines) + "\n"


def main() -> None:
    symchess, folder, seed, count = sys.argv[1], Path(sys.argv[2]), sys.argv[3], int(sys.argv[4])
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(1, count + 1):
        rng, path = random.Random(f"{seed} {number}"), folder / f"random-{seed}-{number}.toml"
        while True:
            path.write_text(variant(rng))
            if (
                subprocess.run(
                    [symchess, "show", "--variant", path], capture_output=True, check=False
                ).returncode
                == 0
            ):
                break


if __name__ == "__main__":
    main()
