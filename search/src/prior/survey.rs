//! What the move prior sees of a quiet move: one entry from each of its tables.
//!
//! A stored network has its weights in the order of these tables, so a change to them needs a new format.

use symchess_core::board::{Bitboard, Board, Geometry, MoveKind, PieceType, Tables};
use symchess_core::{Color, Move, Square};

use super::{ENTRIES, STAGES};
use crate::eval::layout::{CHEAPER_BY, Layout};
use crate::eval::pawns::ahead;
use crate::eval::places::{BY_EDGES, Distances, FROM_EDGE, NEAR_FILES, NEAR_RANKS};

/// The tables about the square that a move leaves.
pub const DEPARTURE: usize = 4;
/// Those about the square that it reaches.
pub const ARRIVAL: usize = 10;

/// Not attacked, or attacked by a pawn, by a cheaper piece, by one other or by several.
const DANGERS: usize = 5;
/// By danger, and then not guarded, guarded by a piece or guarded by a pawn.
const SAFETIES: usize = 3 * DANGERS;
/// With a last entry for when there is nothing to be near to.
const NEAR: usize = NEAR_FILES * NEAR_RANKS + 1;
static NOWHERE: Distances = [NEAR as u8 - 1; _];
const MOST_MOBILITY: usize = 12;

const FROM_HAND: usize = 0;
const FROM_SQUARE: usize = FROM_HAND + 1;
const FROM_SAFETY: usize = FROM_SQUARE + BY_EDGES;
const FROM_NEAR_ENEMY_KING: usize = FROM_SAFETY + SAFETIES;
const FROM_MOBILITY: usize = FROM_NEAR_ENEMY_KING + NEAR;
const TO_SQUARE: usize = FROM_MOBILITY + MOST_MOBILITY + 1;
/// By whether the mover is in peril, and whether another piece is.
const TO_SAFETY: usize = TO_SQUARE + BY_EDGES;
const TO_NEAR_ENEMY_KING: usize = TO_SAFETY + 4 * SAFETIES;
const TO_NEAR_OWN_KING: usize = TO_NEAR_ENEMY_KING + NEAR;
const TO_NEAR_LAST_MOVE: usize = TO_NEAR_OWN_KING + NEAR;
/// By the pawns on its file, whether an enemy pawn can still attack or stop it, and whether its own is abreast.
const TO_FOOTING: usize = TO_NEAR_LAST_MOVE + NEAR;
/// A pawn has its rank here instead, and whether it is passed.
const TO_MOBILITY: usize = TO_FOOTING + 16;
/// Each of the last three tables has an entry for a move to an unsafe square, and then one for a safe one.
/// This is by five kinds of move, and whether it checks.
const KIND: usize = TO_MOBILITY + 2 * MOST_MOBILITY + 1;
/// By the new attacks on up to two dearer pieces, a loose piece, a loose pawn, and one that is attacked already.
const THREATS: usize = KIND + 5 * 2 * 2;
/// By whether it comes to guard a hanging piece, and whether it leaves one to hang.
const GUARDS: usize = THREATS + 3 * 8 * 2;
const _: () = assert!(GUARDS + 4 * 2 <= ENTRIES);

/// What one side attacks.
struct Coverage<G: Geometry> {
    by_pawns: G::Bitboard,
    all: G::Bitboard,
    twice: G::Bitboard,
    /// By each non-pawn type together with all before it, cheapest first.
    up_to: G::ByType,
    /// Its non-pawn pieces at their nominal values.
    material: i32,
}

/// What all the moves of a position have in common.
pub struct Survey<'a, G: Geometry> {
    t: &'a Tables<G>,
    layout: &'a Layout,
    board: &'a Board<G>,
    pub stage: usize,
    ours: Coverage<G>,
    theirs: Coverage<G>,
    /// Our pieces that are attacked and not guarded.
    hanging: G::Bitboard,
    /// Our non-pawn pieces that hang, or that a cheaper piece attacks.
    in_peril: G::Bitboard,
    /// Those that would hang with one guard less.
    strained: G::Bitboard,
    enemy_king: G::Bitboard,
    /// The enemy's unguarded pawns, and its other unguarded pieces.
    loose: [G::Bitboard; 2],
    /// Its pieces that we attack already, and that no pawn guards.
    pressed: G::Bitboard,
    /// The four sets that `TO_FOOTING` goes by.
    footings: [G::Bitboard; 4],
    /// The enemy king, our own, and where the last move ended.
    near: [&'a Distances; 3],
}

/// What all the moves of one piece have in common.
pub struct Departure<G: Geometry> {
    pub piece_type: PieceType,
    pub entries: [usize; DEPARTURE],
    /// What blocks it once it has left.
    obstacles: G::Bitboard,
    attacks: G::Bitboard,
    mobility: usize,
    /// What the enemy's cheaper non-pawn pieces attack.
    by_cheaper: G::Bitboard,
    dearer: G::Bitboard,
    /// What others than itself guard.
    guarded: G::Bitboard,
    hanging: G::Bitboard,
    peril: usize,
}

