//! The best moves of each searched position, and their cell of `games.csv`.

use symchess_core::text::quote;
use symchess_core::{Move, Position};

use crate::error::{Result, error};

/// Only the runs that store policies have it.
pub const COLUMN: &str = "policy";
/// Keeps a game's line within what its reader takes.
pub const MAX_MOVES_IN_A_GAME: u32 = 48_000;
/// Stands for a ply that was not searched. A spreadsheet would run a cell that starts with a dash.
const UNSEARCHED: &str = "*";

/// Moves with their centipawns for White, best first.
pub type Policy = Vec<(Move, i16)>;

/// As `e2e4:31/d2d4:25`.
pub fn write(position: &Position, policy: &Policy) -> String {
    let entries: Vec<String> =
        policy.iter().map(|&(mv, score)| format!("{}:{score}", position.uci(mv))).collect();
    if entries.is_empty() { UNSEARCHED.into() } else { entries.join("/") }
}

pub fn read(position: &Position, text: &str) -> Result<Policy> {
    let entry = |entry: &str| {
        let (mv, score) = (entry.split_once(':').and_then(|(mv, score)| Some((mv, score.parse().ok()?))))
            .ok_or_else(|| {
                error!(Data, "{COLUMN} has {}, which is not a move and its score", quote(entry))
            })?;
        Ok((position.parse_move(mv)?, score))
    };
    text.split('/').filter(|_| text != UNSEARCHED).map(entry).collect()
}
