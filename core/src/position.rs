//! One state of a game.

use std::fmt;

use crate::bitboard::Bitboard;
use crate::board::{AnyBoard, Board, Ending, General, Geometry, Past, Status, Tables, Visit};
use crate::fen::{self, FenError};
use crate::move_error::{MoveError, MoveFault};
use crate::moves::{Move, MoveKind};
use crate::piece::PieceType;
use crate::rules::Walling;
use crate::square::{Color, Square};
use crate::variant::Variant;
use crate::{with_board, with_tables};

/// A validated position of one variant.
///
/// ```
/// use symchess_core::Variant;
///
/// // A pawn on its sixth rank is a veteran, and may capture sideways.
/// let mut position = Variant::builtin("russian")?.position("8k/9/9/3Pn4/9/9/9/9/K8 w")?;
/// let capture = position.parse_move("d6e6")?;
/// assert_eq!(position.san(capture), "dxe6");
/// position.play(capture)?;
/// assert_eq!(position.fen(), "8k/9/9/4P4/9/9/9/9/K8 b - - 0 1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Position {
    variant: Variant,
    board: AnyBoard,
}

/// A piece on the board or in hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece {
    /// Its side.
    pub color: Color,
    /// Its capital letter.
    pub letter: char,
    /// Whether it is a bishop that still has its shift.
    pub can_shift: bool,
    /// Whether it is a bishop whose first move must be the shift, as in the conversion.
    pub must_shift: bool,
    /// Whether it still has a first-move leap, a part in a bishop's swap, or a gate behind it.
    pub is_unmoved: bool,
    /// Whether it is a pawn on or past the veteran rank.
    pub is_veteran: bool,
    /// Whether it goes to its captor's hand as a pawn.
    pub is_promoted: bool,
}

/// What a move does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveFacts {
    /// The piece that moves.
    pub mover: Piece,
    /// The piece that it takes, also en passant.
    pub captured: Option<Piece>,
    /// The capital letter of the piece that it becomes, also by turning back.
    pub promotion: Option<char>,
    /// Files to the right and ranks forward, as the mover's side sees them.
    pub step: (i32, i32),
    /// Whether it is castling.
    pub castling: bool,
    /// Whether it is a bishop's shift.
    pub shift: bool,
    /// Whether a bishop changes places with its neighbour.
    pub swap: bool,
    /// Whether it is a pass.
    pub pass: bool,
    /// Whether it is a leap that only an unmoved piece has.
    pub first_move: bool,
    /// Whether it captures en passant.
    pub en_passant: bool,
    /// Whether the piece comes from the hand.
    pub drop: bool,
    /// The capital letter of the piece that enters by gating, and its square.
    pub gated: Option<(char, Square)>,
}

impl Variant {
    /// The start position.
    pub fn start(&self) -> Position {
        Position::of_board(self, self.start_board().clone())
    }

    /// The position that a FEN describes. Missing fields at its end take their usual values.
    /// An SFEN is read too: in the shogi games by its four fields, and in any game after the word `sfen`.
    pub fn position(&self, fen: &str) -> Result<Position, FenError> {
        with_tables!(self.any_tables(), |t| Ok(Position::of_board(self, fen::read(t, fen)?)))
    }
}

#[doc(hidden)]
impl Position {
    /// `board` must be in the geometry of the variant's tables.
    #[inline(always)]
    pub fn of_board(variant: &Variant, board: impl Into<AnyBoard>) -> Position {
        Position { variant: variant.clone(), board: board.into() }
    }

    pub fn without_rights(&self) -> Position {
        with_board!(self, |board, t| Position::of_board(&self.variant, board.without_rights(t)))
    }

    /// `None` if no game could reach what is left.
    pub fn without_pieces(&self, squares: &[Square]) -> Option<Position> {
        let left =
            with_board!(self, |board, t| Position::of_board(&self.variant, board.without_pieces(t, squares)));
        self.variant.position(&left.fen()).ok()
    }

    #[inline(always)]
    pub fn any_board(&self) -> &AnyBoard {
        &self.board
    }

    /// # Panics
    /// If the board is large.
    #[inline(always)]
    pub fn general_board(&self) -> &Board<General> {
        match &self.board {
            AnyBoard::General(board) => board,
            AnyBoard::Large(_) => panic!("the board is large"),
        }
    }

    /// The board for the `tables` that [`Variant::run`] has chosen.
    pub fn board_for<G: Geometry>(&self, tables: &Tables<G>) -> Board<G> {
        if !G::LARGE {
            self.general_board().convert(tables)
        } else if let AnyBoard::Large(board) = &self.board {
            board.convert(tables)
        } else {
            panic!("the board is not large")
        }
    }

    /// Whether an explosion has left `color` without one of its royal types.
    pub fn is_blown_up(&self, color: Color) -> bool {
        with_board!(self, |board, t| board.is_blown_up(t, color))
    }
}

impl Position {
    /// The rules that it is played under.
    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    /// The side to move.
    pub fn turn(&self) -> Color {
        with_board!(self, |board| board.turn())
    }

