//! The legal moves, each with the position after it.

use std::collections::BTreeMap;

use super::{At, Piece, Plain, Right, Shift, index, name};

/// The two squares that name a move, and what it leads to.
type Try<'a> = (At, At, Plain<'a>);

impl<'a> Plain<'a> {
    /// By their coordinates.
    pub fn moves(&self) -> BTreeMap<String, Self> {
        if self.sudden_ending().is_some() { BTreeMap::new() } else { self.moves_if_unfinished() }
    }

    pub(super) fn moves_if_unfinished(&self) -> BTreeMap<String, Self> {
        let mut moves = self.drops();
        if moves.is_empty() || !self.spec.effects.must_drop {
            moves.append(&mut self.board_moves());
        }
        let captures = |next: &Self| next.pieces_of(-self.side).count() < self.pieces_of(-self.side).count();
        if self.spec.must_capture && moves.values().any(captures) {
            moves.retain(|_, next| captures(next));
        }
        let Some(rule) = self.spec.effects.walls else { return moves };
        moves.into_iter().flat_map(|(text, next)| next.with_walls(rule, text)).collect()
    }

    /// Whatever else may be compulsory, and without their walls.
    pub(super) fn board_moves(&self) -> BTreeMap<String, Self> {
        let mut tries = self.castlings();
        for (from, piece) in self.pieces_of(self.side) {
            for capturing in [false, true] {
                let fits = |to: &At| match self.pieces.get(to) {
                    None => !capturing,
                    Some(prey) => {
                        capturing
                            && (prey.side != self.side || (self.spec.self_capture && prey.letter != 'K'))
                    }
                };
                let steps = self.reach(from, capturing).into_iter().filter(fits);
                tries.extend(steps.map(|to| (from, to, self.moved(from, to))));
                let shifts = self.shifts(from, capturing).into_iter().filter(fits);
                tries.extend(shifts.map(|to| (from, to, self.shifted(from, to))));
            }
            if piece.letter == 'P' || self.spec.princes.contains(piece.letter) {
                tries.extend(self.long_steps(from));
            }
            if piece.letter == 'P' {
                let passed =
                    self.passed.iter().flat_map(|(passed, pawn)| passed.iter().map(|&to| (to, *pawn)));
                tries.extend(passed.filter_map(|(to, victim)| self.en_passant(from, to, victim)));
            } else if piece.unmoved {
                tries.extend(self.first_leaps(from).chain(self.swaps(from)));
            }
        }
        // En passant is tried after the plain step, and so replaces it where both are legal.
        let mut moves = BTreeMap::new();
        for (from, to, tried) in tries {
            for (text, next) in self.with_promotions(from, to, Plain { last_move: (from, to), ..tried }) {
                let Some(mut next) = self.finished(from, to, next) else { continue };
                let checks = (!self.spec.checks_allowed || self.spec.checks_to_win > 0) && next.in_check();
                next.checks[index(self.side)] += u32::from(checks);
                if self.spec.checks_allowed || !checks {
                    moves.insert(text, next);
                }
            }
        }
        moves
    }

    /// With the turn passed, and without the rights of the pieces on `squares`.
    pub(super) fn touched(&self, squares: [At; 2]) -> Self {
        let (side, ply, clock) = (-self.side, self.ply + 1, self.clock + 1);
        let mut next = Plain { side, ply, clock, passed: None, took_en_passant: false, ..self.clone() };
        next.rights.retain(|right| !squares.contains(&right.rook) && !squares.contains(&right.king));
        next.last_move = squares.into();
        next.pieces.iter_mut().for_each(|(at, piece)| piece.unmoved &= !squares.contains(at));
        next
    }

    fn moved(&self, from: At, to: At) -> Self {
        let (mut next, spec) = (self.touched([from, to]), self.spec);
        let mut piece = next.pieces.remove(&from).unwrap();
        if spec.shift == "conversion" && piece.shift != Shift::Spent {
            piece.shift = Shift::Spent;
            let others = next.pieces.values_mut().filter(|other| other.side == self.side);
            others
                .filter(|other| other.shift != Shift::Spent)
                .for_each(|other| other.shift = Shift::Required);
        }
        let retreats = spec.backward || spec.pawn_steps(|term| term.moves).any(|step| step.1 < 0);
        next.taken = next.pieces.insert(to, piece);
        if next.taken.is_some() || (piece.letter == 'P' && to.1 != from.1 && !retreats) {
            next.clock = 0;
        }
        next.threaten_kings_leap(piece.letter, to);
        next
    }

