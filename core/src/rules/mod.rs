//! The rules of a variant as plain data. `variant` makes them from files, and `board` plays by them.

mod captures;
mod castling;
mod endings;
mod pawns;
mod pieces;
mod royalty;
mod tier;
mod turns;
mod unmoved;
mod walls;

pub use captures::CaptureRules;
pub use castling::CastleSquares;
pub use endings::{
    BareKing, Counting, EndRules, Extinction, Goal, Outcome, Passing, RepetitionLoser, Verdicts,
};
pub use pawns::{PawnRules, PromotionRules};
pub use pieces::{DropRules, PieceRules, Shift};
pub use royalty::RoyalRules;
pub use tier::{FAST_PIECE_TYPES, Tier};
pub use turns::TurnRules;
pub use unmoved::UnmovedRules;
pub use walls::{WallRules, Walling};

use crate::betza::{Gait, Step};
use crate::bitboard::{Bitboard, U256};
use crate::piece::{ByType, PieceType, TypeSet};
use crate::square::{Color, Size, Square};

#[derive(Clone, Debug)]
pub struct Rules {
    pub size: Size,
    pub holes: U256,
    /// The pawn, the king, the other pieces by letter, and last the bishops that can still shift.
    pub piece_types: Vec<PieceRules>,
    /// Whether the K has the king's place: a side has at most one, and cannot afford to lose it. If not, a K
    /// is one of the other pieces.
    pub has_king: bool,
    pub royal: RoyalRules,
    pub has_other_pawns: bool,
    pub has_other_king: bool,
    /// Whether the kings may see each other along a file or rank.
    pub kings_may_face: bool,
    pub shift: Option<Shift>,
    pub unmoved: UnmovedRules,
    pub pawn: PawnRules,
    pub promotion: PromotionRules,
    /// `None` where there are no pieces in hand.
    pub drops: Option<DropRules>,
    pub captures: CaptureRules,
    pub walls: WallRules,
    /// Indexed as the castling rights are.
    pub castles: [Option<CastleSquares>; 4],
    /// What a king castles with.
    pub partners: TypeSet,
    /// Whether a position says where its king and rooks castle from.
    pub chess960: bool,
    /// Whether a drop that brings a king and its rook to their squares gives them the right to castle.
    pub castling_by_drop: bool,
    /// Whether castling ends the other side's right on the same wing.
    pub castling_is_opposite: bool,
    /// Whether the king may also go further toward its rook than the one square of `castles`.
    pub castles_any_distance: bool,
    pub castling_banned_plies: u32,
    pub shuffle: bool,
    /// White's squares whose pieces are shuffled. Where there are none, that is all of the king's rank.
    pub shuffle_squares: U256,
    pub self_capture: bool,
    pub must_capture: bool,
    pub passing: Passing,
    pub turns: TurnRules,
    pub checks_allowed: bool,
    /// For the side that gives it.
    pub stalemate: Outcome,
    pub end: EndRules,
    /// The plies without progress that draw, or `u16::MAX`.
    pub clock_limit: u16,
    /// The occurrences of a position that end the game, or 0.
    pub repetitions: u8,
    pub start_counts: [ByType<u8>; 2],
}

/// How the moves that leave a royal piece attacked are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Legality {
    /// From the checks and pins of the one king, before any move is made.
    Pins,
    /// By making each move, and looking.
    MakeAndTest,
    /// No piece is royal, so there are none.
    None,
}

impl Rules {
    #[inline(always)]
    pub fn piece(&self, piece_type: PieceType) -> &PieceRules {
        &self.piece_types[piece_type.index()]
    }

    /// Every type that a piece can have.
    pub fn types(&self) -> impl DoubleEndedIterator<Item = PieceType> + use<> {
        [PieceType::PAWN].into_iter().chain(self.has_king.then_some(PieceType::KING)).chain(self.non_pawns())
    }

    /// Every type but the pawn and the king.
    pub fn non_pawns(&self) -> impl DoubleEndedIterator<Item = PieceType> + use<> {
        (2..self.piece_types.len() as u8).map(PieceType)
    }

    pub fn types_where(&self, wanted: impl Fn(&PieceRules) -> bool) -> TypeSet {
        self.types().filter(|&piece_type| wanted(self.piece(piece_type))).collect()
    }

    /// The type with this capital letter. For a bishop, that is the one without a shift.
    pub fn type_of(&self, letter: char) -> Option<PieceType> {
        self.types().find(|&piece_type| self.letter(piece_type) == letter)
    }

    pub fn letter(&self, piece_type: PieceType) -> char {
        self.piece(piece_type).letter
    }

    /// Whether some piece has a promoted side.
    pub fn has_promoted_sides(&self) -> bool {
        self.piece_types.iter().any(|piece| piece.promoted.is_some())
    }

    /// The side that a piece of this type can turn to.
    #[inline(always)]
    pub fn other_side(&self, piece_type: PieceType) -> Option<PieceType> {
        let piece = self.piece(piece_type);
        piece.promoted.or(piece.unpromoted.filter(|_| self.promotion.reversible))
    }

