//! Opening theory: a tree of the best lines from a variant's start, with the scores of deep searches backed up.

mod growth;
mod lines;
mod searching;

use std::collections::HashMap;
use std::path::Path;

pub use growth::Researcher;
use symchess_core::{Game, Move, Status, Variant};
use symchess_search::Eval;

use crate::error::{At, Result, ensure};
use crate::stats::strong::Assessment;
use crate::store::theory::{self, SearchedMove, SearchedPosition};

/// A move that loses no more centipawns than this is a good one.
pub const GOOD_MARGIN: i32 = 30;
/// A larger lead, or a forced win, is no surer to win than this one.
const DECISIVE: i32 = 2000;
/// The centipawns by which a theory of a million nodes is doubted for what it has not seen. Four times the nodes halve that.
const SHALLOWNESS: f64 = 8.0;

/// A position's start, its plies from there, and its hash. Lines that transpose share it, and none can come back to it.
type Place = (u64, usize, u64);

fn place(game: &Game) -> Place {
    (game.start().key(), game.moves().len(), game.position().key())
}

fn is_mate(score: i32) -> bool {
    Eval::new(score).mate.is_some()
}

/// A move of a position that has been searched. Scores are centipawns for the mover.
pub struct Choice {
    /// The move, and those that the search expects to follow it.
    pub line: Vec<Move>,
    /// Backed up from the position that it leads to, if that has been searched.
    pub score: i32,
    /// How much worse than the best move it looks at a depth of one ply.
    pub glance: i32,
    /// The score by each network alone.
    scores: Vec<i32>,
    leads_to: Place,
    /// Whether no search of the position after it would tell more.
    is_settled: bool,
}

pub struct Node {
    pub game: Game,
    /// Best first. Of two mirror twins there is one.
    pub choices: Vec<Choice>,
}

#[derive(Default)]
pub struct Theory {
    nodes: Vec<Node>,
    places: HashMap<Place, usize>,
}

impl Choice {
    fn read(game: &Game, searched: &SearchedMove) -> Result<Choice> {
        let (mut after, scores) = (game.clone(), searched.scores.clone());
        let line = searched.line.split_whitespace().map(|text| after.play_text(text));
        let line = line.collect::<Result<Vec<_>, _>>()?;
        let is_in_range = |score: &i32| (-32_000..=32_000).contains(score);
        ensure!(!line.is_empty() && !scores.is_empty(), Data, "a move or its score is missing");
        ensure!(scores.iter().all(is_in_range), Data, "a score is out of range");
        line[1..].iter().for_each(|_| _ = after.undo());
        // A forced win that one network finds is there for all.
        let mate = scores.iter().copied().filter(|&score| is_mate(score)).max_by_key(|score| score.abs());
        Ok(Choice {
            score: mate.unwrap_or(scores.iter().sum::<i32>() / scores.len() as i32),
            scores: mate.map_or(scores.clone(), |mate| vec![mate; scores.len()]),
            glance: searched.glance,
            leads_to: place(&after),
            is_settled: searched.is_settled || after.status() != Status::Ongoing,
            line,
        })
    }
}

impl Node {
    pub fn score(&self) -> i32 {
        self.choices[0].score
    }

    /// The centipawns that `choice` gives away.
    pub fn loss(&self, choice: &Choice) -> i32 {
        self.score() - choice.score
    }

    fn scores(&self) -> Vec<i32> {
        let best =
            |network: usize| self.choices.iter().filter_map(|own| own.scores.get(network).copied()).max();
        (0..).map_while(best).collect()
    }
}

impl Theory {
    /// As much as `file` holds, which is nothing if there is none.
    pub fn read(variant: &Variant, file: &Path) -> Result<Theory> {
        let mut tree = Theory::default();
        tree.extend(variant, &theory::read(file)?).at(|| format!("{} is damaged", file.display()))?;
        Ok(tree)
    }

