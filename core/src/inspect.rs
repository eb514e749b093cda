//! Questions about a variant's board and rules, and about the pieces of a position.
//! They serve programs that draw or count, and take no part in play.

use crate::betza::Movement;
use crate::board::{BareKing, Bitboard, Counting, Parts, Passing, PieceType, Walling};
use crate::{
    Color, Gait, GameResult, PawnRules, Piece, PieceInfo, Position, Square, Status, Variant, with_board,
};

/// One direction in which a piece goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Direction {
    /// Files to the right and ranks forward, as the piece's side sees them.
    pub step: (i32, i32),
    /// How often it may repeat the step to an empty square: 1 for a leap, and 0 if it only captures.
    pub move_range: u8,
    /// The same for a capture.
    pub capture_range: u8,
    /// What the pieces in its way do to it.
    pub gait: Gait,
}

pub(crate) fn directions(movement: &Movement) -> Vec<Direction> {
    let direction = |(gait, step, [move_range, capture_range]): (_, _, [u8; 2])| Direction {
        step,
        move_range,
        capture_range,
        gait,
    };
    movement.ways().into_iter().map(direction).collect()
}

impl PieceInfo<'_> {
    /// Where it goes on an empty board. An unlimited range is as long as the widest board.
    ///
    /// ```
    /// let variant = symchess_core::Variant::builtin("chess+pieces.Q=fmR3")?;
    /// let queen = variant.pieces().find(|piece| piece.letter == 'Q').unwrap();
    /// let [only] = queen.directions()[..] else { panic!() };
    /// assert_eq!((only.step, only.move_range, only.capture_range), ((0, 1), 3, 0));
    /// # Ok::<(), symchess_core::VariantError>(())
    /// ```
    pub fn directions(&self) -> Vec<Direction> {
        directions(self.movement)
    }

    /// The steps that it may also make to an empty square, until it has moved.
    pub fn first_leaps(&self) -> Vec<(i32, i32)> {
        self.first_move.quiet.keys().copied().collect()
    }

    /// Whether it stays where it is when it captures.
    pub fn shoots(&self) -> bool {
        self.movement.shoots
    }

    /// Whether it has exactly the moves that `betza` describes, however its own are spelt.
    ///
    /// ```
    /// let variant = symchess_core::Variant::builtin("chess+pieces.Q=RB")?;
    /// assert!(variant.pieces().any(|piece| piece.letter == 'Q' && piece.moves_as("Q")));
    /// # Ok::<(), symchess_core::VariantError>(())
    /// ```
    pub fn moves_as(&self, betza: &str) -> bool {
        Movement::parse(betza).is_ok_and(|movement| movement == *self.movement)
    }

    /// Whether it has the letter and the moves of a piece of chess.
    pub fn is_orthodox(&self) -> bool {
        "KQRBN".contains(self.letter) && self.moves_as(&self.letter.to_string())
    }

    /// Whether it moves exactly as a bishop does, whatever its letter.
    pub fn moves_as_bishop(&self) -> bool {
        self.movement.parts() == Some(Parts::BISHOP)
    }
}

/// The board.
///
/// ```
/// use symchess_core::{Color, Variant};
///
/// let russian = Variant::builtin("russian")?;
/// let c2 = russian.parse_square("c2").unwrap();
/// assert_eq!((russian.file_of(c2), russian.rank_of(c2)), (2, 1));
/// assert_eq!(russian.relative_rank(Color::Black, c2), 7);
/// assert_eq!(russian.squares().filter(|&square| russian.is_dark(square)).count(), 41);
/// # Ok::<(), symchess_core::VariantError>(())
/// ```
impl Variant {
    /// Every square, holes too, from a1 along each rank.
    pub fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        self.rules().size.squares()
    }

    /// The square with a name such as `e4`.
    pub fn parse_square(&self, name: &str) -> Option<Square> {
        self.rules().size.parse(name)
    }

    /// A square's file, from 0.
    pub fn file_of(&self, square: Square) -> u8 {
        self.rules().size.file(square) as u8
    }

    /// A square's rank, from 0.
    pub fn rank_of(&self, square: Square) -> u8 {
        self.rules().size.rank(square) as u8
    }

    /// A square's rank, from 0 for the back rank of `color`.
    pub fn relative_rank(&self, color: Color, square: Square) -> u8 {
        self.rules().size.own_rank(color, square) as u8
    }

    /// Whether a square is cut out of the board.
    pub fn is_hole(&self, square: Square) -> bool {
        self.rules().holes.has(square)
    }

    /// Whether `color` wins by bringing a piece to `square`.
    pub fn is_goal(&self, color: Color, square: Square) -> bool {
        self.rules().end.goals[color.index()].squares.has(square)
    }

    /// Whether a square has the colour of a1.
    pub fn is_dark(&self, square: Square) -> bool {
        self.rules().size.is_dark(square)
    }
}

