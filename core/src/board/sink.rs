//! Where generated moves go: as sets of destinations, so that counting is cheap.

use super::{Bits, Kind, Tag};
use crate::{Move, Square};

/// Receives moves in sets.
pub trait MoveSink<B: Bits> {
    /// The moves from one square to each of `targets`.
    fn piece(&mut self, from: Square, targets: B, tag: Tag);
    /// The pawn moves that reach each of `targets` by `step`.
    fn pawns(&mut self, step: i32, targets: B, tag: Tag);
}

pub(super) struct Count(pub u32);

impl<B: Bits> MoveSink<B> for Count {
    #[inline(always)]
    fn piece(&mut self, _: Square, targets: B, _: Tag) {
        self.0 += targets.count();
    }

    #[inline(always)]
    fn pawns(&mut self, _: i32, targets: B, _: Tag) {
        self.0 += targets.count();
    }
}

pub(super) struct Find {
    pub sought: Move,
    pub found: bool,
}

impl<B: Bits> MoveSink<B> for Find {
    #[inline(always)]
    fn piece(&mut self, from: Square, targets: B, tag: Tag) {
        let to = self.sought.to();
        self.found |= targets.has(to) & (Move::new(from, to, tag) == self.sought);
    }

    #[inline(always)]
    fn pawns(&mut self, step: i32, targets: B, tag: Tag) {
        self.piece(self.sought.to().offset(-step), targets, tag);
    }
}

impl<B: Bits> MoveSink<B> for Vec<Move> {
    #[inline(always)]
    fn piece(&mut self, from: Square, targets: B, tag: Tag) {
        for to in targets.squares() {
            self.push(Move::new(from, to, tag));
        }
    }

    #[inline(always)]
    fn pawns(&mut self, step: i32, targets: B, tag: Tag) {
        for to in targets.squares() {
            self.push(Move::new(to.offset(-step), to, tag));
        }
    }
}

/// Splits pawn moves into those that promote and those that do not.
pub(super) struct PawnSink<'a, B, S> {
    pub sink: &'a mut S,
    pub promote: B,
    pub stay: B,
    pub choices: u16,
}

impl<B: Bits, S: MoveSink<B>> PawnSink<'_, B, S> {
    #[inline(always)]
    pub fn add(&mut self, step: i32, targets: B, tag: Tag) {
        self.sink.pawns(step, targets & self.stay, tag);
        if (targets & self.promote).any() {
            promotions(self.sink, self.choices, step, targets & self.promote, tag);
        }
    }
}

#[inline(always)]
fn promotions<B: Bits>(sink: &mut impl MoveSink<B>, mut choices: u16, step: i32, targets: B, tag: Tag) {
    while choices != 0 {
        sink.pawns(step, targets, tag.promotion(Kind(choices.trailing_zeros() as u8)));
        choices &= choices - 1;
    }
}
