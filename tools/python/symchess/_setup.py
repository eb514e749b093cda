"""A FEN taken apart, so that it can be edited through states that the rules do not allow."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import groupby

from ._names import BISHOP, Square, square_name
from ._native import Variant, piece_type_of, square
from ._pieces import Piece

_CELL = r"[1-9]\d?|\*|\+?[A-Za-z][~!]*"


@dataclass
class Setup:
    variant: Variant
    # The text of each piece, hole and wall.
    cells: dict[Square, str]
    hands: str | None
    turn: str
    castling: str
    en_passant: str
    checks: list[str]
    clock: int
    number: int

    @classmethod
    def of(cls, variant: Variant, fen: str) -> Setup:
        """`fen` is as a board writes it."""
        placement, turn, castling, en_passant, *checks, clock, number = fen.split()
        setup = cls(variant, {}, None, turn, castling, en_passant, checks, int(clock), int(number))
        setup.place(placement)
        return setup

    def place(self, placement: str) -> None:
        """Take the pieces from the first field of a FEN. The hands stay unless it has them."""
        parts = re.fullmatch(r"([^\[]*)(?:\[([A-Za-z]*)-?\])?", placement.strip())
        rows, cells = parts[1].split("/") if parts else [], dict[Square, str]()
        if not parts or len(rows) != self.variant.ranks:
            raise ValueError(f"{placement[:200]!r} does not have {self.variant.ranks} ranks")
        for rank, row in enumerate(reversed(rows)):
            words = re.findall(_CELL, row[:200])
            texts = [text for word in words for text in ([""] * int(word) if word.isdigit() else [word])]
            if "".join(words) != row or len(texts) != self.variant.files:
                raise ValueError(f"rank {rank + 1} is {row[:200]!r}, not {self.variant.files} squares")
            cells |= {square(file, rank): text for file, text in enumerate(texts) if text}
        self.cells, self.hands = cells, self.hands if parts[2] is None else parts[2]

    def fen(self) -> str:
        def row(rank: int) -> str:
            texts = (self.cells.get(square(file, rank), "") for file in range(self.variant.files))
            return "".join(
                "".join(run) if full else str(len(list(run))) for full, run in groupby(texts, bool)
            )

        placement = "/".join(map(row, reversed(range(self.variant.ranks))))
        placement += "" if self.hands is None else f"[{self.hands}]"
        fields = (
            placement,
            self.turn,
            self.castling or "-",
            self.en_passant,
            *self.checks,
            self.clock,
            self.number,
        )
        return " ".join(map(str, fields))

    def forget_en_passant(self) -> None:
        # A running count has its limit in that field.
        self.en_passant = self.en_passant if self.en_passant.isdigit() else "-"

    def clear_board(self) -> None:
        playable = set(self.variant.squares)
        self.cells = {at: text for at, text in self.cells.items() if at not in playable}

    def _has_shift(self) -> bool:
        return "B~" in self.variant.planes

    def piece_at(self, at: Square) -> Piece | None:
        text = self.cells.get(at, "*")
        if text == "*":
            return None
        if text[0] == "+":
            letter = self.variant.promoted_sides.get(text[1].upper(), text[1])
            text = letter.upper() if text[1].isupper() else letter.lower()
        piece_type = piece_type_of(text[0])
        can_shift = piece_type == BISHOP and text[1:2] != "~" and self._has_shift()
        return Piece(piece_type, text[0].isupper(), can_shift, "!" in text)

    def put(self, at: Square, piece: Piece | None, *, promoted: bool = False) -> None:
        if at not in self.variant.squares:
            raise ValueError(f"{square_name(at)} is not a square of this board")
        if piece is None:
            self.cells.pop(at, None)
            return
        if piece.symbol().upper() not in {"K", *self.variant.pieces}:
            raise ValueError(f"{piece.symbol()} is not a piece of {self.variant.name}")
        is_spent = piece.piece_type == BISHOP and not piece.can_shift and self._has_shift()
        mark = "!" if piece.must_shift else "~" if is_spent else ""
        self.cells[at] = piece.symbol() + mark + "~" * (promoted and self.hands is not None)
