//! Where one piece can go, whatever becomes of his king.

use super::spec::{Gait, Term};
use super::{At, Plain, Shift};

impl Plain<'_> {
    /// The squares that the piece on `from` could move to if empty, or capture on if not.
    /// The double step, castling, the swap and the shift are apart.
    pub(super) fn reach(&self, from: At, capturing: bool) -> Vec<At> {
        let piece = self.pieces[&from];
        let leaps =
            |steps: Vec<At>| steps.into_iter().flat_map(|step| self.line(from, step).next()).collect();
        match (self.spec.pieces.get(&piece.letter), piece.letter) {
            _ if piece.shift == Shift::Required => Vec::new(),
            (Some(terms), _) => (terms.iter())
                .filter(|term| if capturing { term.captures } else { term.moves })
                .flat_map(|term| self.follow(from, term))
                .collect(),
            (None, 'K') => leaps((0..9).filter(|&n| n != 4).map(|n| (n % 3 - 1, n / 3 - 1)).collect()),
            (None, _) => leaps(self.pawn_steps(from, capturing)),
        }
    }

    fn pawn_steps(&self, from: At, capturing: bool) -> Vec<At> {
        let (spec, rank) = (self.spec, self.own_rank(self.pieces[&from].side, from));
        let veteran = spec.veteran_rank > 0 && rank >= spec.veteran_rank;
        let wide = veteran && spec.veteran_captures == "all";
        let (ahead, diagonal, sideways) =
            if capturing { (wide, true, wide) } else { (true, veteran, veteran || spec.sideways) };
        let back = !capturing && spec.backward && rank > 2;
        let ways = [
            ((0, 1), ahead),
            ((1, 1), diagonal),
            ((-1, 1), diagonal),
            ((1, 0), sideways),
            ((-1, 0), sideways),
            ((0, -1), back),
        ];
        ways.iter().filter(|way| way.1).map(|way| way.0).collect()
    }

    /// The squares that the piece on `from` comes to by repeating his own `step`, up to an edge or a hole.
    pub(super) fn line(&self, from: At, (x, y): At) -> impl Iterator<Item = At> {
        let side = self.pieces[&from].side;
        (1..).map(move |n| (from.0 + n * x * side, from.1 + n * y * side)).take_while(|&at| self.on_board(at))
    }

    pub(super) fn follow(&self, from: At, term: &Term) -> Vec<At> {
        let mut squares = Vec::new();
        for &step in &term.steps {
            if let (Gait::Gryphon, Some(corner)) = (term.gait, self.line(from, step).next()) {
                squares.extend(self.beyond_corner(from, corner));
            }
            let (mut hopped, mut last_was_full) = (0, false);
            for at in self.line(from, step).take(term.range) {
                let lands = match term.gait {
                    Gait::Direct | Gait::Gryphon => hopped == 0,
                    Gait::Lame => self.legs_are_free(from, step),
                    Gait::Cannon => hopped == 1,
                    Gait::Grasshopper => hopped == 1 && last_was_full,
                };
                squares.extend(lands.then_some(at));
                last_was_full = self.pieces.contains_key(&at);
                hopped += u32::from(last_was_full);
            }
        }
        squares
    }

    /// Where a gryphon gets to by way of `corner`, if that is empty.
    fn beyond_corner(&self, from: At, corner: At) -> Vec<At> {
        let mut squares = Vec::new();
        for (x, y) in [(corner.0 - from.0, 0), (0, corner.1 - from.1)] {
            let mut at = corner;
            while !self.pieces.contains_key(&at) && self.on_board((at.0 + x, at.1 + y)) {
                at = (at.0 + x, at.1 + y);
                squares.push(at);
            }
        }
        squares
    }

    /// A lame leap goes straight until only diagonal steps are left.
    fn legs_are_free(&self, from: At, (x, y): At) -> bool {
        let length = x.abs().max(y.abs());
        (1..length).all(|n| {
            let done = |whole: i32| whole.signum() * (whole.abs() - (length - n)).max(0);
            self.line(from, (done(x), done(y))).next().is_some_and(|at| !self.pieces.contains_key(&at))
        })
    }

    pub(super) fn shifts(&self, from: At, capturing: bool) -> Vec<At> {
        let allowed = self.pieces[&from].shift != Shift::Spent && (!capturing || self.spec.shift_captures);
        let around = [(0, 1), (0, -1), (1, 0), (-1, 0)].map(|(x, y)| (from.0 + x, from.1 + y));
        around.into_iter().filter(|&at| allowed && self.on_board(at)).collect()
    }

    pub(super) fn attackers(&self, target: At, by: i32) -> impl Iterator<Item = At> {
        self.pieces_of(by).map(|(from, _)| from).filter(move |&from| {
            self.reach(from, true).contains(&target) || self.shifts(from, true).contains(&target)
        })
    }
}
