//! One state of a game.

use std::fmt;

use crate::board::{AnySize, Bits, Board, Ending, Kind, Past, Tables, Tag, Wanted};
use crate::{Color, Move, MoveError, Square, Status, Variant, fen, notation};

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
    board: Board<AnySize>,
}

/// A man on the board.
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
    /// Whether it still has a first-move leap, or a part in a bishop's swap.
    pub is_unmoved: bool,
    /// Whether it is a pawn on or past the veteran rank.
    pub is_veteran: bool,
}

/// What a move does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveFacts {
    /// The man that moves.
    pub mover: Piece,
    /// The man that it takes, also en passant.
    pub captured: Option<Piece>,
    /// The capital letter of the piece that a pawn becomes.
    pub promotion: Option<char>,
    /// Files to the right and ranks forward, as the mover's side sees them.
    pub step: (i32, i32),
    /// Whether it is castling.
    pub castling: bool,
    /// Whether it is a bishop's shift.
    pub shift: bool,
    /// Whether a bishop changes places with its neighbour.
    pub swap: bool,
    /// Whether it is a leap that only an unmoved piece has.
    pub first_move: bool,
    /// Whether it captures en passant.
    pub en_passant: bool,
}

impl Position {
    pub(crate) fn new(variant: Variant, board: Board<AnySize>) -> Position {
        Position { variant, board }
    }

    pub(crate) fn tables(&self) -> &Tables<AnySize> {
        self.variant.tables()
    }

    #[doc(hidden)]
    pub fn board(&self) -> &Board<AnySize> {
        &self.board
    }

    /// The rules that it is played under.
    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    /// The side to move.
    pub fn turn(&self) -> Color {
        self.board.turn()
    }

    /// The move number, from 1.
    pub fn move_number(&self) -> u32 {
        self.board.ply / 2 + 1
    }

    /// Whether the side to move is in check.
    pub fn in_check(&self) -> bool {
        self.board.in_check()
    }

    /// A hash that is equal for positions that count as repetitions of each other.
    pub fn key(&self) -> u64 {
        self.board.hash()
    }

    /// The position as a FEN of six fields, or seven where checks are counted.
    pub fn fen(&self) -> String {
        fen::write(self.tables(), &self.board)
    }

    /// The man on a square.
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        let (kind, color, t) = (self.board.kind_at(square), self.board.color_at(square), self.tables());
        (kind != Kind::NONE).then(|| Piece {
            color,
            letter: t.rules.letter(kind),
            can_shift: t.rules.can_shift(kind),
            must_shift: t.rules.must_shift(kind),
            is_unmoved: self.board.unmoved_men(t, color).has(square),
            is_veteran: kind == Kind::PAWN && t.pawn_zones[color.index()].veteran.has(square),
        })
    }

    /// The capital letters of what a pawn of `color` could promote to now.
    pub fn promotion_choices(&self, color: Color) -> Vec<char> {
        let (rules, choices) = (self.variant.rules(), self.board.promotion_choices(self.tables(), color));
        let open = rules.promotion.pieces.iter().filter(|kind| choices >> kind.0 & 1 == 1);
        open.map(|&kind| rules.letter(kind)).collect()
    }

    /// Every legal move. A goal, a last check or a bared king empties the list, but a draw by rule does not.
    pub fn legal_moves(&self) -> Vec<Move> {
        self.moves_from(u128::FULL)
    }

    pub(crate) fn moves_from(&self, origins: u128) -> Vec<Move> {
        let mut moves = Vec::with_capacity(64);
        self.board.generate(self.tables(), Wanted::All, origins, &mut moves);
        moves
    }

    /// The length of [`Position::legal_moves`], without listing them.
    pub fn legal_move_count(&self) -> u32 {
        self.board.count_moves(self.tables())
    }

    /// How the game stands, as far as one position can tell: [`Game`](crate::Game) adds repetition.
    pub fn status(&self) -> Status {
        self.ending(&[]).map_or(Status::Ongoing, |ending| ending.status)
    }

    /// `keys` are those of the positions before this one.
    pub(crate) fn ending(&self, keys: &[u64]) -> Option<Ending> {
        self.board.ending(self.tables(), Past { keys, searched: 0 }, |_| self.legal_move_count() == 0)
    }

    /// Whether `color` has the material to win by some series of legal moves, however badly the
    /// other side plays. If not, the other side's loss on time is a draw (FIDE 6.9).
    ///
    /// It looks at the men and not at blockades, and errs only toward `true`.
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
        self.board.can_win(self.tables(), color)
    }

    /// Makes a move, unless it is not legal here.
    pub fn play(&mut self, mv: Move) -> Result<(), MoveError> {
        if !self.board.is_legal(self.variant.tables(), mv) {
            return Err(MoveError::foreign(self, mv));
        }
        self.play_legal(mv);
        Ok(())
    }

    pub(crate) fn play_legal(&mut self, mv: Move) {
        self.board.play(self.variant.tables(), mv);
    }

    /// The legal move that `text` names, in SAN or in coordinates. The error says why there is none.
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        notation::read(self, text)
    }

    /// A move in coordinates, as UCI writes it: `e2e4`, `e8e9r`.
    pub fn uci(&self, mv: Move) -> String {
        notation::coordinates(self.variant.rules(), mv)
    }

    /// A move's squares and the capital letter of its promotion, which is what UCI writes of it.
    pub fn coordinates(&self, mv: Move) -> (Square, Square, Option<char>) {
        let promotion = mv.promotion().and_then(|kind| self.variant.rules().kinds.get(kind.index()));
        (mv.from(), mv.to(), promotion.map(|kind| kind.letter))
    }

    /// A move in SAN. One that is not legal here is written in coordinates.
    pub fn san(&self, mv: Move) -> String {
        notation::san(self, mv)
    }

    /// What a move of this position does, or `None` if no man stands where it starts.
    pub fn facts(&self, mv: Move) -> Option<MoveFacts> {
        let (rules, sign) = (self.variant.rules(), self.turn().sign());
        let (size, from, t) = (rules.size, mv.from(), self.tables());
        let castle = rules.castles[2 * self.turn().index() + usize::from(mv.to() < from)];
        let to = castle.filter(|_| mv.is(Tag::CASTLING)).map_or(mv.to(), |castle| castle.king_to);
        let (mover, en_passant) = (self.piece_at(from)?, mv.has(Tag::EN_PASSANT));
        let taken = if en_passant { self.board.passer(t, to) } else { to };
        Some(MoveFacts {
            mover,
            captured: self.piece_at(taken).filter(|_| !mv.moves_two()),
            promotion: self.coordinates(mv).2,
            step: (sign * (size.file(to) - size.file(from)), sign * (size.rank(to) - size.rank(from))),
            castling: mv.is(Tag::CASTLING),
            shift: mv.is(Tag::SHIFT),
            swap: mv.is(Tag::SWAP),
            first_move: mover.is_unmoved && mv.is_plain() && self.board.first_leaps(t, from).has(to),
            en_passant,
        })
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({:?}, {:?})", self.variant.name(), self.fen())
    }
}