    /// What a piece of this type is in a hand.
    #[inline(always)]
    pub fn hand_type(&self, piece_type: PieceType) -> PieceType {
        self.piece(piece_type).unpromoted.unwrap_or(piece_type)
    }

    /// Whether pawns turn over by the rule for other pieces, which also asks where a move starts and what it takes.
    pub fn pawns_turn_as_pieces(&self) -> bool {
        let (pawn, promotion) = (self.piece(PieceType::PAWN), &self.promotion);
        let may_leave_zone = !promotion.is_by_rank || pawn.movement.ways().iter().any(|way| way.1.1 < 0);
        pawn.promoted.is_some()
            && self.has_other_pawns
            && self.pawn.double_steps.is_empty()
            && promotion.pieces.iter().all(|&choice| Some(choice) == pawn.promoted)
            && (promotion.reversible || promotion.on_capture || may_leave_zone)
    }

    /// The letters of `types`, each once and in alphabetical order.
    pub(crate) fn letters(&self, types: TypeSet) -> String {
        ('A'..='Z').filter(|&letter| types.types().any(|own| self.letter(own) == letter)).collect()
    }

    pub fn can_shift(&self, piece_type: PieceType) -> bool {
        self.shift.is_some_and(|shift| piece_type >= shift.unspent && piece_type != PieceType::NONE)
    }

    pub fn must_shift(&self, piece_type: PieceType) -> bool {
        self.shift.is_some_and(|shift| shift.bound == Some(piece_type))
    }

    /// What a pawn of `color` may ever become.
    pub fn pawn_promotions(&self, color: Color) -> TypeSet {
        self.piece(PieceType::PAWN).promotes_to[color.index()]
    }

    /// The types other than the pawn that promote.
    pub fn promoting_pieces(&self) -> TypeSet {
        self.non_pawns().filter(|&own| self.piece(own).promotes_to != [TypeSet::EMPTY; 2]).collect()
    }

    pub fn royals(&self) -> TypeSet {
        self.types_where(|piece| piece.is_royal)
    }

    /// Whether a hand can hold this type. A captured bishop has lost its shift.
    pub fn can_be_held(&self, piece_type: PieceType) -> bool {
        let is_royal = self.piece(piece_type).is_royal;
        self.drops.is_some()
            && !self.can_shift(piece_type)
            && self.piece(piece_type).unpromoted.is_none()
            && (self.is_pocketed(piece_type) || (is_royal && self.royal.are_dropped))
    }

    /// Whether this type goes to a hand when it is captured, where pieces do.
    #[inline(always)]
    pub fn is_pocketed(&self, piece_type: PieceType) -> bool {
        piece_type != PieceType::KING && !self.piece(piece_type).is_royal
    }

    /// The types other than P that count as pawns.
    pub fn other_pawn_types(&self) -> TypeSet {
        self.types_where(|piece| piece.is_pawn)
    }

    #[inline(always)]
    pub fn has_triple_step(&self) -> bool {
        !self.pawn.triple_step_ranks.is_empty()
    }

    /// Whether this type can be open to en passant.
    pub fn steps_twice(&self, piece_type: PieceType) -> bool {
        let piece = self.piece(piece_type);
        piece_type == PieceType::PAWN || (piece.is_pawn && !piece.first_move.gaits.is_empty())
    }

    /// Whether each side has one royal K on the board for as long as the game lasts.
    pub fn has_royal_kings(&self) -> bool {
        self.royal.has_king == [true; 2] && self.piece(PieceType::KING).is_royal && !self.royal.are_dropped
    }

    /// Whether a game can end with a king taken or blown up.
    pub fn king_is_mortal(&self) -> bool {
        self.has_king && (self.captures.explodes || !self.piece(PieceType::KING).is_royal)
    }

    /// The type with the letter K, if a side loses with the last of them, or by checkmate.
    pub fn vital_king(&self) -> Option<PieceType> {
        let Extinction { types, wins, .. } = self.end.extinction;
        self.type_of('K')
            .filter(|&king| self.piece(king).is_royal || ((types[0] | types[1]).has(king) && !wins))
    }

    /// Whether a position can have walls besides the holes.
    pub fn has_walls(&self) -> bool {
        self.walls.rule != Walling::None || self.captures.petrifying.any()
    }

    pub fn has_gating(&self) -> bool {
        self.drops.is_some_and(|drops| drops.gating)
    }

    /// Whether one more piece on the board can give a piece an attack.
    pub fn has_hoppers(&self) -> bool {
        let hops = |gait| matches!(gait, Gait::Cannon | Gait::Grasshopper);
        let movements = self.piece_types.iter().flat_map(|piece| [&piece.movement, &piece.local_moves]);
        movements.flat_map(|movement| movement.ways()).any(|way| hops(way.0))
    }

    /// Whether every attack on a piece of a royal type is a check, and nothing else is.
    pub fn has_plain_checks(&self) -> bool {
        self.captures == CaptureRules::default() && self.royal.last == 0 && self.walls.rule == Walling::None
    }