/// The special rules.
///
/// ```
/// let russian = symchess_core::Variant::builtin("russian")?;
/// assert_eq!(russian.pawn_rules().veteran_rank, 6);
/// assert_eq!(russian.promotion_pieces(), ['B', 'N', 'R']);
/// assert!(russian.has_castling() && russian.has_shift() && !russian.has_self_capture());
/// assert!(russian.promotion_needs_vacancy() && russian.pawns_may_wait());
/// # Ok::<(), symchess_core::VariantError>(())
/// ```
impl Variant {
    /// How its pawns move.
    pub fn pawn_rules(&self) -> &PawnRules {
        &self.rules().pawn
    }

    /// Where a pawn with moves of its own goes, with a range of 2 for a double step. `None` for the
    /// pawn that [`Variant::pawn_rules`] describes.
    pub fn pawn_directions(&self) -> Option<Vec<Direction>> {
        let rules = self.rules();
        let double = |&step| Direction { step, move_range: 2, capture_range: 0, gait: Gait::Direct };
        let steps = directions(&rules.piece(PieceType::PAWN).movement).into_iter();
        rules.has_other_pawns.then(|| steps.chain(rules.pawn.double_steps.iter().map(double)).collect())
    }

    /// The capital letters of what a pawn may ever become, in the order that the variant gives.
    pub fn promotion_pieces(&self) -> Vec<char> {
        self.rules().promotion.pieces.iter().map(|&piece_type| self.rules().letter(piece_type)).collect()
    }

    /// Whether a pawn promotes only to a piece that its side has lost.
    pub fn promotion_needs_vacancy(&self) -> bool {
        self.rules().promotion.lost_only
    }

    /// Whether a pawn may enter the last rank and stay a pawn, by choice or for want of a vacancy.
    pub fn pawns_may_wait(&self) -> bool {
        let promotion = &self.rules().promotion;
        !promotion.blocked && (promotion.lost_only || promotion.optional)
    }

    /// Whether a king can castle on either wing.
    pub fn has_castling(&self) -> bool {
        self.rules().castles.iter().any(Option::is_some)
    }

    /// Whether piece B has the shift.
    pub fn has_shift(&self) -> bool {
        self.rules().shift.is_some()
    }

    /// Whether castling is that of Chess960, which UCI must be told of.
    pub fn is_chess960(&self) -> bool {
        self.rules().chess960
    }

    /// Whether piece B has the swap.
    pub fn has_swap(&self) -> bool {
        self.rules().unmoved.swap
    }

    /// Whether a side can have pieces in hand, which it drops or gates.
    pub fn has_drops(&self) -> bool {
        self.rules().drops.is_some()
    }

    /// Whether a piece in hand may enter where one of the first rank leaves for the first time.
    pub fn has_gating(&self) -> bool {
        self.rules().has_gating()
    }

    /// Whether a capture blows up the pieces around it.
    pub fn has_explosions(&self) -> bool {
        self.rules().captures.explodes
    }

    /// Where the wall goes that each move ends with.
    pub fn walling(&self) -> Walling {
        self.rules().walls.rule
    }

    /// Whether each side has one royal K on the board for as long as the game lasts.
    pub fn has_king(&self) -> bool {
        self.rules().has_royal_kings()
    }

    /// Whether a side may ever pass, as it must between two moves of the other's turn.
    pub fn has_passes(&self) -> bool {
        self.rules().passing != Passing::Never || self.has_long_turns()
    }

    /// Whether any turn has several moves.
    pub fn has_long_turns(&self) -> bool {
        self.rules().turns.are_long()
    }

    /// Whether a side that can capture must.
    pub fn has_compulsory_capture(&self) -> bool {
        self.rules().must_capture
    }

    /// Whether a game can end so. Every variant counts as having the endings of chess.
    pub fn has_ending(&self, status: Status) -> bool {
        let end = &self.rules().end;
        match status {
            Status::Goal => end.has_goal(),
            Status::Checks => end.checks_to_win > 0,
            Status::BareKing => end.bare_king != BareKing::PlaysOn,
            Status::Counting => end.counting != Counting::None,
            Status::Extinction => end.extinction.exists() || end.vital_types.iter().any(|types| types.any()),
            Status::Passes => self.rules().passing != Passing::Never,
            Status::Bikjang => end.verdicts.bikjang,
            Status::Row => end.verdicts.connect > 0,
            Status::Impasse => end.verdicts.impasse_points > 0,
            status => status != Status::Ongoing,
        }
    }

    /// The result of a game that neither side wins on the board: a draw, unless one has draw odds.
    pub fn drawn_result(&self) -> GameResult {
        self.rules().end.draw_odds.map_or(GameResult::Draw, GameResult::Win)
    }

