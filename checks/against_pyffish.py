"""Compare legal moves, FEN, SAN and results with pyffish, along random games of the variants that both have."""

import argparse
import json
import random
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pyffish

THEIR_NAMES = {
    "los-alamos": "losalamos",
    "no-castling": "nocastle",
    "pawn-back": "pawnback",
    "pawn-sideways": "pawnsideways",
}
# Fairy-Stockfish writes these pawns like pieces, and we do not.
OTHER_SAN = {"pawnback", "pawnsideways", "petrified"}
# It has other letters in SAN for some of their pieces.
OTHER_LETTERS = {"kyotoshogi", "micro", "xiangqihouse", "janggihouse", "crowdedxiangqi", "pandemonium"}
# It gives these games the move rule of chess, which their own rules lack.
WITHOUT_MOVE_RULE = {"crazyhouse", "breakthrough"}
# It writes no sign of check under explosions or with several royal pieces, which a section may have too.
UNMARKED = {"atomic", "coregal", "spartan", "shoshogi"}
MAX_PLIES = 300
# SAN costs a call for each move, so it is compared in one of this many positions.
POSITIONS_PER_SAN = 20
MOVES_PER_SAN = 80


@dataclass
class Seen:
    """What symchess says of a position."""

    moves: set[str]
    fen: str
    status: str = "ongoing"
    result: str = "*"


class Engine:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self.process = process

    def ask(self, command: str, last: str) -> list[str]:
        assert self.process.stdin and self.process.stdout
        print(command, file=self.process.stdin, flush=True)
        lines: list[str] = []
        while not (line := self.process.stdout.readline()).startswith(last):
            if not line or line.startswith("info string error"):
                sys.exit(f"symchess failed at {command!r}: {line}")
            lines.append(line.strip())
        return lines

    def variants(self) -> list[str]:
        return next(line for line in self.ask("uci", "uciok") if "UCI_Variant" in line).split(" var ")[1:]

    def look(self, played: list[str]) -> Seen:
        drawn = self.ask(f"position startpos moves {' '.join(played)}\nd\nisready", "readyok")
        moves = {line.split(":")[0] for line in self.ask("go perft 1", "Nodes searched") if ":" in line}
        over = drawn[-2].removeprefix("Game over: ").split(", ") if drawn[-2].startswith("Game over") else []
        return Seen(moves, drawn[-1], *over)


def their_start(name: str) -> str:
    """Fill in a missing en passant field, without which it takes the move number for the clock."""
    return re.sub(r"^(\S+ [wb] \S+) (\d+ \d+)$", r"\1 - \2", pyffish.start_fen(name))


def their_result(name: str, played: list[str], has_moves: bool, white_moves: bool) -> str:
    start = their_start(name)
    is_over, score = pyffish.is_optional_game_end(name, start, played)
    if not has_moves:
        is_over, score = True, pyffish.game_result(name, start, played)
    if not is_over:
        return "*"
    return "1/2-1/2" if score == 0 else "1-0" if (score > 0) == white_moves else "0-1"


def fields(fen: str) -> list[str]:
    """Split a FEN, and put its pieces in hand in one order."""
    return re.sub(r"(?<=\[)\w+", lambda hands: "".join(sorted(hands[0])), fen).split()


def is_double_extinction(name: str, fen: str) -> bool:
    """Its mover loses where both sides lose a type at once. By the inventor's ruling the mover wins."""
    lacks = [not set(army) <= set(fen.split()[0]) for army in ("KQRBNP", "kqrbnp")]
    return name == "extinction" and all(lacks)


def is_pawn_drop_mate(name: str, played: list[str], move: str) -> bool:
    """Tell a move that it lists as legal, and then scores as a loss."""
    start, after = their_start(name), [*played, move]
    is_last = "@" in move and not pyffish.legal_moves(name, start, after)
    return is_last and bool(pyffish.game_result(name, start, after) > 0)


def fault(name: str, played: list[str], seen: Seen) -> str | None:
    """Say how pyffish differs from what we have seen, if it does."""
    start = their_start(name)
    differing = seen.moves ^ set(pyffish.legal_moves(name, start, played))
    if any(move in seen.moves or not is_pawn_drop_mate(name, played, move) for move in differing):
        return f"the moves {sorted(differing)}"
    ours, theirs = fields(seen.fen), fields(pyffish.get_fen(name, start, played))
    # It also names a passed square that no pawn can take on.
    if (ours[3] == "-" and not theirs[3].isdigit()) or name in OTHER_SAN:
        theirs[3] = ours[3]
    if ours != theirs:
        return f"the FEN, {seen.fen} against {' '.join(theirs)}"
    result = their_result(name, played, bool(seen.moves), ours[1] == "w")
    # It leaves material to its client, and lets the move rule cut a count short.
    plays_on = seen.status == "insufficient-material" and result == "*"
    is_counting = ours[3].isdigit() and seen.result == "*" and int(ours[-2]) <= int(ours[3])
    is_past_move_rule = name in WITHOUT_MOVE_RULE and seen.result == "*" and int(ours[-2]) >= 100
    is_known = plays_on or is_past_move_rule or is_double_extinction(name, seen.fen)
    if result != seen.result and not is_known and not (is_counting and name == "asean"):
        return f"the result, {seen.result} ({seen.status}) against {result}"
    return None


