//! The bitboard machinery under [`Position`](crate::Position), generic over the board's geometry.
//!
//! It is public for `symchess-search` alone, and may change in any release.

mod additions;
mod any;
mod attacks;
mod chases;
mod cpu;
mod delta;
mod ending;
mod explosions;
mod fairy;
mod geometry;
mod hands;
mod legality;
mod make;
mod material;
mod movegen;
mod passes;
mod promotions;
mod royalty;
mod setup;
mod sink;
mod state;
mod status;
mod tables;
mod tuned;
mod turns;
mod visit;
mod walls;
mod zobrist;

pub use any::{AnyBoard, AnyTables};
pub use cpu::{Cpu, vectorised};
pub use delta::{Change, DeltaSink, Place};
pub use geometry::{Eight, Fairy, General, GeneralEight, Geometry, Large, Nine, OtherSize};
pub use sink::{GenType, MoveSink};
pub use state::VariantState;
pub(crate) use state::{Recent, Turn};
pub use status::{Ending, Status};
pub use tables::{PawnZones, Tables};
pub(crate) use tuned::TunedTables;
pub use tuned::{GeometryTask, Tuned};
pub use visit::{Past, Visit};
pub(crate) use zobrist::scramble;

pub use crate::betza::{Leg, Movement, Parts, Plan};
pub use crate::bitboard::{Bitboard, U256};
use crate::moves::Move;
pub use crate::moves::{MoveFlags, MoveKind};
pub use crate::piece::{ByType, PieceType, TypeSet};
pub use crate::rules::{
    BareKing, Counting, Legality, Outcome, Passing, RepetitionLoser, Rules, Tier, Verdicts, Walling,
};
// The rule sheet takes each of these apart.
pub use crate::rules::{
    CaptureRules, CastleSquares, DropRules, EndRules, Extinction, Goal, PieceRules, PromotionRules,
    RoyalRules, Shift, TurnRules, WallRules,
};
pub use crate::square::Size;
use crate::square::{Color, Square};

/// One state of the board. A move makes a changed copy.
#[derive(Clone, Copy)]
pub struct Board<G: Geometry> {
    sides: [G::Bitboard; 2],
    by_type: G::ByType,
    /// The pieces that move as a rook, as a bishop and as a knight. A compound is in several.
    parts: [G::Bitboard; 3],
    checkers: G::Bitboard,
    pinned: G::Bitboard,
    pinners: G::Bitboard,
    mailbox: G::Mailbox,
    hash: u64,
    pawn_hash: u64,
    /// Plies since the start of the game.
    pub(crate) ply: u32,
    /// Plies that count toward the move rule.
    pub(crate) clock: u16,
    kings: [Square; 2],
    pub(crate) turn: Color,
    pub(crate) castling: u8,
    /// Set only while the capture is legal.
    pub(crate) en_passant: Option<Square>,
    state: G::State,
    hands: G::Hands,
    walls: G::Walls,
}

const ROOK_LIKE: usize = 0;
const BISHOP_LIKE: usize = 1;
const KNIGHT_LIKE: usize = 2;

impl<G: Geometry> Board<G> {
    pub(crate) fn empty() -> Self {
        let none = G::Bitboard::EMPTY;
        Board {
            sides: [none; 2],
            by_type: Default::default(),
            parts: [none; 3],
            checkers: none,
            pinned: none,
            pinners: none,
            mailbox: G::EMPTY_MAILBOX,
            hash: 0,
            pawn_hash: 0,
            ply: 0,
            clock: 0,
            kings: [Square(0); 2],
            turn: Color::White,
            castling: 0,
            en_passant: None,
            state: Default::default(),
            hands: Default::default(),
            walls: Default::default(),
        }
    }

    /// The same position on another geometry of the same size.
    pub fn convert<H: Geometry>(&self, tables: &Tables<H>) -> Board<H> {
        let mut board = Board {
            ply: self.ply,
            clock: self.clock,
            turn: self.turn,
            castling: self.castling,
            en_passant: self.en_passant,
            ..Board::empty()
        };
        board.set_state(self.state().unsettled());
        for color in Color::BOTH {
            for square in self.side(color).squares() {
                board.put(tables, color, self.type_at(square), square, &mut ());
            }
        }
        if tables.has_drops() {
            board.copy_hands(self);
            self.promoted().squares().for_each(|square| board.mark_promoted(square, true));
        }
        self.walls().squares().for_each(|square| board.toggle_wall(square));
        board.finish_setup(tables);
        board
    }

    #[inline(always)]
    pub fn turn(&self) -> Color {
        self.turn
    }

    #[inline(always)]
    pub fn clock(&self) -> u16 {
        self.clock
    }

    #[inline(always)]
    pub fn hash(&self) -> u64 {
        self.hash
    }

