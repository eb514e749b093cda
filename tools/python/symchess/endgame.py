"""Exact endgame tables, which ignore the move rule and castling."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, NamedTuple

from . import _native
from ._board import Board
from ._options import File, Rules, Work
from ._progress import run
from ._results import Table, read_table

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Answer(NamedTuple):
    """The result for the side to move, that side's moves to the end, and a best move."""

    result: Literal["win", "draw", "loss"]
    moves: int
    best_move: _native.Move | None


def build(
    materials: str | Iterable[str] = (),
    *,
    tables: File,
    variant: Rules = "russian",
    men: int | None = None,
    **options: Unpack[Work],
) -> Table:
    """Build tables, and first those that they lead to. Return the list of all that the folder holds."""
    page = run(_native.build_tables, options, materials=materials, men=men, variant=variant, tables=tables)
    return read_table(page.with_suffix(".csv"))


def probe(board: Board, *, tables: File) -> Answer:
    return Answer(*run(_native.probe_tables, {}, fen=board.fen(), variant=board.variant, tables=tables)[0])


def probe_epd(file: File, *, tables: File, variant: Rules = "russian") -> list[Answer]:
    """Answer for each line of an EPD file."""
    return [
        Answer(*found) for found in run(_native.probe_tables, {}, epd=file, variant=variant, tables=tables)
    ]


def verify(
    materials: str | Iterable[str] = (), *, tables: File, variant: Rules = "russian", **options: Unpack[Work]
) -> dict[str, int]:
    """Check every entry against its successors, and return how many each table has. A wrong one raises."""
    return dict(run(_native.verify_tables, options, materials=materials, variant=variant, tables=tables))
