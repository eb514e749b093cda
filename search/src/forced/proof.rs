//! Checking a win that the search claims, by playing every defence until the rules end the game.
//!
//! The search only proposes the winner's moves, so its pruning and its hash table cannot make a proof wrong.

use std::collections::HashMap;

use symchess_core::{Color, Game, GameResult, Move};

use crate::score::{MATE, MAX_PLY};
use crate::{Engine, Limits, Line};

/// What starting a search costs, counted in nodes.
const NODES_PER_CALL: u64 = 20;

/// Why a claim was not proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// There is a defence after which the search sees no win.
    Refuted,
    /// The defences are too many for the budget.
    TooLarge,
}

pub struct Prover<'a> {
    engine: &'a mut Engine,
    winner: Color,
    /// The most that one search may take.
    search_nodes: u64,
    nodes_left: u64,
    /// By a position's key and the plies left of any count: its halfmove clock, and its win. Each such win is
    /// longer than those that it leads to, so following them never repeats a position.
    proved: HashMap<(u64, Option<u32>), (u16, Vec<Move>)>,
}

/// The plies to the end, if `line` is won for the side that moves first in it.
fn plies_to_win(line: &Line) -> Option<usize> {
    line.score.mate_in().filter(|&moves| moves > 0).map(|_| (MATE - line.score.centipawns()) as usize)
}

impl<'a> Prover<'a> {
    pub fn new(engine: &'a mut Engine, winner: Color, search_nodes: u64, total_nodes: u64) -> Prover<'a> {
        Prover { engine, winner, search_nodes, nodes_left: total_nodes, proved: HashMap::new() }
    }

    /// The win against the longest defence. It is expected to take at most `plies`, but may take more.
    pub fn prove(&mut self, game: &mut Game, plies: usize) -> Result<Vec<Move>, Failure> {
        match game.result() {
            GameResult::Unknown if game.moves().len() >= MAX_PLY => return Err(Failure::TooLarge),
            GameResult::Unknown => {}
            result if result == GameResult::Win(self.winner) => return Ok(Vec::new()),
            _ => return Err(Failure::Refuted),
        }
        let position = game.position();
        let (key, clock) = ((position.key(), position.count_left()), position.halfmove_clock());
        if let Some((_, line)) =
            self.proved.get(&key).filter(|known| clock <= known.0 && known.1.len() <= plies)
        {
            return Ok(line.clone());
        }
        let (moves, plies) = if position.turn() == self.winner {
            self.propose(game, plies).map(|(mv, plies)| (vec![mv], plies))?
        } else {
            (position.legal_moves(), plies)
        };
        let mut longest = Vec::new();
        for mv in moves {
            game.play(mv).map_err(|_| Failure::Refuted)?;
            let rest = self.prove(game, plies.saturating_sub(1));
            game.undo();
            let rest = rest?;
            if rest.len() >= longest.len() {
                longest = [vec![mv], rest].concat();
            }
        }
        if self.proved.get(&key).is_none_or(|known| longest.len() < known.1.len()) {
            self.proved.insert(key, (clock, longest.clone()));
        }
        Ok(longest)
    }

    /// The winner's move, and the plies in which it should win.
    fn propose(&mut self, game: &Game, plies: usize) -> Result<(Move, usize), Failure> {
        // A search for a mate stops when it has one, but prunes too little to see a distant one.
        for mate in [Some(plies.div_ceil(2).max(1) as u32), None] {
            let report = self.engine.search(game, &Limits { mate, ..Limits::nodes(self.search_nodes) });
            let spent = report.nodes + NODES_PER_CALL;
            self.nodes_left = self.nodes_left.checked_sub(spent).ok_or(Failure::TooLarge)?;
            if let Some(found) =
                report.lines.first().and_then(|line| Some((line.moves[0], plies_to_win(line)?)))
            {
                return Ok(found);
            }
        }
        Err(Failure::Refuted)
    }
}

#[cfg(test)]
mod tests {
    use symchess_core::Variant;

    use super::*;
    use crate::Weights;

    fn claim(fen: &str, plies: usize, total_nodes: u64) -> Result<usize, Failure> {
        let chess = Variant::builtin("chess").unwrap();
        let engine = &mut Engine::new(&Weights::untuned(&chess), 1 << 16, 1);
        let game = &mut Game::new(chess.position(fen).unwrap());
        Prover::new(engine, Color::White, 5000, total_nodes).prove(game, plies).map(|line| line.len())
    }

    #[test]
    fn a_claim_stands_only_if_every_defence_loses() {
        // Morphy's problem: 1. Ra6 and mate next move.
        let morphy = "kbK5/pp6/1P6/8/8/8/8/R7 w";
        assert_eq!(claim(morphy, 3, 100_000), Ok(3));
        assert_eq!(claim(morphy, 3, 30), Err(Failure::TooLarge));
        // Ra8 would mate, if Black did not make room first.
        assert_eq!(claim("6k1/5ppp/8/8/8/8/8/R3K3 b", 2, 100_000), Err(Failure::Refuted));
        // Black's only move is the fiftieth.
        assert_eq!(claim("k7/8/1K6/8/8/8/8/7R b - - 0 90", 2, 100_000), Ok(2));
        assert_eq!(claim("k7/8/1K6/8/8/8/8/7R b - - 99 90", 2, 100_000), Err(Failure::Refuted));
    }
}
