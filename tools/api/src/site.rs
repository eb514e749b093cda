//! What a published site knows before its engine starts. It is written into the site's page.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use symchess_core::Variant;

use crate::error::Result;
use crate::records::GameRecord;
use crate::runs::Continuation;
use crate::sheet::Sheet;
use crate::variant::{Choice, Start};

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Site {
    pub setup: Setup,
    pub start: Start,
    /// The network of each variant that has one, by its name. Any other has the one for the empty name.
    pub networks: BTreeMap<String, String>,
    /// None in the whole app.
    pub published: Option<Published>,
}

/// What the engine is told when it starts.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Setup {
    /// The name and the text of each built-in variant.
    pub builtins: Vec<(String, String)>,
    /// The variant that a page gets when it names none.
    pub own: Choice,
    pub parent: Option<String>,
}

/// One variant, and what is known of it.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Published {
    pub sheet: Sheet,
    pub study: Option<Study>,
    /// The name of each file to download, and what it holds.
    pub files: Vec<(String, String)>,
}

/// What the engine has found by playing a variant.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Study {
    /// The answer first, and then how far it reaches.
    pub verdict: Vec<String>,
    pub cautions: Vec<String>,
    /// White's wins, the draws, and Black's wins.
    pub results: [u32; 3],
    pub values: Vec<PieceValue>,
    /// How many games the values rest on.
    pub valued: u32,
    pub openings: Vec<Opening>,
    /// What games went on with after some moves, which are in coordinates with spaces between.
    pub tree: BTreeMap<String, Vec<Continuation>>,
    pub games: Vec<GameRecord>,
    /// The solver has the first move and the last.
    pub puzzles: Vec<GameRecord>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PieceValue {
    pub letter: char,
    /// In pawns, with the ends of its 95% interval. None where the games cannot tell.
    pub pawns: Option<[f64; 3]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum OpeningKind {
    Forced,
    Main,
    First,
    Only,
    Trap,
}

/// A line of the opening guide.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Opening {
    pub kind: OpeningKind,
    /// Such as `1. e4 e5 2. Qh5? Nc6!`.
    pub text: String,
    /// For White, such as `+0.25`.
    pub score: String,
    pub record: GameRecord,
}

impl Setup {
    pub fn of(variant: &Variant) -> Setup {
        let own = Choice::of(variant);
        Setup {
            builtins: symchess_data::VARIANTS
                .iter()
                .map(|&(name, text)| (name.into(), text.into()))
                .collect(),
            own: Choice { rules: own.rules.map(|_| variant.to_toml_with_description()), ..own },
            parent: variant.ancestors().first().map(ToString::to_string),
        }
    }

    pub fn variant(&self) -> Result<Variant> {
        let Some(rules) = &self.own.rules else { return Ok(Variant::builtin(&self.own.variant)?) };
        let variant = Variant::from_toml(&self.own.variant, rules)?;
        let parent = self.parent.as_deref().map(Variant::builtin).transpose()?;
        Ok(parent.map_or(Ok(variant.clone()), |parent| variant.adopted_by(&parent))?)
    }
}

impl Site {
    /// The site of one variant, with its rules alone. Its engine has the network called `network`.
    pub fn of(variant: &Variant, network: &str) -> Site {
        let mut start = Start::of(variant);
        start.variants.truncate(1);
        Site {
            setup: Setup::of(variant),
            start,
            networks: [(variant.name().into(), network.into())].into(),
            published: Some(Published { sheet: Sheet::of(variant), study: None, files: Vec::new() }),
        }
    }
}