def san_fault(binary: str, reference: str, name: str, played: list[str]) -> str | None:
    command = [binary, "show", "--json", "--variant", reference, "--moves", " ".join(played)]
    shown = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    fen = pyffish.get_fen(name, their_start(name), played)
    is_unmarked = name in UNMARKED or ":" in reference
    for move in shown["moves"][:: 1 + len(shown["moves"]) // MOVES_PER_SAN]:
        theirs = pyffish.get_san(name, fen, move["uci"], False, pyffish.NOTATION_SAN)
        if theirs not in (move["san"], move["san"].rstrip("+#") if is_unmarked else None):
            return f"the SAN, {move['san']} against {theirs}"
    return None


def lands_on_a_piece(fen: str, move: str) -> bool:
    file, rank = re.findall(r"([a-l])(\d+)", move.split(",")[0])[-1]
    row = fen.split()[0].split("[")[0].replace("~", "").replace("+", "").split("/")[-int(rank)]
    return re.sub(r"\d+", lambda gap: "." * int(gap[0]), row)[ord(file) - ord("a")] != "."


def compare(binary: str, reference: str, name: str, games: int, every: int, with_san: bool) -> str:
    """Say how many positions agreed and how the games ended, or exit at the first difference."""
    rng, positions, endings = random.Random(name), 0, Counter[str]()
    command = [binary, "uci", "--variant", reference]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        for game in range(games):
            played: list[str] = []
            while True:
                seen = Engine(process).look(played)
                is_last = seen.status != "ongoing" or len(played) == MAX_PLIES
                if is_last or len(played) % every == 0:
                    found, positions = fault(name, played, seen), positions + 1
                    if not found and positions % POSITIONS_PER_SAN == 3 and with_san:
                        found = san_fault(binary, reference, name, played)
                    if found:
                        sys.exit(f"{reference} differs in {found}, after: {' '.join(played)}")
                if is_last:
                    endings[seen.status] += 1
                    break
                # Every second game favours captures, and so reaches an ending.
                moves = rng.sample(sorted(seen.moves), min(len(seen.moves), 6 - 5 * (game % 2)))
                played.append(max(moves, key=lambda move: lands_on_a_piece(seen.fen, move)))
    return f"{positions} positions agree; " + ", ".join(f"{n} {way}" for way, n in endings.most_common())


def shared_variants(binary: str, ini: str | None) -> dict[str, str]:
    """Map our reference for each variant to pyffish's name."""
    with subprocess.Popen(
        [binary, "uci"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        built_in = Engine(process).variants()
        if ini is None:
            names = {
                name: THEIR_NAMES.get(name, name) for name in built_in if name not in THEIR_NAMES.values()
            }
            return {ours: theirs for ours, theirs in names.items() if theirs in pyffish.variants()}
        pyffish.load_variant_config(Path(ini).read_text(encoding="utf-8"))
        Engine(process).ask(f"setoption name VariantPath value {ini}\nisready", "readyok")
        return {f"{ini}:{name}": name for name in Engine(process).variants() if name not in built_in}


def exported_variants(binary: str) -> dict[str, str]:
    """Give pyffish the section of each built-in variant that has one, and map our name to the section's."""
    with subprocess.Popen(
        [binary, "uci"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        built_in = [name for name in Engine(process).variants() if name not in THEIR_NAMES.values()]
    names = {}
    for name in built_in:
        run = subprocess.run(
            [binary, "variants", "export", name], check=False, capture_output=True, text=True
        )
        if header := re.match(r"\[([^]:]+)", run.stdout):
            pyffish.load_variant_config(run.stdout)
            names[name] = header[1]
    return names


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("symchess", nargs="?", default="target/release/symchess")
    parser.add_argument("games", nargs="?", type=int, default=20, help="for each variant")
    parser.add_argument("ini", nargs="?", help="compare the sections of this variants.ini instead")
    parser.add_argument("--every", type=int, default=1, help="compare only every Nth ply, and the last")
    parser.add_argument("--exports", action="store_true", help="let pyffish play our exported sections")
    parser.add_argument("--only", default="", help="a regular expression for the variants to compare")
    args = parser.parse_args()
    variants = exported_variants(args.symchess) if args.exports else shared_variants(args.symchess, args.ini)
    variants = {ours: theirs for ours, theirs in variants.items() if re.search(args.only, ours)}
    if not variants:
        sys.exit("there is no variant to compare")
    for reference, name in variants.items():
        with_san = name not in OTHER_SAN | OTHER_LETTERS and not args.exports
        agreed = compare(args.symchess, reference, name, args.games, args.every, with_san)
        print(f"{name}: {agreed}", flush=True)


if __name__ == "__main__":
    main()