    /// The types that keep to a region.
    pub fn confined(&self) -> TypeSet {
        self.types_where(|piece| piece.region.is_some())
    }

    /// Those types, if a move that is in no piece's table could take one out of its region, and else none.
    pub fn confined_by_test(&self) -> TypeSet {
        let confined = self.confined();
        let mut at_risk = self.types_where(|piece| piece.has_first_move() || piece.unpromoted.is_some());
        for piece in &self.piece_types {
            at_risk = at_risk | piece.promotes_to[0] | piece.promotes_to[1];
        }
        if !self.has_other_pawns || !self.pawn.double_steps.is_empty() {
            at_risk = at_risk | TypeSet::of(PieceType::PAWN);
        }
        let has_odd_moves = self.castles.iter().any(Option::is_some)
            || self.unmoved.swap
            || self.shift.is_some()
            || self.promotion.reversible
            || self.promotion.in_place;
        if has_odd_moves || (confined & at_risk).any() { confined } else { TypeSet::EMPTY }
    }

    pub fn legality(&self) -> Legality {
        match self.royals() {
            TypeSet::EMPTY => Legality::None,
            royals if royals != TypeSet::of(PieceType::KING) => Legality::MakeAndTest,
            _ if self.confined_by_test().any() || !self.has_plain_checks() => Legality::MakeAndTest,
            // A pinned piece may shoot off its line.
            _ if self.shooters().any() => Legality::MakeAndTest,
            // The filter for exotic attacks looks from the king's square.
            _ if !self.has_royal_kings() && self.piece_types.iter().any(PieceRules::is_exotic) => {
                Legality::MakeAndTest
            }
            _ => Legality::Pins,
        }
    }

    /// The types that stay where they are when they capture.
    pub fn shooters(&self) -> TypeSet {
        self.types_where(|piece| piece.movement.shoots)
    }

    /// Whether the pieces on the board, as they are, tell who can mate whom.
    pub fn mates_follow_from_material(&self) -> bool {
        self.legality() == Legality::Pins
            && self.has_royal_kings()
            && self.drops.is_none()
            && !self.promoting_pieces().any()
            && !self.end.extinction.exists()
            && self.kings_may_face
            && !self.royal.may_not_flee
            && self.end.verdicts == Verdicts::NONE
            && !self
                .piece_types
                .iter()
                .any(|piece| piece.is_regional() || piece.dead_squares != [U256::EMPTY; 2])
    }

    /// Whether a position may have this piece on this square.
    pub fn may_stand(&self, color: Color, piece_type: PieceType, square: Square) -> bool {
        let is_inside = self.piece(piece_type).region.is_none_or(|region| region[color.index()].has(square));
        is_inside
            && !self.holes.has(square)
            && (piece_type != PieceType::PAWN || self.holds_pawn(color, square))
    }

    fn holds_pawn(&self, color: Color, square: Square) -> bool {
        let (rank, promotion) = (self.size.own_rank(color, square), &self.promotion);
        let may_wait = !promotion.blocked
            && (promotion.lost_only
                || promotion.optional
                || promotion.in_place
                || !self.pawn_promotions(color).any());
        let too_low = rank == 0 && !self.pawn.starts_on_first_rank && !self.has_other_pawns;
        let must_leave = promotion.blocked || promotion.squares[color.index()].has(square);
        let too_high = rank == i32::from(self.size.ranks) - 1 && must_leave && !may_wait;
        let is_dead = self.piece(PieceType::PAWN).dead_squares[color.index()].has(square);
        !too_low && !too_high && (!is_dead || promotion.reversible)
    }

    /// Where a piece of `color` gets by up to `range` of its own `step`, short of the edge and of a hole.
    pub fn walk(
        &self,
        color: Color,
        from: Square,
        (x, y): Step,
        range: u8,
    ) -> impl Iterator<Item = Square> + use<> {
        let (holes, step) = (self.holes, (x * color.sign(), y * color.sign()));
        self.size.walk(from, step).take(range.into()).take_while(move |&square| !holes.has(square))
    }

    /// Whether every piece and every region is alike to left and right. Castling may differ.
    pub fn is_symmetrical(&self) -> bool {
        let (size, goals) = (self.size, self.end.goals.map(|goal| goal.squares));
        let image = |square| size.square(i32::from(size.files) - 1 - size.file(square), size.rank(square));
        let of_pieces = self.piece_types.iter().flat_map(|piece| {
            [piece.region.unwrap_or([U256::EMPTY; 2]), piece.drop_region, piece.local_squares]
        });
        let regions =
            [self.pawn.double_step_squares, self.promotion.squares, goals, [self.holes, self.walls.banned]];
        self.piece_types
            .iter()
            .flat_map(|piece| [&piece.movement, &piece.first_move, &piece.local_moves])
            .all(|movement| movement.is_symmetrical())
            && (regions.into_iter().chain(of_pieces).flatten())
                .all(|region| region.squares().filter_map(image).all(|square| region.has(square)))
    }
}