#[inline(always)]
fn bit(is_so: bool) -> usize {
    usize::from(is_so)
}

#[inline(always)]
fn coverage<G: Geometry>(t: &Tables<G>, layout: &Layout, board: &Board<G>, color: Color) -> Coverage<G> {
    let (by_pawns, obstacles) =
        (t.pawn_attack_set(color, board.pieces(color, PieceType::PAWN)), board.obstacles());
    let by_king = match board.has_king(color) {
        true => t.king_attacks(color, board.king(color), obstacles),
        false => G::Bitboard::EMPTY,
    };
    let (mut all, mut twice, mut by_pieces) = (by_pawns | by_king, by_pawns & by_king, G::Bitboard::EMPTY);
    let (mut up_to, mut material) = (G::ByType::default(), 0);
    for (non_pawn, reached) in layout.non_pawns.iter().zip(up_to.as_mut()) {
        for square in board.pieces(color, non_pawn.piece_type).squares() {
            let attacks = t.piece_attacks(color, non_pawn.piece_type, square, obstacles);
            twice |= all & attacks;
            all |= attacks;
            by_pieces |= attacks;
            material += non_pawn.nominal;
        }
        *reached = by_pieces;
    }
    Coverage { by_pawns, all, twice, up_to, material }
}

impl<G: Geometry> Coverage<G> {
    #[inline(always)]
    fn by_cheaper(&self, layout: &Layout, victim: PieceType) -> G::Bitboard {
        let last = layout.cheaper_types[victim.index()].wrapping_sub(1);
        self.up_to.as_ref().get(last).copied().unwrap_or(G::Bitboard::EMPTY)
    }
}

impl<'a, G: Geometry> Survey<'a, G> {
    /// `last` is where the move that led to `board` ended.
    #[inline(always)]
    pub fn new(t: &'a Tables<G>, layout: &'a Layout, board: &'a Board<G>, last: Option<Square>) -> Self {
        let (us, them) = (board.turn(), !board.turn());
        let (ours, theirs) = (coverage(t, layout, board, us), coverage(t, layout, board, them));
        let (pawns, kings) = (board.all_of(PieceType::PAWN), board.all_of(PieceType::KING));
        let attacked = board.side(us) & !kings & theirs.all;
        let mut in_peril = attacked & !pawns & (theirs.by_pawns | !ours.all);
        for non_pawn in &layout.non_pawns {
            in_peril |=
                board.pieces(us, non_pawn.piece_type) & theirs.by_cheaper(layout, non_pawn.piece_type);
        }
        let (our_pawns, their_pawns) = (pawns & board.side(us), pawns & board.side(them));
        let (loose, facing) = (board.side(them) & !kings & !theirs.all, ahead(t, them, their_pawns));
        let near = |square: Option<Square>| square.map_or(&NOWHERE, |square| layout.places.near(us, square));
        let king = |color| board.has_king(color).then(|| board.king(color));
        let spent = (layout.nominal_at_start - ours.material - theirs.material).max(0);
        Survey {
            t,
            layout,
            board,
            stage: (spent * STAGES as i32 / (layout.nominal_at_start + 1)) as usize,
            hanging: attacked & !ours.all,
            in_peril,
            strained: attacked & !ours.twice,
            enemy_king: kings & board.side(them),
            loose: [loose & pawns, loose & !pawns],
            pressed: board.side(them) & ours.all & !theirs.by_pawns,
            footings: [
                ahead(t, us, our_pawns) | ahead(t, them, our_pawns),
                facing | ahead(t, us, their_pawns),
                facing | t.beside(facing),
                t.beside(our_pawns),
            ],
            near: [near(king(them)), near(king(us)), near(last)],
            ours,
            theirs,
        }
    }

    #[inline(always)]
    fn attacks(&self, piece_type: PieceType, square: Square, obstacles: G::Bitboard) -> G::Bitboard {
        let (t, us) = (self.t, self.board.turn());
        match piece_type {
            PieceType::PAWN => t.pawn_attack_set(us, G::Bitboard::of(square)),
            PieceType::KING => t.king_attacks(us, square, obstacles),
            _ => t.piece_attacks(us, piece_type, square, obstacles),
        }
    }

    #[inline(always)]
    fn mobility(&self, attacks: G::Bitboard) -> usize {
        (attacks & !(self.theirs.by_pawns | self.board.side(self.board.turn()))).count() as usize
    }