    #[inline(always)]
    pub fn pawn_hash(&self) -> u64 {
        self.pawn_hash
    }

    #[inline(always)]
    pub fn side(&self, color: Color) -> G::Bitboard {
        self.sides[color.index()]
    }

    #[inline(always)]
    pub fn occupied(&self) -> G::Bitboard {
        self.sides[0] | self.sides[1]
    }

    #[inline(always)]
    pub fn all_of(&self, piece_type: PieceType) -> G::Bitboard {
        self.by_type.as_ref()[piece_type.index()]
    }

    #[inline(always)]
    pub fn all_of_any(&self, types: TypeSet) -> G::Bitboard {
        types.types().fold(G::Bitboard::EMPTY, |pieces, piece_type| pieces | self.all_of(piece_type))
    }

    #[inline(always)]
    pub fn pieces(&self, color: Color, piece_type: PieceType) -> G::Bitboard {
        self.side(color) & self.all_of(piece_type)
    }

    /// The pieces of `color` other than its pawns and king.
    #[inline(always)]
    pub fn non_pawns(&self, color: Color) -> G::Bitboard {
        self.side(color) & !(self.all_of(PieceType::PAWN) | self.all_of(PieceType::KING))
    }

    /// Where a side has several kings, this is the hindmost, and where it has none, the middle of its back
    /// rank. The evaluation measures from there.
    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        self.kings[color.index()]
    }

    /// Whether `color` has a piece of [`PieceType::KING`] on the board.
    #[inline(always)]
    pub fn has_king(&self, color: Color) -> bool {
        !G::GENERAL || self.pieces(color, PieceType::KING).any()
    }

    #[inline(always)]
    pub fn type_at(&self, square: Square) -> PieceType {
        let mailbox = self.mailbox.as_ref();
        mailbox[square.index() & (mailbox.len() - 1)]
    }

    /// The type of the piece that makes `mv`, which may come from the hand.
    #[inline(always)]
    pub fn moved_type(&self, mv: Move) -> PieceType {
        match mv.dropped() {
            Some(piece_type) if G::GENERAL => piece_type,
            _ => self.type_at(mv.from()),
        }
    }

    #[inline(always)]
    pub fn color_at(&self, square: Square) -> Color {
        if self.sides[1].has(square) { Color::Black } else { Color::White }
    }

    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.checkers.any()
    }

    /// Bit `2 * color + wing`, where wing 0 is toward the last file.
    #[inline(always)]
    pub fn castling_rights(&self) -> u8 {
        self.castling
    }

    /// On how many wings `color` may still castle.
    #[inline(always)]
    pub fn castling_wings(&self, color: Color) -> u32 {
        (self.castling >> (2 * color.index()) & 3).count_ones()
    }

    /// The bishops that can still shift.
    #[inline(always)]
    pub fn shifters(&self, shift: &Shift) -> G::Bitboard {
        match shift.bound {
            Some(bound) if G::FAIRY => self.all_of(shift.unspent) | self.all_of(bound),
            _ => self.all_of(shift.unspent),
        }
    }

    /// How many of a piece `color` has, with or without the shift.
    #[inline(always)]
    pub fn count_with_shifters(&self, tables: &Tables<G>, color: Color, piece_type: PieceType) -> u32 {
        let twins = match tables.rules.shift {
            Some(shift) if shift.spent == piece_type => (self.side(color) & self.shifters(&shift)).count(),
            _ => 0,
        };
        self.pieces(color, piece_type).count() + twins
    }

    /// What a pawn of `color` could promote to now.
    #[inline(always)]
    pub fn promotion_choices(&self, tables: &Tables<G>, color: Color) -> TypeSet {
        self.vacant_among(tables, color, tables.pawn_promotions[color.index()])
    }

    /// Those of `choices` that are below their limit, and have a vacancy where promotion needs one.
    #[inline(always)]
    fn vacant_among(&self, tables: &Tables<G>, color: Color, mut choices: TypeSet) -> TypeSet {
        if G::GENERAL && (choices & tables.general.limited).any() {
            let is_open = |&choice: &PieceType| match tables.rules.piece(choice).promotion_limit {
                0 => true,
                limit => self.count_with_shifters(tables, color, choice) < limit.into(),
            };
            choices = choices.types().filter(is_open).collect();
        }
        if !tables.rules.promotion.lost_only {
            return choices;
        }
        let mut vacant = TypeSet::EMPTY;
        for choice in choices.types() {
            let at_start = u32::from(tables.rules.start_counts[color.index()][choice.index()]);
            if self.count_with_shifters(tables, color, choice) < at_start {
                vacant = vacant | TypeSet::of(choice);
            }
        }
        vacant
    }
}
