"""Print the Python module's rows of docs/performance.md. Needs it installed, chess, pyffish and an idle machine."""

import random
import time
from collections.abc import Callable

import chess
import pyffish

import symchess

ROUNDS, PLIES = 5, 150


def with_board(new: Callable[[], chess.Board] | Callable[[], symchess.Board], games: int) -> int:
    rng, plies = random.Random(1), 0
    for _ in range(games):
        board = new()
        for _ in range(PLIES):
            moves = list(board.legal_moves)
            if not moves:
                break
            board.push(rng.choice(moves))  # type: ignore[arg-type]
            plies += 1
    return plies


def with_pyffish(games: int) -> int:
    """Pass a FEN for each position, which is faster than a growing list of moves."""
    rng, plies = random.Random(1), 0
    for _ in range(games):
        fen = pyffish.start_fen("modern")
        for _ in range(PLIES):
            moves = pyffish.legal_moves("modern", fen, [])
            if not moves:
                break
            fen = pyffish.get_fen("modern", fen, [rng.choice(moves)])
            plies += 1
    return plies


def rate(work: Callable[[], int]) -> float:
    started = time.perf_counter()
    return work() / (time.perf_counter() - started)


def row(label: str, ours: Callable[[], int], peer: Callable[[], int]) -> None:
    rounds = sorted(((rate(ours), rate(peer)) for _ in range(ROUNDS)), key=lambda rates: rates[0] / rates[1])
    (mine, theirs), (least, *_, most) = rounds[ROUNDS // 2], [a / b for a, b in rounds]
    print(f"| {label} | {mine:,.0f} | {theirs:,.0f} | {mine / theirs:.1f} | {least:.1f} to {most:.1f} |")


def random_fens(variant: str, count: int) -> list[str]:
    rng, board, fens = random.Random(1), symchess.Board(variant), []
    for _ in range(count):
        if board.is_game_over() or board.ply() == PLIES:
            board.reset()
        board.push(rng.choice(list(board.legal_moves)))
        fens.append(board.fen())
    return fens


def main() -> None:
    print(
        "| measure | a second | peer, a second | ratio | over the rounds |\n| --- | ---: | ---: | ---: | ---: |"
    )
    row(
        "plies of random games, `modern`, against pyffish",
        lambda: with_board(lambda: symchess.Board("modern"), 1000),
        lambda: with_pyffish(3),
    )
    row(
        "plies of random games, `chess`, against python-chess",
        lambda: with_board(lambda: symchess.Board("chess"), 1000),
        lambda: with_board(chess.Board, 100),
    )
    fens = random_fens("russian", 4096) * 100
    orthodox = random_fens("chess", 4096)
    row(
        "`planes` of `russian` in one list of 409,600, against python-chess reading a FEN",
        lambda: len(symchess.planes("russian", fens)),
        lambda: len([chess.Board(fen) for fen in orthodox]),
    )


if __name__ == "__main__":
    main()
