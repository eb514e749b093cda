//! Openings as a user asks for them, with whatever is left out filled in.

use super::opening::{Neutral, Openings, Preparation, Sampling};
use crate::error::{Result, ensure};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpeningKind {
    Neutral,
    Prepared,
    NearBest,
}

/// Without a `kind`, any of the next three means near-best.
#[derive(Clone, Copy, Debug, Default)]
pub struct OpeningChoice {
    pub kind: Option<OpeningKind>,
    pub plies: Option<u32>,
    pub margin: Option<i32>,
    pub moves: Option<u32>,
    pub prepared_plies: Option<u32>,
    pub prepared_games: Option<u32>,
}

impl OpeningChoice {
    /// `None` if nothing was chosen.
    pub fn openings(self) -> Result<Option<Openings>> {
        let OpeningChoice { kind, plies, margin, moves, prepared_plies, prepared_games } = self;
        let kind = kind
            .or((plies.is_some() || margin.is_some() || moves.is_some()).then_some(OpeningKind::NearBest));
        ensure!(
            moves.is_none() || kind == Some(OpeningKind::NearBest),
            Settings,
            "--opening-moves is for near-best openings"
        );
        ensure!(
            prepared_plies.or(prepared_games).is_none() || kind == Some(OpeningKind::Prepared),
            Settings,
            "--prepared-plies and --prepared-games need --openings prepared"
        );
        let neutral = Neutral {
            plies: plies.unwrap_or(Neutral::USUAL.plies),
            margin: margin.unwrap_or(Neutral::USUAL.margin),
        };
        let preparation = Preparation {
            plies: prepared_plies.unwrap_or(Preparation::USUAL.plies),
            games: prepared_games.unwrap_or(Preparation::USUAL.games),
        };
        Ok(kind.map(|kind| match kind {
            OpeningKind::Neutral => Openings::Neutral(neutral),
            OpeningKind::Prepared => Openings::Prepared(preparation, neutral),
            OpeningKind::NearBest => Openings::NearBest(Sampling {
                plies: plies.unwrap_or(Sampling::USUAL.plies),
                moves: moves.unwrap_or(Sampling::USUAL.moves),
                margin: margin.unwrap_or(Sampling::USUAL.margin),
            }),
        }))
    }
}
