//! Finding out whether an engine really plays a variant. Some accept its name and then play chess.

use std::time::Duration;

use symchess_core::text::quote;
use symchess_core::{Game, Perft, Variant};

use super::process::Process;
use super::protocol::{best_move, position_command};
use crate::error::{At, Result, ensure};
use crate::seed::seeded;
use crate::settings::Opening;

/// Random games of these lengths give the test positions, with both sides to move.
const TEST_PLIES: [u32; 6] = [0, 1, 12, 25, 40, 61];

pub fn plays(process: &Process, id: &str, variant: &Variant, timeout: Duration) -> Result<()> {
    // Others may take `go perft` for a search without end.
    let counts_moves = ["stockfish", "symchess"].iter().any(|family| id.to_lowercase().contains(family));
    let (start, rng) = (Game::new(variant.start()), &mut seeded(0, format_args!("verify")));
    for plies in TEST_PLIES {
        let Ok(ongoing) = Opening::random(plies).randomise(&start, rng) else { break };
        let (position, set_up) = (ongoing.game.position(), position_command(&ongoing.game));
        let check = || -> Result<()> {
            if counts_moves {
                let counted = |line: &str| line.strip_prefix("Nodes searched:")?.trim().parse::<u64>().ok();
                let (theirs, ours) = (
                    process.ask(&format!("{set_up}\ngo perft 2"), timeout, counted)?,
                    Perft::new().count(position, 2),
                );
                ensure!(
                    theirs == ours,
                    Engine,
                    "it counts {theirs} ways to play two plies where the rules give {ours}"
                );
            } else {
                let text = process.ask(&format!("{set_up}\ngo depth 1"), timeout, best_move)?;
                ensure!(
                    position.parse_move(&text).is_ok(),
                    Engine,
                    "it answers {}, which is illegal",
                    quote(&text)
                );
            }
            Ok(())
        };
        check().at(|| format!("it does not play {}, as {} shows", variant.name(), position.fen()))?;
    }
    Ok(())
}