    fn threaten_kings_leap(&mut self, letter: char, arrived: At) {
        let Some((king, _)) = self.pieces_of(self.side).find(|(_, piece)| piece.letter == 'K') else {
            return;
        };
        if self.spec.first_move_lost_to.contains(letter) && (king.0 == arrived.0 || king.1 == arrived.1) {
            self.pieces.get_mut(&king).unwrap().unmoved &= !self.spec.first_moves.contains_key(&'K');
        }
    }

    fn shifted(&self, from: At, to: At) -> Self {
        let mut next = self.moved(from, to);
        for (&at, piece) in &mut next.pieces {
            if at == to || (self.spec.shift != "each" && piece.side == self.side) {
                piece.shift = Shift::Spent;
            }
        }
        next
    }

    fn first_leaps(&self, from: At) -> impl Iterator<Item = Try<'a>> {
        let letter = self.pieces[&from].letter;
        let term = self.spec.first_moves.get(&letter).filter(|_| letter != 'K' || !self.in_check());
        let squares = term.into_iter().flat_map(move |term| self.follow(from, term));
        let is_open = move |&to: &At| {
            !self.pieces.contains_key(&to)
                && (letter != 'K' || self.spec.leaps_through_check || self.has_safe_way(from, to))
        };
        squares.filter(is_open).map(move |to| (from, to, self.moved(from, to)))
    }

    /// Whether the king could stand on a square halfway, rounded up or down, without being in check.
    fn has_safe_way(&self, from: At, to: At) -> bool {
        let mut lifted = self.clone();
        lifted.pieces.remove(&from);
        let halfway = [0, 1].map(|up| ((from.0 + to.0 + up) / 2, (from.1 + to.1 + up) / 2));
        let is_step = (from.0 - to.0).abs().max((from.1 - to.1).abs()) == 1;
        is_step || halfway.into_iter().any(|at| !lifted.threatens(-self.side, at, 'K'))
    }

    /// The unmoved neighbours that the unmoved piece on `at` could change places with.
    pub(super) fn swap_partners(&self, at: At) -> impl Iterator<Item = At> {
        let piece = self.pieces[&at];
        let fits = move |other: &Piece| {
            other.unmoved && other.side == piece.side && (other.letter == 'B') != (piece.letter == 'B')
        };
        let beside = [-1, 1].map(|x| (at.0 + x, at.1)).into_iter();
        beside.filter(move |at| self.spec.swap && self.pieces.get(at).is_some_and(fits))
    }

    fn swaps(&self, from: At) -> impl Iterator<Item = Try<'a>> {
        let is_allowed = move |_: &At| self.pieces[&from].letter == 'B' && !self.in_check();
        self.swap_partners(from).filter(is_allowed).map(move |to| {
            let mut next = self.touched([from, to]);
            next.pieces.extend([(to, self.pieces[&from]), (from, self.pieces[&to])]);
            next.pieces.values_mut().for_each(|piece| piece.unmoved &= piece.side != self.side);
            (from, to, next)
        })
    }

    fn long_steps(&self, from: At) -> impl Iterator<Item = Try<'a>> {
        let spec = self.spec;
        let may_double = match &spec.double_step_squares {
            Some(squares) => squares[index(self.side)].contains(&from),
            None => spec.double_step_ranks.contains(&self.own_rank(self.side, from)),
        };
        let steps =
            spec.pawn_steps(|term| term.moves).filter(move |&(x, y)| may_double && y == 1 && x.abs() < 2);
        let longest = 2 + usize::from(spec.triple_step_ranks.contains(&self.own_rank(self.side, from)));
        steps.flat_map(move |step| {
            let free = self.line(from, step).take_while(|at| !self.pieces.contains_key(at));
            let free = Vec::from_iter(free.take(longest));
            (1..free.len()).map(move |last| {
                let (to, passed) = (free[last], spec.en_passant.then(|| (free[..last].to_vec(), free[last])));
                (from, to, Plain { passed, ..self.moved(from, to) })
            })
        })
    }

    fn en_passant(&self, from: At, to: At, victim: At) -> Option<Try<'a>> {
        let step = ((to.0 - from.0) * self.side, (to.1 - from.1) * self.side);
        let has = |step, capturing| {
            self.spec.pawn_steps(|term| if capturing { term.captures } else { term.moves }).any(|s| s == step)
        };
        (self.on_board(to) && has(step, true) && !has(step, false)).then(|| {
            let mut next = Plain { clock: 0, took_en_passant: true, ..self.moved(from, to) };
            next.taken = next.pieces.remove(&victim);
            (from, to, next)
        })
    }

    fn castlings(&self) -> Vec<Try<'a>> {
        let rights = self.rights.iter().filter(|right| right.side == self.side);
        rights.filter_map(|&right| self.castling(right)).collect()
    }

    fn castling(&self, Right { side, wing, king, rook }: Right) -> Option<Try<'a>> {
        let spec = self.spec;
        let file = spec.landings.map_or(king.0 + wing * spec.king_steps, |files| files[index(wing)]);
        let (king_to, rook_to) = ((file, king.1), (file - wing, king.1));
        let span = |a: At, b: At| (a.0.min(b.0)..=a.0.max(b.0)).map(move |file| (file, a.1));
        let is_free = |at| at == king || at == rook || (self.on_board(at) && !self.pieces.contains_key(&at));
        if self.ply < spec.banned_plies || !span(king, king_to).chain(span(rook, rook_to)).all(is_free) {
            return None;
        }
        let mut lifted = self.clone();
        lifted.pieces.remove(&king);
        let is_unsafe = |at| at != king_to && lifted.threatens(-side, at, 'K');
        if self.in_check() || (self.royals(side).any(|at| at == king) && span(king, king_to).any(is_unsafe)) {
            return None;
        }
        let mut next = self.touched([king, rook]);
        let pieces =
            [(king, king_to), (rook, rook_to)].map(|(from, to)| (to, next.pieces.remove(&from).unwrap()));
        next.pieces.extend(pieces);
        next.threaten_kings_leap('K', king_to);
        // The king's two squares name the move, unless they could be read as another.
        let mut alone = Plain { walls: Vec::new(), ..self.clone() };
        alone.pieces.retain(|&at, _| at == king);
        let leaps = spec.first_moves.get(&'K').map_or(Vec::new(), |term| alone.follow(king, term));
        let could_step = alone.reach(king, false).contains(&king_to) || leaps.contains(&king_to);
        let takes_rook = spec.chess960 || could_step || (king_to.0 - king.0) * wing <= 0 || king_to == rook;
        Some((king, if takes_rook { rook } else { king_to }, next))
    }

    fn with_promotions(&self, from: At, to: At, next: Self) -> Vec<(String, Self)> {
        let (spec, text, rank) = (self.spec, name(from) + &name(to), self.own_rank(self.side, to));
        if self.pieces[&from].letter != 'P' && !spec.princes.contains(self.pieces[&from].letter) {
            return vec![(text, next)];
        }

        let is_open = |&letter: &char| {
            let at_start = spec.back_rank.iter().filter(|&&other| other == letter).count();
            self.in_zone(to) && (!spec.lost_only || self.count(self.side, letter) < at_start)
        };
        let mut moves = Vec::new();
        for letter in spec.promotions[index(self.side)].chars().filter(is_open) {
            let mut promoted = Plain { clock: 0, passed: None, ..next.clone() };
            promoted
                .pieces
                .insert(to, Piece { promoted: spec.effects.demote, ..Piece::moved(self.side, letter) });
            moves.push((format!("{text}{}", letter.to_lowercase()), promoted));
        }
        if (moves.is_empty() || spec.optional) && !(rank == spec.ranks && spec.without_vacancy == "blocked") {
            moves.push((text, next));
        }
        moves
    }
}
