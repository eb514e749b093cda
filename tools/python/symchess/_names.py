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
    A11, B11, C11, D11, E11, F11, G11, H11, I11, J11, K11, L11,
    A12, B12, C12, D12, E12, F12, G12, H12, I12, J12, K12, L12,
    A13, B13, C13, D13, E13, F13, G13, H13, I13, J13, K13, L13,
    A14, B14, C14, D14, E14, F14, G14, H14, I14, J14, K14, L14,
    A15, B15, C15, D15, E15, F15, G15, H15, I15, J15, K15, L15,
    A16, B16, C16, D16, E16, F16, G16, H16, I16, J16, K16, L16,
    M1, N1, O1, P1, M2, N2, O2, P2,
    M3, N3, O3, P3, M4, N4, O4, P4,
    M5, N5, O5, P5, M6, N6, O6, P6,
    M7, N7, O7, P7, M8, N8, O8, P8,
    M9, N9, O9, P9, M10, N10, O10, P10,
    M11, N11, O11, P11, M12, N12, O12, P12,
    M13, N13, O13, P13, M14, N14, O14, P14,
    M15, N15, O15, P15, M16, N16, O16, P16,
] = range(256)
# fmt: on


def square_name(square: Square) -> str:
    """Return a name such as `e4`."""
    return f"{chr(ord('a') + square_file(square))}{square_rank(square) + 1}"


def square_distance(a: Square, b: Square) -> int:
    """Return the steps of a king between two squares."""
    return max(abs(square_file(a) - square_file(b)), abs(square_rank(a) - square_rank(b)))


_SQUARES = {square_name(square): square for square in range(P16 + 1)}


def parse_square(name: str) -> Square:
    """Return the square with a name such as `e4`."""
    if name not in _SQUARES:
        raise ValueError(f"{name!r} is not a square")
    return _SQUARES[name]
