"""Scores, as `chess.engine` has them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import total_ordering
from typing import overload

from ._names import Color


@total_ordering
@dataclass(frozen=True)
class Score:
    """Centipawns, or the moves to a forced end. A higher score is better for its side."""

    centipawns: int
    moves_to_mate: int | None = None

    def is_mate(self) -> bool:
        return self.moves_to_mate is not None

    def mate(self) -> int | None:
        """Return the moves to a forced win, or less than zero to a forced loss."""
        return self.moves_to_mate

    @overload
    def score(self, *, mate_score: int) -> int: ...
    @overload
    def score(self, *, mate_score: None = None) -> int | None: ...
    def score(self, *, mate_score: int | None = None) -> int | None:
        """Return the centipawns. A mate in n is None, or else `mate_score` less n."""
        if self.moves_to_mate is None:
            return self.centipawns
        if mate_score is None:
            return None
        return (mate_score if self.centipawns > 0 else -mate_score) - self.moves_to_mate

    def __neg__(self) -> Score:
        return Score(-self.centipawns, self.moves_to_mate and -self.moves_to_mate)

    def __lt__(self, other: Score) -> bool:
        return self.centipawns < other.centipawns

    def __str__(self) -> str:
        if self.moves_to_mate is None:
            return f"{self.centipawns:+}" if self.centipawns else "0"
        return f"#{'+' if self.centipawns > 0 else '-'}{abs(self.moves_to_mate)}"


@dataclass(frozen=True)
class PovScore:
    """A score, and the side that it is for."""

    relative: Score
    turn: Color

    def pov(self, color: Color) -> Score:
        return self.relative if color == self.turn else -self.relative

    def white(self) -> Score:
        return self.pov(True)

    def black(self) -> Score:
        return self.pov(False)

    def is_mate(self) -> bool:
        return self.relative.is_mate()

    def __repr__(self) -> str:
        return f"PovScore({self.relative}, {'WHITE' if self.turn else 'BLACK'})"
