"""Checks docs/network.md from outside: a network made by its words alone evaluates as it says.

Usage: python checks/network_format.py SYMCHESS
"""

import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import chess
import numpy as np
import tomllib
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save_file

NETWORKS = Path(__file__).resolve().parent.parent / "data/networks"
UNITS = 64
HEADER = """format = 2
variant = "chess"
board = [8, 8]
pieces = { B = "B", N = "N", Q = "Q", R = "R" }
"""

Tensors = dict[str, NDArray[np.int16]]


def random_network(has_terms: bool) -> Tensors:
    rng = np.random.default_rng(1)

    def draw(reach: int, *shape: int) -> NDArray[np.int16]:
        return rng.integers(-reach, reach, (*shape, UNITS), dtype=np.int16)

    tensors = {f"men.{letter}": draw(200, 2, 64) for letter in "PKBNQR"}
    # With all buckets alike, the phase does not matter.
    tensors["output.weight"] = np.stack([draw(1000, 2)] * (2 if has_terms else 5))
    tensors["hidden.bias"] = draw(500)
    tensors["castling"] = draw(100, 2, 2, 2)
    if has_terms:
        tensors["terms.P_material"] = draw(50, 1, 2)
    tensors["linear.N_material"] = np.array([[300, 300]], dtype=np.int16)
    tensors["direct.P_material"] = np.array([[90, 90]], dtype=np.int16)
    return tensors


def evaluate(tensors: Tensors, mirror: bool, board: chess.Board) -> int:
    """For the side to move."""
    output, us = 0, board.turn
    for view, side in enumerate((us, not us)):
        mirrored = chess.square_file(board.king(side) or 0) >= 4 if mirror else side == chess.BLACK
        hidden = tensors["hidden.bias"].astype(np.int64)
        for square, piece in board.piece_map().items():
            file, rank = chess.square_file(square), chess.square_rank(square)
            number = 8 * (rank if side == chess.WHITE else 7 - rank) + (7 - file if mirrored else file)
            hidden += tensors[f"men.{piece.symbol().upper()}"][int(piece.color != side), number]
            if piece.piece_type == chess.PAWN and "terms.P_material" in tensors:
                hidden += tensors["terms.P_material"][0, int(piece.color != side)]
        for color in chess.COLORS:
            rights = (board.has_kingside_castling_rights(color), board.has_queenside_castling_rights(color))
            hidden += (
                np.array(rights, dtype=np.int64) @ tensors["castling"][int(color != side), int(mirrored)]
            )
        output += int(np.clip(hidden, 0, 1024) ** 2 // 1024 @ tensors["output.weight"][0, view])

    def lead(piece: chess.PieceType) -> int:
        return len(board.pieces(piece, us)) - len(board.pieces(piece, not us))

    return int(output / 16384) + 300 * lead(chess.KNIGHT) + 90 * lead(chess.PAWN)


def positions() -> Iterator[chess.Board]:
    rng = random.Random(1)
    for _ in range(5):
        board = chess.Board()
        # Endings are scaled apart from the network.
        while (
            not board.is_game_over() and min(len(board.pieces(chess.PAWN, side)) for side in chess.COLORS) > 4
        ):
            yield board.copy(stack=False)
            board.push(rng.choice(list(board.legal_moves)))


def check_arithmetic(binary: str, mirror: bool, has_terms: bool) -> None:
    tensors, boards = random_network(has_terms), list(positions())
    commands = "".join(f"position fen {board.fen()}\ngo nodes 0\n" for board in boards)
    with tempfile.TemporaryDirectory() as folder:
        file = f"{folder}/made.safetensors"
        save_file(tensors, file, {"symchess": f"{HEADER}mirror = {str(mirror).lower()}\n"})
        said = subprocess.check_output([binary, "uci", "--weights", file], input=commands, text=True)
    for board, found in zip(boards, re.findall(r"score cp (-?\d+)", said), strict=True):
        if int(found) != (expected := evaluate(tensors, mirror, board)):
            sys.exit(f"{board.fen()}: the engine gives {found}, not {expected}")


def check_shipped() -> None:
    files = sorted(NETWORKS.glob("*.safetensors"))
    for path in files:
        with safe_open(path, "numpy") as file:
            if "symchess general" in file.metadata():
                continue
            header = tomllib.loads(file.metadata()["symchess"])
            squares = header["board"][0] * header["board"][1]
            if file.get_tensor("men.K").shape[:2] != (2, squares) or not path.name.startswith(
                header["variant"]
            ):
                sys.exit(f"{path} is not as its header says")
    if not files or sum(path.stat().st_size for path in files) >= 10_000_000:
        sys.exit("the shipped networks are missing, or take 10 MB or more")


def main() -> None:
    for mirror, has_terms in ((True, True), (False, True), (True, False)):
        check_arithmetic(sys.argv[1], mirror, has_terms)
    check_shipped()
    print("networks are as documented")


if __name__ == "__main__":
    main()
