//! Where generated moves go: as sets of destinations, so that counting is cheap.

use crate::bitboard::Bitboard;
use crate::moves::{Move, MoveFlags};
use crate::piece::TypeSet;
use crate::square::Square;

/// Which moves to generate.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GenType {
    All,
    /// Captures of enemy pieces, and promotions.
    Noisy,
    Quiet,
}

/// Where the moves of one set come from.
#[derive(Clone, Copy)]
pub enum Origin {
    Square(Square),
    /// Each comes by this step.
    Step(i32),
}

impl Origin {
    #[inline(always)]
    pub(super) fn of(self, to: Square) -> Square {
        match self {
            Origin::Square(from) => from,
            Origin::Step(step) => to.offset(-step),
        }
    }
}

/// Receives moves in sets.
pub trait MoveSink<B: Bitboard> {
    /// The moves from one square to each of `targets`.
    fn piece(&mut self, from: Square, targets: B, flags: MoveFlags);
    /// The moves that reach each of `targets` by `step`: those of pawns, and drops, whose step is 0.
    fn by_step(&mut self, step: i32, targets: B, flags: MoveFlags);
    /// The moves that add a wall on each of `walls` to `mv`. There is at least one.
    #[inline(always)]
    fn with_walls(&mut self, mv: Move, walls: B) {
        for wall in walls.squares() {
            self.piece(mv.from(), B::of(mv.to()), mv.flags().with_wall(wall));
        }
    }
    /// The moves to each of `targets`, with a wall on any square that is then empty. `empty` is so before them.
    #[inline(always)]
    fn with_any_wall(&mut self, origin: Origin, targets: B, flags: MoveFlags, empty: B) {
        for to in targets.squares() {
            let from = origin.of(to);
            self.with_walls(Move::new(from, to, flags), (empty | B::of(from)) & !B::of(to));
        }
    }
}

pub(super) struct Count(pub u32);

impl<B: Bitboard> MoveSink<B> for Count {
    #[inline(always)]
    fn piece(&mut self, _: Square, targets: B, _: MoveFlags) {
        self.0 += targets.count();
    }

    #[inline(always)]
    fn by_step(&mut self, _: i32, targets: B, _: MoveFlags) {
        self.0 += targets.count();
    }

    #[inline(always)]
    fn with_walls(&mut self, _: Move, walls: B) {
        self.0 += walls.count();
    }

    #[inline(always)]
    fn with_any_wall(&mut self, _: Origin, targets: B, _: MoveFlags, empty: B) {
        self.0 += targets.count() * (empty.count() + 1) - (targets & empty).count();
    }
}

pub(super) struct Find {
    pub sought: Move,
    pub found: bool,
}

impl<B: Bitboard> MoveSink<B> for Find {
    #[inline(always)]
    fn piece(&mut self, from: Square, targets: B, flags: MoveFlags) {
        let to = self.sought.to();
        self.found |= targets.has(to) & (Move::new(from, to, flags) == self.sought);
    }

    #[inline(always)]
    fn by_step(&mut self, step: i32, targets: B, flags: MoveFlags) {
        self.piece(self.sought.to().offset(-step), targets, flags);
    }

    #[inline(always)]
    fn with_walls(&mut self, mv: Move, walls: B) {
        let is_offered = |wall: Square| walls.widen().has(wall);
        self.found |= mv == self.sought.base() && self.sought.wall().is_some_and(is_offered);
    }
}

impl<B: Bitboard> MoveSink<B> for Vec<Move> {
    #[inline(always)]
    fn piece(&mut self, from: Square, targets: B, flags: MoveFlags) {
        for to in targets.squares() {
            self.push(Move::new(from, to, flags));
        }
    }

    #[inline(always)]
    fn by_step(&mut self, step: i32, targets: B, flags: MoveFlags) {
        for to in targets.squares() {
            self.push(Move::new(to.offset(-step), to, flags));
        }
    }
}

/// Splits pawn moves into those that promote and those that do not.
pub(super) struct PawnSink<'a, B, S> {
    pub sink: &'a mut S,
    pub promote: B,
    pub stay: B,
    pub choices: TypeSet,
}

impl<B: Bitboard, S: MoveSink<B>> PawnSink<'_, B, S> {
    #[inline(always)]
    pub fn add(&mut self, step: i32, targets: B, flags: MoveFlags) {
        self.sink.by_step(step, targets & self.stay, flags);
        if (targets & self.promote).any() {
            for choice in self.choices.types() {
                self.sink.by_step(step, targets & self.promote, flags.with(choice));
            }
        }
    }
}
