//! The rules that need more state or slower moves than chess. Only a [`Fairy`](super::Fairy) geometry
//! compiles them in, so that other variants pay nothing.

mod castling;
mod counting;
mod exotic;
mod pawns;
mod sieve;
mod sudden;
mod unmoved;

pub(super) use exotic::Exotic;
use pawns::PawnStep;

use super::tables::{BySquare, Reach, Unusual, reach};
use super::{BareKing, Bits, Board, Counting, Ending, Geometry, Kind, Rules, Tables, Tag, zobrist};
use crate::{Color, Move, Square};

/// What a board keeps for these rules. All of it is nothing where a variant has none of them.
#[derive(Clone, Copy)]
pub struct Extra {
    /// What the rest adds to the board's hash.
    pub(super) key: u64,
    /// The men that still have a first move or a swap: bit `16 * color + file`.
    pub(crate) unmoved: u32,
    /// The plies of a counting rule so far, and the most that it allows, or 0 if no count runs.
    pub(crate) count: u16,
    pub(crate) count_limit: u16,
    /// The checks that each side has given, where they are counted.
    pub checks: [u8; 2],
    /// For each castling right of Chess960, its rook.
    pub(crate) rooks: [Square; 4],
    /// The pawn that made the last double step.
    pub(crate) passer: Square,
    /// An ending that needs no list of moves, and leaves none.
    pub(crate) decided: Option<Ending>,
}

impl Default for Extra {
    #[inline(always)]
    fn default() -> Extra {
        let (rooks, passer) = ([Square(0); 4], Square(0));
        Extra { key: 0, unmoved: 0, count: 0, count_limit: 0, checks: [0; 2], rooks, passer, decided: None }
    }
}

impl Extra {
    /// For a board whose hash does not hold it yet.
    pub(super) fn unsettled(self) -> Extra {
        Extra { key: 0, ..self }
    }
}

pub(super) struct FairyTables<B> {
    /// Whether a move can change the [`Extra`] or its key.
    pub keeps_state: bool,
    /// Whether a game can end although there are moves and material.
    ends_suddenly: bool,
    /// Whether any move may need a test of its own.
    sifts: bool,
    /// The kinds whose first move is a conversion or rules one out, with a bit for each.
    pub converting: u16,
    /// The kinds that never leave, or attack, the other colour.
    colour_bound: u16,
    /// The kinds that hop, are lame or ride a leap when they capture.
    exotic: Vec<Unusual<B>>,
    /// A king with other moves.
    pub king: Option<Box<Unusual<B>>>,
    pawn_steps: [Vec<PawnStep<B>>; 2],
    /// Whether some pawn step goes back, so that none resets the clock.
    pawns_retreat: bool,
    first_leaps: Vec<(Kind, [Reach<B>; 2])>,
    /// The bit of `Extra::unmoved` that belongs to each square.
    home_bits: BySquare<u32>,
}

impl<B: Bits> FairyTables<B> {
    pub fn new(rules: &Rules) -> Self {
        let unusual = |kind: Kind| Unusual::new(rules, kind, &rules.kinds[kind.index()].movement);
        let is_exotic =
            |&kind: &Kind| rules.kinds[kind.index()].movement.is_exotic() && !rules.must_shift(kind);
        let exotic: Vec<_> = rules.officers().filter(is_exotic).map(unusual).collect();
        let leapers = (0..).map(Kind).zip(&rules.kinds).skip(1).filter(|(_, kind)| kind.has_first_move());
        let mut home_bits = [0; 128];
        for (bit, square, _) in rules.unmoved.homes() {
            home_bits[square.index()] = 1 << bit;
        }
        let keeps_colour = |kind: &Kind| {
            rules.kinds[kind.index()].movement.ways().iter().all(|(_, (x, y), _)| (x + y) % 2 == 0)
        };
        let end = &rules.end;
        let ends_suddenly = end.has_goal() || end.checks_to_win > 0 || end.bare_king != BareKing::PlaysOn;
        FairyTables {
            keeps_state: ends_suddenly
                || end.counting != Counting::None
                || rules.unmoved.at_start() != 0
                || rules.chess960
                || rules.has_other_pawns,
            ends_suddenly,
            sifts: !exotic.is_empty() || !rules.checks_allowed || rules.must_capture,
            converting: rules.shift.and_then(|s| Some(1 << s.unspent.0 | 1 << s.bound?.0)).unwrap_or(0),
            colour_bound: rules.officers().filter(keeps_colour).map(|kind| 1 << kind.0).sum(),
            exotic,
            king: rules.has_other_king.then(|| Box::new(unusual(Kind::KING))),
            pawn_steps: Color::BOTH.map(|color| PawnStep::all(rules, color)),
            pawns_retreat: rules.kinds[Kind::PAWN.index()].movement.quiet.keys().any(|step| step.1 < 0),
            first_leaps: leapers.map(|(kind, rule)| (kind, reach(rules, &rule.first_move.quiet))).collect(),
            home_bits,
        }
    }
}