    /// The danger on `square` and its guard, as `SAFETIES` numbers them.
    #[inline(always)]
    fn safety(&self, square: G::Bitboard, by_cheaper: G::Bitboard, guarded: G::Bitboard) -> (usize, usize) {
        let (theirs, is_in) = (&self.theirs, |set: G::Bitboard| (set & square).any());
        let by_others = 3 * bit(is_in(theirs.all)) + bit(is_in(theirs.twice));
        let by_pieces = if is_in(by_cheaper) { 2 } else { by_others };
        let danger = if is_in(theirs.by_pawns) { 1 } else { by_pieces };
        (danger, bit(is_in(guarded | self.ours.by_pawns)) + bit(is_in(self.ours.by_pawns)))
    }

    #[inline(always)]
    pub fn departure(&self, mv: Move) -> Departure<G> {
        let Survey { layout, board, .. } = *self;
        let (us, piece_type, from) = (board.turn(), board.moved_type(mv), mv.from());
        let is_drop = G::GENERAL && mv.is(MoveKind::Drop);
        let here = if is_drop { G::Bitboard::EMPTY } else { G::Bitboard::of(from) };
        let obstacles = board.obstacles() & !here;
        let attacks = if is_drop { G::Bitboard::EMPTY } else { self.attacks(piece_type, from, obstacles) };
        let (by_cheaper, mobility) = (self.theirs.by_cheaper(layout, piece_type), self.mobility(attacks));
        let (danger, guard) = self.safety(here, by_cheaper, self.ours.all);
        let mut dearer = G::Bitboard::EMPTY;
        for other in &layout.non_pawns {
            if other.nominal >= layout.nominal[piece_type.index()] + CHEAPER_BY {
                dearer |= board.pieces(!us, other.piece_type);
            }
        }
        let entries = [
            FROM_SQUARE + layout.places.by_edges(us, from),
            FROM_SAFETY + 3 * danger + guard,
            FROM_NEAR_ENEMY_KING + usize::from(self.near[0][from.index()]),
            FROM_MOBILITY + mobility.min(MOST_MOBILITY),
        ];
        Departure {
            piece_type,
            entries: if is_drop { [FROM_HAND; DEPARTURE] } else { entries },
            obstacles,
            attacks,
            mobility,
            by_cheaper,
            dearer,
            guarded: self.ours.twice | (self.ours.all & !attacks),
            hanging: self.hanging & !here,
            peril: bit((self.in_peril & here).any()) + 2 * bit((self.in_peril & !here).any()),
        }
    }

    #[inline(always)]
    pub fn arrival(&self, piece: &Departure<G>, mv: Move) -> [usize; ARRIVAL] {
        let (us, to, is_pawn) = (self.board.turn(), mv.to(), piece.piece_type == PieceType::PAWN);
        let (there, place) = (G::Bitboard::of(to), self.layout.places.by_edges(us, to));
        let (danger, guard) = self.safety(there, piece.by_cheaper, piece.guarded);
        let safe = bit((danger == 0) | ((guard > 0) & ((danger > 2) | is_pawn)));
        let attacks = self.attacks(piece.piece_type, to, piece.obstacles);
        let (new, lost) = (attacks & !piece.attacks, piece.attacks & !attacks);
        let hits = |set: G::Bitboard| bit((new & set).any());
        let is_on = |index: usize| bit((self.footings[index] & there).any());
        let kind = bit(mv.moves_two())
            + 2 * bit(mv.is(MoveKind::Shift))
            + if G::GENERAL { 3 * bit(mv.is(MoveKind::Drop)) } else { 0 };
        let kind = if G::GENERAL && mv.gated().is_some() { 4 } else { kind };
        let mobility = match is_pawn {
            true => 2 * (place / (FROM_EDGE + 1)) + is_on(2),
            false => (self.mobility(attacks) + MOST_MOBILITY).saturating_sub(piece.mobility),
        };
        let forked = hits(piece.dearer) + bit((new & piece.dearer).several());
        let threats = 8 * forked + 4 * hits(self.loose[1]) + 2 * hits(self.loose[0]) + hits(self.pressed);
        [
            TO_SQUARE + place,
            TO_SAFETY + piece.peril * SAFETIES + 3 * danger + guard,
            TO_NEAR_ENEMY_KING + usize::from(self.near[0][to.index()]),
            TO_NEAR_OWN_KING + usize::from(self.near[1][to.index()]),
            TO_NEAR_LAST_MOVE + usize::from(self.near[2][to.index()]),
            TO_FOOTING + is_on(0) + 2 * is_on(1) + 4 * is_on(2) + 8 * is_on(3),
            TO_MOBILITY + mobility.min(2 * MOST_MOBILITY),
            KIND + 2 * (2 * kind + bit((attacks & self.enemy_king).any())) + safe,
            THREATS + 2 * threats + safe,
            GUARDS + 2 * (hits(piece.hanging) + 2 * bit((lost & self.strained).any())) + safe,
        ]
    }
}
