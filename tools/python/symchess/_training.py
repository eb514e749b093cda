"""Positions and moves as NumPy arrays, for training models."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._board import Board
from ._native import Variant
from ._options import Files, Rules
from ._progress import plain

Positions = Iterable[str | Board]
T = TypeVar("T", bound=np.generic)
_CHUNK, _LARGEST_BATCH = 512, 1 << 16
# In centipawns. A run stores a mate in n plies as 32000 - n.
_MAX_SCORE, _MATE, _MIN_MATE = 3000, 32_000, 31_000


def _variant(variant: Rules) -> Variant:
    return variant if isinstance(variant, Variant) else Variant(variant)


def _fens(variant: Variant, positions: Positions) -> list[str]:
    if isinstance(positions, str | Board):
        raise TypeError("give a list of positions, even for one")

    def fen(board: Board) -> str:
        if board.variant != variant:
            raise ValueError(f"a board is of {board.variant.name}, not {variant.name}")
        return board.fen()

    return [fen(position) if isinstance(position, Board) else position for position in positions]


def _planes(variant: Variant, data: bytearray) -> NDArray[np.uint8]:
    return np.frombuffer(data, np.uint8).reshape(-1, len(variant.planes), variant.ranks, variant.files)


def _masks(variant: Variant, data: bytearray) -> NDArray[np.bool_]:
    return np.frombuffer(data, np.bool_).reshape(-1, variant.move_count)


def _in_chunks(
    variant: Variant,
    positions: Positions,
    write: Callable[[Variant, list[str], int], bytearray],
    view: Callable[[Variant, bytearray], NDArray[T]],
) -> NDArray[T]:
    """Fill an array of NumPy's own, whose large pages are much faster to touch, and let Ctrl-C in between."""
    fens, none = _fens(variant, positions), view(variant, bytearray())
    rows = np.empty((len(fens), *none.shape[1:]), none.dtype)
    for first in range(0, len(fens), _CHUNK):
        rows[first : first + _CHUNK] = view(variant, write(variant, fens[first : first + _CHUNK], first))
    return rows


def planes(variant: Rules, fens: Positions) -> NDArray[np.uint8]:
    """Return the whole state of FENs or boards, by position, plane, rank and file. `Variant.planes` names them."""
    variant = _variant(variant)
    return _in_chunks(variant, fens, _native.planes, _planes)


def legal_masks(variant: Rules, fens: Positions) -> NDArray[np.bool_]:
    """Return which moves of the variant's index are legal, by position and move."""
    variant = _variant(variant)
    return _in_chunks(variant, fens, _native.masks, _masks)


@dataclass(frozen=True, eq=False)
class Batch:
    """Positions of finished games. Moves are numbers of the index, and scores and results are White's.

    A score is at most 3,000 centipawns either way. `mate` has the moves to a forced win, or 0.
    """

    variant: Variant
    fen: list[str]
    planes: NDArray[np.uint8]
    legal: NDArray[np.bool_]
    move: NDArray[np.int64]
    score: NDArray[np.float32]
    result: NDArray[np.float32]
    policy_moves: NDArray[np.int64]
    policy_scores: NDArray[np.float32]
    mate: NDArray[np.int16]
    policy_mates: NDArray[np.int16]

    def __len__(self) -> int:
        return len(self.fen)

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} positions of {self.variant.name}>"


def _bounded(stored: list[float]) -> NDArray[np.float32]:
    return np.array(stored, np.float32).clip(-_MAX_SCORE, _MAX_SCORE)


def _mates(stored: list[float]) -> NDArray[np.int16]:
    scores = np.nan_to_num(np.array(stored, np.float32))
    moves = np.sign(scores) * np.maximum(1, (_MATE - np.abs(scores) + 1) // 2)
    return np.where(np.abs(scores) >= _MIN_MATE, moves, 0).astype(np.int16)


def batches(
    folders: Files,
    batch_size: int = 1024,
    *,
    split: Literal["train", "validation"] | None = None,
    seed: int | None = None,
    buffer: int | None = None,
    only: str | None = None,
) -> Iterator[Batch]:
    """Yield every position of run folders once, drawn at random from a buffer that the games stream through."""
    if not 1 <= batch_size <= _LARGEST_BATCH:
        raise ValueError(f"batch_size must be from 1 to {_LARGEST_BATCH}")
    samples = _native.Samples(
        {"folders": plain(folders), "split": split, "seed": seed, "buffer": buffer, "only": only}
    )

    def take() -> Batch | None:
        boards, legal, (fens, moves, scores, results, best, best_scores) = samples.take(batch_size)
        variant, shape = samples.variant, (len(fens), samples.policy_moves)
        batch = Batch(
            variant,
            fens,
            _planes(variant, boards),
            _masks(variant, legal),
            np.array(moves, np.int64),
            _bounded(scores),
            np.array(results, np.float32),
            np.array(best, np.int64).reshape(shape),
            _bounded(best_scores).reshape(shape),
            _mates(scores),
            _mates(best_scores).reshape(shape),
        )
        return batch if fens else None

    return iter(take, None)
