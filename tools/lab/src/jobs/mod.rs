//! The jobs. Each has its `Settings`, and a `run` that turns them into a result.

pub mod balance;
pub mod bench;
mod cycle;
pub mod import;
pub mod matches;
pub mod merge;
pub mod perft;
mod precision;
pub mod report;
pub mod selfplay;
mod trial;
pub mod tune;
pub mod values;

use std::path::PathBuf;

use crate::analysis::Analysis;
use crate::context::Context;
use crate::error::Result;
use crate::files::PAGE;
use crate::report::games_page;
use crate::store::Run;
use crate::store::lock::Lock;

/// Games, and what they show.
///
/// A job that is cancelled while it plays still gives this, for the games that it finished.
/// [`Context::check`] tells that from a whole run.
#[non_exhaustive]
pub struct Reported {
    pub analysis: Analysis,
    /// The HTML page.
    pub page: PathBuf,
}

/// Writes a run's derived files.
fn conclude((run, _lock): (Run, Lock), context: &Context) -> Result<Reported> {
    let page = run.folder.join(PAGE);
    let analysis = Analysis::write(run, &context.uncancellable())?;
    games_page(&analysis)?.write(&page)?;
    Ok(Reported { analysis, page })
}
