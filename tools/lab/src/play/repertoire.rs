//! First plies that both sides learn from results: a bandit (UCB) at each node of the opening tree.
//!
//! It uses only arithmetic that IEEE 754 fixes, so the same games follow on every platform.

use symchess_core::{Color, Game, GameResult, Move, Position, Status};

use super::neutral::shuffled_moves;
use crate::error::Result;

/// How far a move's score is raised for being little tried, in standard errors and roughly.
const EXPLORATION: f64 = 0.5;

/// A line of play, with the results of the games that began so.
#[derive(Clone, Default)]
pub struct Node {
    /// With those still being played.
    pub games: u32,
    /// White's wins, the draws, and Black's wins.
    pub results: [u32; 3],
    pub children: Vec<(Move, Node)>,
}

impl Node {
    fn score(&self, color: Color) -> f64 {
        let [wins, draws, losses] = self.results.map(f64::from);
        0.5 + f64::from(color.sign()) * (wins - losses) / (2.0 * (wins + draws + losses).max(1.0))
    }

    /// The first of the children with the greatest `merit`.
    fn best_by<T: PartialOrd>(&self, merit: impl Fn(&Node) -> T) -> Option<usize> {
        let merits = self.children.iter().map(|(_, child)| merit(child)).enumerate();
        merits.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|best| best.0)
    }

    fn most_promising(&self, color: Color) -> Option<usize> {
        let doubt = f64::from((self.games + 2).ilog2());
        self.best_by(|child| child.score(color) + EXPLORATION * (doubt / f64::from(child.games)).sqrt())
    }

    /// The child that the repertoire keeps: the most played, since a best score may be luck.
    pub fn choice(&self, color: Color) -> Option<usize> {
        self.best_by(|child| (child.games, child.score(color)))
    }
}

pub struct Tree {
    start: Position,
    plies: u32,
    /// Orders the moves that nothing tells apart yet.
    seed: u64,
    pub root: Node,
}

impl Tree {
    pub fn new(start: Position, plies: u32, seed: u64) -> Tree {
        Tree { start, plies, seed, root: Node::default() }
    }

    /// Goes down the tree by `pick`, calling `visit` at each node. Of two mirror twins the tree holds one.
    fn walk(
        &mut self,
        mut pick: impl FnMut(&Node, &Game) -> Option<usize>,
        mut visit: impl FnMut(&mut Node),
    ) -> Result<Game> {
        let (mut game, mut node) = (Game::new(self.start.clone()), &mut self.root);
        let mut has_twins = true;
        while game.moves().len() < self.plies as usize && game.status() == Status::Ongoing {
            let position = game.position();
            has_twins &= position.is_own_mirror_image();
            if node.children.is_empty() {
                let is_kept = |mv: &Move| {
                    !has_twins || position.uci(*mv) <= position.uci(position.variant().mirror_move(*mv))
                };
                let moves = shuffled_moves(position, self.seed).into_iter().filter(is_kept);
                node.children = moves.map(|mv| (mv, Node::default())).collect();
            }
            let Some(index) = pick(node, &game) else { break };
            visit(node);
            game.play(node.children[index].0)?;
            node = &mut node.children[index].1;
        }
        visit(node);
        Ok(game)
    }

    fn follow(&mut self, moves: &[Move], visit: impl FnMut(&mut Node)) -> Result<()> {
        let pick = |node: &Node, game: &Game| {
            node.children.iter().position(|child| Some(&child.0) == moves.get(game.moves().len()))
        };
        self.walk(pick, visit).map(drop)
    }

    /// The line to try next, which is counted as begun in this many games.
    pub fn explore(&mut self, games: u32) -> Result<Game> {
        self.walk(|node, game| node.most_promising(game.position().turn()), |node| node.games += games)
    }

    /// Counts a game that `explore` did not give.
    pub fn begin(&mut self, moves: &[Move]) -> Result<()> {
        self.follow(moves, |node| node.games += 1)
    }

    pub fn finish(&mut self, moves: &[Move], result: GameResult) -> Result<()> {
        let Some(score) = result.score(Color::Black) else { return Ok(()) };
        self.follow(moves, |node| node.results[(2.0 * score) as usize] += 1)
    }

    /// The line that both sides have settled on.
    pub fn repertoire(&mut self) -> Result<Game> {
        self.walk(|node, game| node.choice(game.position().turn()), |_| ())
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use symchess_core::Variant;

    use super::*;
    use crate::seed::seeded;

    #[test]
    fn each_side_finds_its_best_move() {
        let chess = Variant::builtin("chess").unwrap();
        let (mut tree, mut rng) = (Tree::new(chess.start(), 2, 1), seeded(1, format_args!("test")));
        let names =
            |line: &Game| Vec::from_iter(line.moves().iter().map(|&mv| line.start().uci(mv))).join(" ");
        for _ in 0..100 {
            for line in Vec::from_iter((0..32).map(|_| tree.explore(1).unwrap())) {
                let chance = match names(&line).as_str() {
                    "b2b3 h7h6" => 0.62,
                    other if other.starts_with("b2b3") => 0.9,
                    _ => 0.4,
                };
                let winner = if rng.random_bool(chance) { Color::White } else { Color::Black };
                tree.finish(line.moves(), GameResult::Win(winner)).unwrap();
            }
        }
        assert_eq!(names(&tree.repertoire().unwrap()), "b2b3 h7h6");
    }

    #[test]
    fn mirror_twins_share_a_branch() {
        let mut tree = Tree::new(Variant::builtin("russian").unwrap().start(), 1, 1);
        tree.explore(1).unwrap();
        // Two moves of the e-pawn, and ten pairs.
        assert_eq!(tree.root.children.len(), 12);
    }
}