impl<G: Geometry> Tables<G> {
    pub(crate) fn is_colour_bound(&self, kind: Kind) -> bool {
        self.fairy.colour_bound >> kind.0 & 1 == 1
    }
}

impl<G: Geometry> Board<G> {
    #[inline(always)]
    pub fn extra(&self) -> Extra {
        self.extra.as_ref().first().copied().unwrap_or_default()
    }

    #[inline(always)]
    pub(crate) fn set_extra(&mut self, extra: Extra) {
        if let Some(own) = self.extra.as_mut().first_mut() {
            *own = extra;
        }
    }

    /// Only where the geometry is `FAIRY`.
    #[inline(always)]
    fn extra_mut(&mut self) -> &mut Extra {
        &mut self.extra.as_mut()[0]
    }

    /// Updates the [`Extra`] after `mv`. `kind` and `victim` stood on its two squares.
    #[inline(always)]
    pub(super) fn note_move(&mut self, t: &Tables<G>, mv: Move, kind: Kind, victim: Kind) {
        if self.extra().unmoved != 0 {
            self.extra_mut().unmoved = self.unmoved_after(t, mv, kind);
        }
        if t.rules.end.checks_to_win > 0 && self.in_check() {
            let mover = !self.turn;
            self.extra_mut().checks[mover.index()] += 1;
        }
        if t.rules.end.counting != Counting::None {
            let taken = if mv.has(Tag::EN_PASSANT) { Kind::PAWN } else { victim };
            self.advance_count(t, if mv.moves_two() { Kind::NONE } else { taken }, mv.promotion().is_some());
        }
        self.settle(t);
    }

    /// Brings the hash and `Extra::decided` up to date. A count is no part of the hash, as the clock is not.
    #[inline(always)]
    pub(super) fn settle(&mut self, t: &Tables<G>) {
        if !G::FAIRY || !t.fairy.keeps_state {
            return;
        }
        let Extra { key: old, unmoved, checks, rooks, passer, .. } = self.extra();
        let mut state = u64::from(unmoved) | u64::from(u16::from_le_bytes(checks)) << 32;
        if t.has_other_pawns() && self.en_passant.is_some() {
            state |= u64::from(passer.0 + 1) << 48;
        }
        if t.rules.chess960 {
            // No man has a first move in Chess960, so those bits are free.
            let held = |right: usize| (self.castling >> right & 1) * rooks[right].0;
            state |= u64::from(u32::from_le_bytes([held(0), held(1), held(2), held(3)]));
        }
        let key = if state == 0 { 0 } else { zobrist::scramble(state | 1 << 63) };
        self.hash ^= old ^ key;
        self.extra_mut().key = key;
        if t.fairy.ends_suddenly {
            self.extra_mut().decided = None;
            self.extra_mut().decided = self.sudden_ending(t);
        }
    }

    /// Where the king of the side to move could go if nothing were attacked, castling apart.
    #[inline(always)]
    pub(crate) fn king_reach(&self, t: &Tables<G>) -> G::Bits {
        let (us, from, occupied) = (self.turn, self.king(self.turn), self.occupied());
        let steps = match &t.fairy.king {
            None => t.king_steps[from.index()],
            Some(king) => {
                (t.reached(&king.quiet[us.index()], from, occupied) & !occupied)
                    | (t.reached(&king.capture[us.index()], from, occupied) & occupied)
            }
        };
        let may_leap = self.extra().unmoved & t.fairy.home_bits[from.index()] != 0 && !self.in_check();
        if may_leap { steps | self.first_leaps(t, from) } else { steps }
    }

    /// Does the rest of a converting bishop's first move.
    #[inline(never)]
    pub(super) fn convert_bishops(&mut self, t: &Tables<G>, mv: Move) {
        let Some((shift, bound)) = t.rules.shift.and_then(|shift| Some((shift, shift.bound?))) else {
            return;
        };
        let us = !self.turn;
        self.transform(t, us, G::Bits::of(mv.to()), shift.spent);
        let others = self.side(us) & self.shifters(&shift);
        self.transform(t, us, others, if mv.is(Tag::SHIFT) { shift.spent } else { bound });
    }
}