    fn extend(&mut self, variant: &Variant, positions: &[SearchedPosition]) -> Result<()> {
        for SearchedPosition { start, line, moves } in positions {
            let mut game = Game::new(variant.position(start)?);
            line.split_whitespace().try_for_each(|text| game.play_text(text).map(drop))?;
            ensure!(!moves.is_empty(), Data, "a position has no moves");
            let choices =
                moves.iter().map(|searched| Choice::read(&game, searched)).collect::<Result<_>>()?;
            self.places.insert(place(&game), self.nodes.len());
            self.nodes.push(Node { game, choices });
        }
        self.back_up();
        Ok(())
    }

    /// Minimax, from the longest lines to the start.
    fn back_up(&mut self) {
        // A win is one ply further from the position before.
        let before = |score: i32| -score + if is_mate(score) { score.signum() } else { 0 };
        for index in self.by_depth().into_iter().rev() {
            let mut choices = std::mem::take(&mut self.nodes[index].choices);
            for choice in &mut choices {
                if let Some(child) = self.after(choice) {
                    choice.score = before(child.score());
                    choice.scores = child.scores().into_iter().map(before).collect();
                }
            }
            // The order must not depend on how often it was sorted, or a theory would change when it is read again.
            let position = self.nodes[index].game.position();
            let side = |choice: &Choice| searching::seen_by_mover(position, choice.line[0]);
            choices.sort_by_cached_key(|choice| (-choice.score, side(choice)));
            self.nodes[index].choices = choices;
        }
    }

    /// The places of the nodes, with each one after all that lead to it.
    fn by_depth(&self) -> Vec<usize> {
        let mut order = Vec::from_iter(0..self.nodes.len());
        order.sort_by_key(|&index| self.nodes[index].game.moves().len());
        order
    }

    /// The position that `choice` leads to, if that has been searched.
    pub fn after(&self, choice: &Choice) -> Option<&Node> {
        self.places.get(&choice.leads_to).map(|&index| &self.nodes[index])
    }

    /// One for each start. A variant that shuffles its pieces has several.
    pub fn roots(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|node| node.game.moves().is_empty())
    }

    pub fn positions(&self) -> usize {
        self.nodes.len()
    }

    /// Each position that a start leads to, with the fewest centipawns that the two sides give away on the way.
    pub fn with_losses(&self) -> Vec<(&Node, i32)> {
        let at_first = |node: &Node| node.game.moves().is_empty().then_some(0_i32);
        let (mut losses, mut found) = (Vec::from_iter(self.nodes.iter().map(at_first)), Vec::new());
        for index in self.by_depth() {
            let (node, Some(so_far)) = (&self.nodes[index], losses[index]) else { continue };
            for choice in &node.choices {
                if let Some(&child) = self.places.get(&choice.leads_to) {
                    let loss = so_far.saturating_add(node.loss(choice));
                    losses[child] = Some(losses[child].map_or(loss, |known| known.min(loss)));
                }
            }
            found.push((node, so_far));
        }
        found
    }

    /// Of a theory of this many `nodes`. None if no start has been searched.
    pub fn assessment(&self, nodes: u64) -> Option<Assessment> {
        let for_white = |root: &Node, score: i32| {
            f64::from(root.game.position().turn().sign() * score.clamp(-DECISIVE, DECISIVE))
        };
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        let variance_of_mean = |values: &[f64]| {
            let squares = Vec::from_iter(values.iter().map(|value| (value - mean(values)).powi(2)));
            mean(&squares) / (values.len() - 1).max(1) as f64
        };
        let root = self.roots().next()?;
        let by_start = Vec::from_iter(self.roots().map(|root| for_white(root, root.score())));
        let by_network = Vec::from_iter(root.scores().into_iter().map(|score| for_white(root, score)));
        let samples = if by_start.len() > 1 { &by_start } else { &by_network };
        let shallowness = SHALLOWNESS.powi(2) * 1e6 / nodes as f64;
        Some(Assessment { score: mean(&by_start), error: (variance_of_mean(samples) + shallowness).sqrt() })
    }
}