    /// The move number, from 1.
    pub fn move_number(&self) -> u32 {
        with_board!(self, |board| board.ply / 2 + 1)
    }

    /// Whether the side to move is in check.
    pub fn in_check(&self) -> bool {
        with_board!(self, |board| board.in_check())
    }

    /// A hash that is equal for positions that count as repetitions of each other.
    pub fn key(&self) -> u64 {
        with_board!(self, |board| board.repetition_hash())
    }

    /// The position as a FEN of six fields, or seven where checks are counted.
    pub fn fen(&self) -> String {
        with_board!(self, |board, t| fen::write(t, board))
    }

    /// The position as shogi programs write it. That has no place for castling, en passant or any count.
    ///
    /// ```
    /// let minishogi = symchess_core::Variant::builtin("minishogi")?;
    /// assert_eq!(minishogi.start().sfen(), "rbsgk/4p/5/P4/KGSBR b - 1");
    /// assert_eq!(minishogi.position("4k/5/5/5/K4 w R2Pb 8")?.fen(), "4k/5/5/5/K4[RPPb] b - - 0 4");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn sfen(&self) -> String {
        with_board!(self, |board, t| fen::sfen::write(t, board))
    }

    /// The piece on a square.
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        with_board!(self, |board, t| {
            let (piece_type, color) = (board.type_at(square), board.color_at(square));
            (piece_type != PieceType::NONE).then(|| Piece {
                is_unmoved: board.unmoved_pieces(t, color).has(square),
                is_veteran: piece_type == PieceType::PAWN && t.pawn_zones[color.index()].veteran.has(square),
                is_promoted: board.promoted().has(square),
                ..self.piece(color, piece_type)
            })
        })
    }

    /// A piece without the marks that a square gives it.
    pub(crate) fn piece(&self, color: Color, piece_type: PieceType) -> Piece {
        let rules = self.variant.rules();
        Piece {
            color,
            letter: rules.letter(piece_type),
            can_shift: rules.can_shift(piece_type),
            must_shift: rules.must_shift(piece_type),
            is_unmoved: false,
            is_veteran: false,
            is_promoted: false,
        }
    }

    /// Each piece that `color` has in hand, as often as it is there.
    pub fn hand(&self, color: Color) -> impl Iterator<Item = Piece> {
        self.held(color).map(move |piece_type| self.piece(color, piece_type))
    }

    fn held(&self, color: Color) -> impl Iterator<Item = PieceType> {
        with_board!(self, |board| Vec::from_iter(board.held(color))).into_iter()
    }

    /// The capital letters of what a pawn of `color` could promote to now.
    pub fn promotion_choices(&self, color: Color) -> Vec<char> {
        let (rules, choices) =
            (self.variant.rules(), with_board!(self, |board, t| board.promotion_choices(t, color)));
        let open = rules.promotion.pieces.iter().filter(|&&choice| choices.has(choice));
        open.map(|&piece_type| rules.letter(piece_type)).collect()
    }

    /// Every legal move. A goal, a last check, a bared king or an extinction empties
    /// the list, but a draw by rule does not.
    pub fn legal_moves(&self) -> Vec<Move> {
        with_board!(self, |board, t| board.list_moves(t))
    }

    /// The position after a legal move, as if it placed no wall and took the duck off the board.
    /// It serves to look ahead, since no game reaches it where moves must place a wall.
    pub fn after_without_wall(&self, mv: Move) -> Option<Position> {
        let mut after = self.is_legal(mv).then(|| self.clone())?;
        after.play_legal(mv.without_wall());
        if self.variant.walling() == Walling::Duck {
            self.walls().for_each(|duck| match &mut after.board {
                AnyBoard::General(board) => board.toggle_wall(duck),
                AnyBoard::Large(board) => board.toggle_wall(duck),
            });
        }
        Some(after)
    }

    /// The length of [`Position::legal_moves`], without listing them.
    pub fn legal_move_count(&self) -> u32 {
        with_board!(self, |board, t| board.move_count(t))
    }

    /// How the game stands, as far as one position can tell: [`Game`](crate::Game) adds repetition.
    pub fn status(&self) -> Status {
        self.ending(&[]).map_or(Status::Ongoing, |ending| ending.status)
    }

    /// `visits` are the positions before this one.
    pub(crate) fn ending(&self, visits: &[Visit]) -> Option<Ending> {
        with_board!(self, |board, t| board
            .ending(t, Past { visits, searched: 0 }, |_| self.legal_move_count() == 0))
    }

    /// Whether `color` has the material to win by some series of legal moves, however badly the
    /// other side plays. If not, the other side's loss on time is a draw (FIDE 6.9).
    ///
    /// It looks at the pieces and not at blockades, and errs only toward `true`.
    ///
    /// ```
    /// use symchess_core::{Color, Variant};
    ///
    /// // A knight can mate a king that its own rook hems in, but never one beside its queen.
    /// let chess = Variant::builtin("chess")?;
    /// assert!(chess.position("kr6/8/8/8/8/8/8/KN6 w")?.can_win(Color::White));
    /// assert!(!chess.position("kq6/8/8/8/8/8/8/KN6 w")?.can_win(Color::White));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn can_win(&self, color: Color) -> bool {
        with_board!(self, |board, t| board.can_win(t, color))
    }

    /// Makes a move, unless it is not legal here.
    pub fn play(&mut self, mv: Move) -> Result<(), MoveError> {
        if !self.is_legal(mv) {
            return Err(MoveError::new(MoveFault::Illegal, &self.uci(mv), "it belongs to another position"));
        }
        self.play_legal(mv);
        Ok(())
    }

    pub(crate) fn is_legal(&self, mv: Move) -> bool {
        with_board!(self, |board, t| board.has_move(t, mv))
    }

    pub(crate) fn play_legal(&mut self, mv: Move) {
        match &mut self.board {
            AnyBoard::General(board) => board.make_move(self.variant.general_tables(), mv),
            AnyBoard::Large(board) => board.make_move(self.variant.large_tables(), mv),
        }
    }

    /// A move in coordinates, as UCI writes it: `e2e4`, `e8e9r`, `N@f3`, or with a wall `e2e4,e4d5`.
    /// A piece turns to its promoted side as in `c6c7+`, and back as in `c7c8-`.
    pub fn uci(&self, mv: Move) -> String {
        let (size, (from, to, letter)) = (self.variant.rules().size, self.coordinates(mv));
        let (mut text, is_drop) = (String::with_capacity(8), mv.is(MoveKind::Drop));
        let rules = self.variant.rules();
        let placed = mv.new_type().or(mv.dropped()).and_then(|own| rules.piece_types.get(own.index()));
        let unpromoted = placed.and_then(|piece| piece.unpromoted);
        if is_drop {
            text.extend(unpromoted.map(|_| '+'));
            text.extend(unpromoted.map(|base| rules.letter(base)).or(letter).into_iter().chain(['@']));
        } else {
            size.push_name(from, &mut text);
        }
        size.push_name(to, &mut text);
        text.extend(letter.filter(|_| !is_drop).map(|letter| match unpromoted {
            Some(_) => '+',
            None if mv.is(MoveKind::Turn) => '-',
            None => letter.to_ascii_lowercase(),
        }));
        if let Some(wall) = mv.wall() {
            text.push(',');
            size.push_name(to, &mut text);
            size.push_name(wall, &mut text);
        }
        text
    }

    fn gated(&self, mv: Move) -> Option<(char, Square)> {
        let piece = self.variant.rules().piece_types.get(mv.gated()?.0.index())?;
        Some((piece.letter, with_tables!(self.variant.any_tables(), |t| Board::gate(t, mv))?))
    }

    /// A move's squares and the capital letter of its promotion, which is what UCI writes of it. A drop
    /// has its target twice, and the letter of the piece. A gated piece is given like a promotion, and
    /// castling that gates on the rook's square goes from there to the king's. [`Move::wall`] has the rest.
    pub fn coordinates(&self, mv: Move) -> (Square, Square, Option<char>) {
        if let Some((letter, gate)) = self.gated(mv) {
            return (gate, if gate == mv.from() { mv.to() } else { mv.from() }, Some(letter));
        }
        let placed = mv.new_type().or(mv.dropped());
        let piece = placed.and_then(|piece_type| self.variant.rules().piece_types.get(piece_type.index()));
        (mv.from(), mv.to(), piece.map(|piece| piece.letter))
    }

    /// What a move of this position does, or `None` if no piece stands where it starts.
    pub fn facts(&self, mv: Move) -> Option<MoveFacts> {
        let (rules, sign) = (self.variant.rules(), self.turn().sign());
        let (size, from) = (rules.size, mv.from());
        let to =
            with_board!(self, |board, t| board.castle_of(t, mv)).map_or(mv.to(), |castle| castle.king_to);
        let mover = match mv.dropped() {
            Some(dropped) => {
                let is_source =
                    |&held: &PieceType| held == dropped || rules.piece(held).promoted == Some(dropped);
                self.held(self.turn()).find(is_source).map(|_| self.piece(self.turn(), dropped))?
            }
            None => self.piece_at(from)?,
        };
        let (en_passant, drop) = (mv.is(MoveKind::EnPassant), mv.is(MoveKind::Drop));
        let taken =
            if en_passant { with_board!(self, |board, t| board.en_passant_victim(t, to)) } else { to };
        Some(MoveFacts {
            mover,
            captured: self.piece_at(taken).filter(|_| !mv.moves_two() && from != to),
            promotion: self.coordinates(mv.base()).2.filter(|_| !drop),
            step: (sign * (size.file(to) - size.file(from)), sign * (size.rank(to) - size.rank(from))),
            castling: mv.is(MoveKind::Castling),
            shift: mv.is(MoveKind::Shift),
            swap: mv.is(MoveKind::Swap) && !mv.is_pass(),
            pass: mv.is_pass(),
            first_move: mover.is_unmoved
                && mv.base().is_plain()
                && with_board!(self, |board, t| board.first_leaps(t, from).has(to)),
            en_passant,
            drop,
            gated: self.gated(mv),
        })
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({:?}, {:?})", self.variant.name(), self.fen())
    }
}
