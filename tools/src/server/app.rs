//! What the server keeps between requests, and what it hands to the API.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use symchess_api::{Environment, Exact, ExactMove, Probed};
use symchess_core::{Color, Position, Variant};
use symchess_lab::jobs::learning::describe;
use symchess_lab::{Context, tables_of};
use symchess_search::{Host, System, Weights};
use tempfile::TempDir;

use crate::equipment::Equipment;
use crate::terminal::print::note;

/// With this few pieces, a user expects a table and is told why there is none.
const FEW_PIECES: usize = 5;

pub struct Entry {
    pub name: String,
    pub folder: PathBuf,
}

/// A test of balance, which a later request with its settings continues.
pub struct Test {
    pub variant: Variant,
    pub baseline: Variant,
    pub nodes: u64,
    pub games: u32,
    /// Removed when the server stops.
    pub folder: TempDir,
    /// Its number among the runs, once it has a report.
    pub run: Option<usize>,
}

#[derive(Default)]
pub struct State {
    /// A page names a run by its place here, and never by a path.
    pub runs: Vec<Entry>,
    pub tests: Vec<Test>,
    pub last_test: Option<Context>,
}

pub struct App {
    equipment: Equipment,
    state: Mutex<State>,
}

impl App {
    pub fn new(equipment: Equipment, runs: Vec<Entry>) -> App {
        App { equipment, state: Mutex::new(State { runs, ..State::default() }) }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn exact(&self, weights: &Weights, position: &Position) -> Result<Exact, String> {
        let Some(tables) = tables_of(weights) else {
            return Err(self.equipment.tables_problem(position.variant()).unwrap_or_else(|| {
                "there are no endgame tables; `symchess serve --tables` names a folder of them".into()
            }));
        };
        if position.has_rights() {
            return Err("the endgame tables hold no position with a right to castle or leap".into());
        }
        let value = tables.probe(position).map_err(|cause| cause.to_string())?;
        let moves = tables.moves(position).map_err(|cause| cause.to_string())?.into_iter();
        let moves = moves.map(|(mv, value)| ExactMove {
            uci: position.uci(mv),
            san: position.san(mv),
            value: value.to_string(),
        });
        Ok(Exact { value: value.to_string(), in_time: value.is_in_time(position), moves: moves.collect() })
    }
}

impl Environment for App {
    fn variant(&self) -> &Variant {
        self.equipment.variant()
    }

    fn weights(&self, variant: &Variant) -> Weights {
        let is_new = !self.equipment.knows(variant) && !self.variant().same_rules(variant);
        let weights = self.equipment.weights(variant, |cause| note!("warning: {cause}"));
        if is_new {
            note!("{}", describe(&weights));
        }
        weights
    }

    fn host(&self) -> Arc<dyn Host> {
        Arc::new(System::default())
    }

    fn seed(&self) -> u64 {
        std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as u64)
    }

    fn probe(&self, weights: &Weights, position: &Position) -> Option<Probed> {
        let pieces = Color::BOTH.into_iter().flat_map(|color| position.men(color)).count();
        let most = weights.tables().map_or(0, |tables| tables.max_pieces()).max(FEW_PIECES);
        (pieces <= most).then(|| {
            self.exact(weights, position).map_or_else(|cause| Probed::Missing { cause }, Probed::Exact)
        })
    }
}