    /// Whether a side may capture its own pieces.
    pub fn has_self_capture(&self) -> bool {
        self.rules().self_capture
    }
}

/// The pieces.
///
/// ```
/// use symchess_core::{Color, Variant};
///
/// let position = Variant::builtin("russian")?.position("k8/9/9/9/9/9/9/P8/KBB~R5 w")?;
/// assert_eq!((position.count(Color::White, 'B'), position.shifts_left(Color::White)), (2, 1));
/// assert_eq!((position.officer_count(Color::White), position.men(Color::White).count()), (3, 5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl Position {
    /// Each piece of `color` and its square, from a1 along each rank.
    pub fn men(&self, color: Color) -> impl Iterator<Item = (Square, Piece)> {
        with_board!(self, |board| board.side(color).widen())
            .squares()
            .filter_map(|square| Some((square, self.piece_at(square)?)))
    }

    /// The squares of the duck, or of the walls that have come during the game. Holes are not among them.
    pub fn walls(&self) -> impl Iterator<Item = Square> + use<> {
        with_board!(self, |board| board.walls().widen()).squares()
    }

    /// Whether a square is one of [`Position::walls`].
    pub fn is_wall(&self, square: Square) -> bool {
        with_board!(self, |board| board.walls().has(square))
    }

    /// The royal pieces of the side to move that are in check.
    pub fn checked_pieces(&self) -> impl Iterator<Item = Square> + use<> {
        with_board!(self, |board, t| board.checked_royals(t).widen()).squares()
    }

    /// How many pieces with this capital letter `color` has.
    pub fn count(&self, color: Color, letter: char) -> u32 {
        let piece_type = self.variant().rules().type_of(letter);
        piece_type.map_or(0, |piece_type| {
            with_board!(self, |board, t| board.count_with_shifters(t, color, piece_type))
        })
    }

    /// How many pieces `color` has besides its king and pawns.
    pub fn officer_count(&self, color: Color) -> u32 {
        with_board!(self, |board| board.non_pawns(color).count())
    }

    /// How many more times the bishops of `color` can shift.
    pub fn shifts_left(&self, color: Color) -> u32 {
        self.variant().rules().shift.map_or(0, |shift| {
            let unspent = with_board!(self, |board| (board.side(color) & board.shifters(&shift)).count());
            if shift.shared || shift.bound.is_some() { unspent.min(1) } else { unspent }
        })
    }

    /// The pieces of `color` that attack a square, pinned or not.
    pub fn attackers(&self, color: Color, square: Square) -> impl Iterator<Item = Square> + use<> {
        with_board!(self, |board, t| board.attackers(t, color, square, board.obstacles()).widen()).squares()
    }

    /// Whether `color` keeps its right to castle toward the last file, and toward the first.
    pub fn castling_rights(&self, color: Color) -> [bool; 2] {
        [0, 1].map(|wing| with_board!(self, |board| board.castling) >> (2 * color.index() + wing) & 1 == 1)
    }

    /// Where a pawn can capture en passant, if that is legal now.
    pub fn en_passant(&self) -> Option<Square> {
        with_board!(self, |board| board.en_passant)
    }

    /// Whether the side to move can only pass, because the other has more moves in its turn.
    pub fn is_waiting(&self) -> bool {
        with_board!(self, |board| board.is_waiting())
    }

    /// Where turns have several moves, the number of the next move from 1, and how many its turn has.
    pub fn move_of_turn(&self) -> Option<[u8; 2]> {
        let turn = with_board!(self, |board| board.state().turn);
        self.variant().has_long_turns().then(|| [turn.made() + 1, turn.length()])
    }

    /// Whether a side may still castle, swap or make a first-move leap.
    pub fn has_rights(&self) -> bool {
        with_board!(self, |board| board.has_rights())
    }

    /// Whether the plies since the last capture or pawn move are enough for a draw.
    pub fn has_reached_move_rule(&self) -> bool {
        self.halfmove_clock() >= self.variant().rules().clock_limit
    }

    /// The plies that count toward the move rule.
    pub fn halfmove_clock(&self) -> u16 {
        with_board!(self, |board| board.clock())
    }

    /// How many more checks win for `color`, where they are counted.
    pub fn checks_left(&self, color: Color) -> Option<u32> {
        let needed = self.variant().rules().end.checks_to_win;
        (needed > 0)
            .then(|| u32::from(needed - with_board!(self, |board| board.state()).checks[color.index()]))
    }

    /// In how many plies a counting rule ends the game, while its count runs.
    pub fn count_left(&self) -> Option<u32> {
        with_board!(self, |board| board.count_left().map(u32::from))
    }
}
