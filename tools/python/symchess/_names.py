"""Colours, piece types and squares, with the numbers that python-chess gives them."""

from ._native import square_file, square_rank

Color = bool
PieceType = int
Square = int

WHITE, BLACK = COLORS = (True, False)
PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = PIECE_TYPES = range(1, 7)

# fmt: off
[
    A1, B1, C1, D1, E1, F1, G1, H1,
    A2, B2, C2, D2, E2, F2, G2, H2,
    A3, B3, C3, D3, E3, F3, G3, H3,
    A4, B4, C4, D4, E4, F4, G4, H4,
    A5, B5, C5, D5, E5, F5, G5, H5,
    A6, B6, C6, D6, E6, F6, G6, H6,
    A7, B7, C7, D7, E7, F7, G7, H7,
    A8, B8, C8, D8, E8, F8, G8, H8,
    I1, J1, K1, L1, I2, J2, K2, L2,
    I3, J3, K3, L3, I4, J4, K4, L4,
    I5, J5, K5, L5, I6, J6, K6, L6,
    I7, J7, K7, L7, I8, J8, K8, L8,
    A9, B9, C9, D9, E9, F9, G9, H9, I9, J9, K9, L9,
    A10, B10, C10, D10, E10, F10, G10, H10, I10, J10, K10, L10,
] = range(120)
# fmt: on


def square_name(square: Square) -> str:
    """Return a name such as `e4`."""
    return f"{chr(ord('a') + square_file(square))}{square_rank(square) + 1}"


def square_distance(a: Square, b: Square) -> int:
    """Return the steps of a king between two squares."""
    return max(abs(square_file(a) - square_file(b)), abs(square_rank(a) - square_rank(b)))


_SQUARES = {square_name(square): square for square in range(L10 + 1)}


def parse_square(name: str) -> Square:
    """Return the square with a name such as `e4`."""
    if name not in _SQUARES:
        raise ValueError(f"{name!r} is not a square")
    return _SQUARES[name]
