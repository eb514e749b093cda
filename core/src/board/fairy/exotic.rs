//! Hoppers, lame leapers and riders of a leap: moves that no pin along a line describes.

use crate::betza::{Gait, Step, is_exotic, lame_path};
use crate::board::tables::{BySquare, by_square};
use crate::board::{Bits, Board, Geometry, Movement, Rules, Tables};
use crate::{Color, Square};

/// A destination, and the squares that must be empty on the way.
type Path<B> = (Square, B);

/// A piece's quiet moves, or its captures, of one gait.
pub(in crate::board) struct Exotic<B> {
    gait: Gait,
    /// For each colour, the squares that it might reach. One colour's table is the other's inverse.
    span: [BySquare<B>; 2],
    /// For each colour and square. A hopper has none.
    paths: [Vec<Vec<Path<B>>>; 2],
    /// Whether a hopper goes along ranks or files, and along diagonals.
    lines: [bool; 2],
}

fn paths<B: Bits>(rules: &Rules, gait: Gait, color: Color, from: Square, way: (Step, u8)) -> Vec<Path<B>> {
    let targets = rules.walk(color, from, way.0, way.1);
    match gait {
        Gait::Lame => {
            let legs = lame_path(way.0).into_iter().map(|step| rules.walk(color, from, step, 1).next());
            let legs = legs.collect::<Option<Vec<_>>>().map(B::from_squares);
            targets.zip(legs).collect()
        }
        Gait::Direct => {
            let pass = |passed: &mut B, to| Some((to, std::mem::replace(passed, *passed | B::of(to))));
            targets.scan(B::EMPTY, pass).collect()
        }
        Gait::Cannon | Gait::Grasshopper => Vec::new(),
    }
}

impl<B: Bits> Exotic<B> {
    /// `mode` is 0 for the quiet moves, and 1 for the captures.
    pub fn all(rules: &Rules, movement: &Movement, mode: usize) -> Vec<Exotic<B>> {
        let mut ways = movement.ways();
        ways.retain(|&(gait, step, ranges)| is_exotic(gait, step, ranges[mode]));
        let of_gait = |ways: &[(Gait, Step, [u8; 2])]| {
            let (gait, ways) = (ways[0].0, || ways.iter().map(|way| (way.1, way.2[mode])));
            let span =
                |color, from| ways().flat_map(move |(step, range)| rules.walk(color, from, step, range));
            let from = |color, from| ways().flat_map(|way| paths(rules, gait, color, from, way)).collect();
            Exotic {
                gait,
                span: Color::BOTH.map(|color| by_square(rules.size, |at| B::from_squares(span(color, at)))),
                paths: Color::BOTH.map(|color| rules.size.squares().map(|at| from(color, at)).collect()),
                lines: [false, true].map(|diagonal| ways().any(|((x, y), _)| (x * y != 0) == diagonal)),
            }
        };
        ways.chunk_by(|a, b| a.0 == b.0).map(of_gait).collect()
    }

    #[inline(always)]
    fn hops(&self) -> bool {
        matches!(self.gait, Gait::Cannon | Gait::Grasshopper)
    }
}

impl<G: Geometry> Tables<G> {
    #[inline(always)]
    pub(in crate::board) fn exotic_reach(
        &self,
        moves: &[Exotic<G::Bits>],
        color: Color,
        from: Square,
        occupied: G::Bits,
    ) -> G::Bits {
        if G::FAIRY && !moves.is_empty() {
            self.reach_of_all(moves, color, from, occupied)
        } else {
            G::Bits::EMPTY
        }
    }

    #[inline(never)]
    fn reach_of_all(
        &self,
        moves: &[Exotic<G::Bits>],
        color: Color,
        from: Square,
        occupied: G::Bits,
    ) -> G::Bits {
        let mut reached = G::Bits::EMPTY;
        for exotic in moves {
            if exotic.hops() {
                reached |= self.hop(exotic, from, occupied) & exotic.span[color.index()][from.index()];
            }
            for &(to, path) in &exotic.paths[color.index()][from.index()] {
                reached |= if (path & occupied).any() { G::Bits::EMPTY } else { G::Bits::of(to) };
            }
        }
        reached
    }

    #[inline(always)]
    fn hop(&self, exotic: &Exotic<G::Bits>, from: Square, occupied: G::Bits) -> G::Bits {
        let seen = |occupied| {
            let straight = if exotic.lines[0] { self.rook(from, occupied) } else { G::Bits::EMPTY };
            if exotic.lines[1] { straight | self.bishop(from, occupied) } else { straight }
        };
        let near = seen(occupied);
        let beyond = seen(occupied & !near) & !near;
        if exotic.gait == Gait::Cannon {
            return beyond;
        }
        let (hurdles, up) = (near & occupied, self.forward(Color::White));
        let wide = hurdles | self.beside(hurdles);
        beyond & (wide | wide.shift(up) | wide.shift(-up))
    }
}

impl<G: Geometry> Board<G> {
    /// The men of `color` that attack `target` by an exotic move.
    #[inline(always)]
    pub(in crate::board) fn exotic_attackers(
        &self,
        t: &Tables<G>,
        color: Color,
        target: Square,
        occupied: G::Bits,
    ) -> G::Bits {
        let mut found = G::Bits::EMPTY;
        if G::FAIRY {
            for man in &t.fairy.exotic {
                let mut aimed = G::Bits::EMPTY;
                for exotic in &man.exotic_capture {
                    aimed |= exotic.span[(!color).index()][target.index()];
                }
                for from in (aimed & self.men(color, man.kind)).squares() {
                    if t.reach_of_all(&man.exotic_capture, color, from, occupied).has(target) {
                        found |= G::Bits::of(from);
                    }
                }
            }
        }
        found
    }

    /// Such a check may be answered off its line, as by moving a cannon's screen away.
    #[inline(always)]
    pub(in crate::board) fn has_exotic_checker(&self, t: &Tables<G>) -> bool {
        G::FAIRY && t.fairy.exotic.iter().any(|man| (self.all_of(man.kind) & self.checkers).any())
    }

    /// The squares where one man more or less could give `color` an exotic attack on the enemy king.
    #[inline(always)]
    pub(super) fn exotic_paths(&self, t: &Tables<G>, color: Color) -> G::Bits {
        let (king, mut squares) = (self.king(!color), G::Bits::EMPTY);
        for man in &t.fairy.exotic {
            for exotic in &man.exotic_capture {
                let aimed = exotic.span[(!color).index()][king.index()] & self.men(color, man.kind);
                for from in aimed.squares() {
                    let line = t.between(from, king);
                    if exotic.hops() && !(line & self.occupied()).without_first().several() {
                        squares |= line;
                    }
                    for &(to, path) in &exotic.paths[color.index()][from.index()] {
                        squares |= if to == king { path } else { G::Bits::EMPTY };
                    }
                }
            }
        }
        squares
    }
}
