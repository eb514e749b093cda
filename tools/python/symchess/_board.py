"""A game in progress, with the names and habits of python-chess."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from . import _native
from ._editing import EditableBoard
from ._names import KING, PAWN, QUEEN, Color, PieceType, Square, square_name
from ._native import IllegalMoveError, Move, square_file, square_rank
from ._options import Rules
from ._pieces import Outcome, Piece, Termination

if TYPE_CHECKING:
    from typing_extensions import Self


_State = tuple[_native.Variant, str, list[str], dict[str, object]]


def _blank(kind: type[Board]) -> Board:
    return kind.__new__(kind)


def _are_in_line(*squares: Square) -> bool:
    (x0, y0), (x1, y1), (x2, y2) = ((square_file(square), square_rank(square)) for square in squares)
    return (x1 - x0) * (y2 - y0) == (x2 - x0) * (y1 - y0)


class Board(EditableBoard):
    """The variant is a name or a file, with any switches."""

    def __init__(self, variant: Rules = "russian", fen: str | None = None) -> None:
        if isinstance(variant, str) and variant.count("/") >= 4 and not {".", "="} & set(variant):
            raise ValueError('the first argument is the variant; write Board("chess", fen=...)')
        self._start(variant)
        if fen is not None:
            self.set_fen(fen)

    @staticmethod
    def _of(native: _native.Board) -> Board:
        board = _blank(Board)
        board._assign(native)
        return board

    @staticmethod
    def empty(variant: Rules = "russian") -> Board:
        """Return a board without pieces, to be set up."""
        board = Board(variant)
        board.clear()
        return board

    # The moves.

    def push_san(self, san: str) -> Move:
        move = self.parse_san(san)
        self.push(move)
        return move

    def push_uci(self, uci: str) -> Move:
        move = self.parse_uci(uci)
        self.push(move)
        return move

    def peek(self) -> Move:
        """Return the last move."""
        return self.move_stack[-1]

    def uci(self, move: Move) -> str:
        """Return a move in coordinates, with castling as this variant writes it."""
        try:
            return self.parse_uci(move.uci()).uci()
        except ValueError:
            return move.uci()

    def lan(self, move: Move) -> str:
        """Return a move in long algebraic notation, such as `Ng1-f3`."""
        san = self.san(move)
        if not move or self.is_castling(move) or move.from_square == move.to_square:
            return san
        piece, check = self.piece_at(move.from_square), san[len(san.rstrip("+#")) :]
        letter = piece.symbol().upper() if piece and piece.piece_type != PAWN else ""
        way = ("x" if self.is_capture(move) else "-").join(
            map(square_name, (move.from_square, move.to_square))
        )
        # A gated piece has the place of a promotion in a move, but not in its text.
        sign = "/" if "/" in san else "="
        promotion = f"{sign}{Piece(move.promotion, True)}" if move.promotion else ""
        wall = "" if move.wall is None else f",{square_name(move.wall)}"
        return letter + way + promotion + wall + check

    def variation_san(self, variation: Iterable[Move]) -> str:
        """Return a series of moves with their numbers, such as `1. e4 e5 2. Nf3`."""
        board, words = self.copy(stack=False), list[str]()
        for move in variation:
            number = (
                f"{board.fullmove_number}. "
                if board.turn
                else ""
                if words
                else f"{board.fullmove_number}... "
            )
            words.append(number + board.san(move))
            board.push(move)
        return " ".join(words)

    def find_move(self, from_square: Square, to_square: Square, promotion: PieceType | None = None) -> Move:
        """Return the legal move between two squares. A pawn that must promote becomes a queen unless told."""
        move, queening = Move(from_square, to_square, promotion), Move(from_square, to_square, QUEEN)
        if promotion is None and not self.is_legal(move) and self.is_legal(queening):
            return queening
        if from_square == to_square and not self.is_legal(move):
            raise IllegalMoveError(f"illegal move {move}: it goes nowhere")
        return self.parse_san(self.san(move)) if self.is_legal(move) else self.parse_uci(move.uci())

    def _after(self, move: Move, question: Callable[[Self], bool]) -> bool:
        self.push(move)
        try:
            return question(self)
        finally:
            self.pop()

    def gives_check(self, move: Move) -> bool:
        return self._after(move, Board.is_check)

    def is_zeroing(self, move: Move) -> bool:
        """Return whether a move resets the move rule's clock."""
        return self._after(move, lambda board: board.halfmove_clock == 0)

    def is_kingside_castling(self, move: Move) -> bool:
        return self.is_castling(move) and square_file(move.to_square) > square_file(move.from_square)

    def is_queenside_castling(self, move: Move) -> bool:
        return self.is_castling(move) and square_file(move.to_square) < square_file(move.from_square)

    # The position.

    @property
    def chess960(self) -> bool:
        return self.variant.chess960

    @property
    def starting_fen(self) -> str:
        return self.variant.starting_fen

    def ply(self) -> int:
        """Return the plies since the game began, as the move number tells them."""
        return 2 * (self.fullmove_number - 1) + (not self.turn)

    def board_fen(self) -> str:
        return self.fen().split()[0]

    def epd(self) -> str:
        """Return the FEN without its two counters."""
        return self.fen().rsplit(" ", 2)[0]

    def piece_type_at(self, square: Square) -> PieceType | None:
        piece = self.piece_at(square)
        return piece.piece_type if piece else None

    def color_at(self, square: Square) -> Color | None:
        piece = self.piece_at(square)
        return piece.color if piece else None

    def piece_map(self) -> dict[Square, Piece]:
        return {square: piece for square in self.variant.squares if (piece := self.piece_at(square))}

    def pieces(self, piece_type: PieceType, color: Color) -> set[Square]:
        return {square for square, piece in self.piece_map().items() if piece == Piece(piece_type, color)}

    def king(self, color: Color) -> Square | None:
        return max(self.pieces(KING, color), default=None)

    def legal_drop_squares(self) -> set[Square]:
        """Return the squares where the side to move may drop some piece of its pocket."""
        return {move.to_square for move in self.legal_moves if move.drop}

    def attackers(self, color: Color, square: Square) -> set[Square]:
        """Return the pieces of a colour that attack a square, pinned or not."""
        return set(self._attackers(color, square))

    def is_attacked_by(self, color: Color, square: Square) -> bool:
        return bool(self._attackers(color, square))

    def attacks(self, square: Square) -> set[Square]:
        """Return the squares that the piece on a square attacks."""
        color = self.color_at(square)
        return {
            to for to in self.variant.squares if color is not None and square in self._attackers(color, to)
        }

    def checkers(self) -> set[Square]:
        return {square for royal in self._checked() for square in self._attackers(not self.turn, royal)}

    def is_pinned(self, color: Color, square: Square) -> bool:
        """Return whether a piece on a square is all that shields a royal piece of a colour from an attack."""
        return bool(self._pins(color, square))

    def pin(self, color: Color, square: Square) -> set[Square]:
        """Return the whole line that a pinned piece is held to, or every square if it is not pinned."""
        allowed = set(self.variant.squares)
        for royal, attacker in self._pins(color, square):
            line = {other for other in allowed if _are_in_line(royal, attacker, other)}
            # A blocked leap lies on no line.
            allowed = line if square in line else allowed & {square, attacker}
        return allowed

    def has_castling_rights(self, color: Color) -> bool:
        return self.has_kingside_castling_rights(color) or self.has_queenside_castling_rights(color)

    def has_legal_en_passant(self) -> bool:
        return self.ep_square is not None

    # The end.

    def is_checkmate(self) -> bool:
        return self.termination == "checkmate"

    def is_stalemate(self) -> bool:
        return self.termination == "stalemate"

    def is_insufficient_material(self) -> bool:
        return self.has_insufficient_material(True) and self.has_insufficient_material(False)

    def is_variant_end(self) -> bool:
        """Return whether the game has ended in a way that chess lacks."""
        return self.termination in (
            "goal",
            "checks",
            "bare-king",
            "counting",
            "extinction",
            "passes",
            "bikjang",
            "impasse",
            "row",
        )

    def is_fifty_moves(self) -> bool:
        """Return whether the variant's move rule is reached, with a move still to play."""
        return self._has_reached_move_rule() and bool(self.legal_moves)

    def is_seventyfive_moves(self) -> bool:
        return self.halfmove_clock >= 150 and bool(self.legal_moves)

    def is_fivefold_repetition(self) -> bool:
        return self.is_repetition(5)

    def _now_or_next(self, question: Callable[[Self], bool]) -> bool:
        return question(self) or any(self._after(move, question) for move in self.legal_moves)

    def can_claim_fifty_moves(self) -> bool:
        return self._now_or_next(Board.is_fifty_moves)

    def can_claim_threefold_repetition(self) -> bool:
        return self._now_or_next(Board.is_repetition)

    def can_claim_draw(self) -> bool:
        return self.can_claim_fifty_moves() or self.can_claim_threefold_repetition()

    def outcome(self, *, claim_draw: bool = False) -> Outcome | None:
        """Return how the game has ended, if it has.

        Repetition and the move rule end it without a claim. `claim_draw` also counts them a move early.
        """
        if self._is_over():
            termination, winner = Termination(self.termination), self._winner()
            # As in python-chess, a lack of material is named before any other draw.
            if winner is None and self.is_insufficient_material():
                termination = Termination.INSUFFICIENT_MATERIAL
            return Outcome(termination, winner)
        for termination in (Termination.FIFTY_MOVES, Termination.THREEFOLD_REPETITION) if claim_draw else ():
            for move in self.legal_moves:
                self.push(move)
                outcome = self.outcome()
                self.pop()
                if outcome and outcome.termination == termination:
                    return outcome
        return None

    def is_game_over(self, *, claim_draw: bool = False) -> bool:
        return self.outcome(claim_draw=True) is not None if claim_draw else self._is_over()

    def result(self, *, claim_draw: bool = False) -> str:
        outcome = self.outcome(claim_draw=claim_draw)
        return outcome.result() if outcome else "*"

    # The whole board.

    def reset(self) -> None:
        self.set_fen(self.starting_fen)

    def reset_board(self) -> None:
        self.set_board_fen(self.starting_fen.split()[0])

    def clear_stack(self) -> None:
        self._edit(self.fen(), self._fault())

    def root(self) -> Self:
        """Return the position before the first move."""
        board = self.copy()
        board._edit(self._root_fen(), self._fault())
        return board

    def copy(self, *, stack: bool | int = True) -> Self:
        """Return a copy with all the moves, with none, or with that many of the last."""
        board = type(self).__new__(type(self))
        vars(board).update(vars(self))
        board._assign(self)
        if stack is not True:
            kept = [board.pop() for _ in range(min(stack, len(self.move_stack)))]
            board.clear_stack()
            for move in reversed(kept):
                board.push(move)
        return board

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[object, tuple[type[Self]], _State]:
        state = self.variant, self._root_fen(), [move.uci() for move in self.move_stack], vars(self)
        return _blank, (type(self),), state

    def __setstate__(self, state: _State) -> None:
        variant, fen, moves, attributes = state
        self._start(variant)
        self._edit(fen)
        for move in moves:
            _native.Board.push(self, Move.from_uci(move))
        vars(self).update(attributes)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return NotImplemented
        return self.variant == other.variant and self.fen() == other.fen()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.variant.reference!r}, {self.fen()!r})"

    def __str__(self) -> str:
        variant, squares, walls = (
            self.variant,
            set(self.variant.squares),
            self.walls if self.is_valid() else (),
        )

        def cell(square: Square) -> str:
            if square in walls:
                return "*"
            return str(self.piece_at(square) or ".") if square in squares else " "

        ranks = reversed(range(variant.ranks))
        return "\n".join(
            " ".join(cell(_native.square(file, rank)) for file in range(variant.files)) for rank in ranks
        )
