//! A learnt opening tree as a table.

use symchess_core::Position;

use crate::error::Result;
use crate::play::repertoire::Node;
use crate::stats::interval::Estimate;

/// A line that was tried in preparation. Its games chose the repertoire, so its score leans high for
/// the side that chose it.
#[non_exhaustive]
pub struct Branch {
    /// In SAN, from the start.
    pub line: Vec<String>,
    pub games: u32,
    /// White's wins, the draws, and Black's wins.
    pub results: [u32; 3],
    /// Whether the repertoire begins so.
    pub is_chosen: bool,
}

impl Branch {
    pub fn white_score(&self) -> Estimate {
        let [wins, draws, losses] = self.results.map(f64::from);
        Estimate::score(wins, draws, losses)
    }
}

/// Each line is followed by those that continue it, the most played first.
pub fn branches(root: &Node, start: &Position) -> Result<Vec<Branch>> {
    let mut found = Vec::new();
    list(root, start, &[], true, &mut found)?;
    Ok(found)
}

fn list(
    node: &Node,
    position: &Position,
    line: &[String],
    is_chosen: bool,
    found: &mut Vec<Branch>,
) -> Result<()> {
    let choice = node.choice(position.turn()).filter(|_| is_chosen);
    let mut tried: Vec<_> = node.children.iter().enumerate().filter(|(_, child)| child.1.games > 0).collect();
    tried.sort_by_key(|&(index, child)| std::cmp::Reverse((child.1.games, Some(index) == choice)));
    for (index, (mv, child)) in tried {
        let (line, is_chosen, mut after) =
            ([line, &[position.san(*mv)]].concat(), Some(index) == choice, position.clone());
        after.play(*mv)?;
        found.push(Branch { line: line.clone(), games: child.games, results: child.results, is_chosen });
        list(child, &after, &line, is_chosen, found)?;
    }
    Ok(())
}
