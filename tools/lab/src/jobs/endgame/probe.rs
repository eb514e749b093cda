//! Looking positions up.

use std::path::PathBuf;

use symchess_core::{Move, Position};
use symchess_endgame::{Material, Value};

use super::Place;
use crate::context::Context;
use crate::error::{Result, error};
use crate::files::guard::Inputs;
use crate::files::input::for_each_epd;
use crate::files::tables::Shelf;

#[derive(Clone, Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("what").required(true).args(["fen", "epd"]))]
#[non_exhaustive]
pub struct ProbeSettings {
    /// One position
    #[arg(long)]
    pub fen: Option<String>,
    /// A file with a position on each line
    #[arg(long, value_name = "FILE")]
    pub epd: Option<PathBuf>,
    #[command(flatten)]
    pub place: Place,
}

/// What the tables say of a position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    pub position: Position,
    /// For the side to move, as if there were no move rule and no castling.
    pub value: Value,
    /// None where there is no legal move.
    pub best_move: Option<Move>,
}

fn answer(shelf: &mut Shelf, position: Position) -> Result<Answer> {
    shelf.load(&Material::of(&position)?)?;
    let best_move = shelf.tables.moves(&position)?.first().map(|best| best.0);
    Ok(Answer { value: shelf.tables.probe(&position)?, best_move, position })
}

/// Answers for each position, in order. It reads only the tables that they need.
pub fn probe(settings: &ProbeSettings, context: &Context) -> Result<Vec<Answer>> {
    let variant = Inputs::default().variant(&settings.place.variant, context)?;
    let (mut shelf, mut answers) = (Shelf::find(&settings.place.tables, &variant)?, Vec::new());
    match &settings.epd {
        None => {
            let fen = settings.fen.as_deref().unwrap_or_default();
            let position = variant.position(fen).map_err(|cause| error!(Settings, "{cause}"))?;
            answers.push(answer(&mut shelf, position)?);
        }
        Some(path) => {
            for_each_epd(&variant, path, |_, epd| {
                context.check()?;
                answer(&mut shelf, epd.position).map(|found| answers.push(found))
            })?;
        }
    }
    if answers.iter().any(|answer| answer.position.has_rights()) {
        context
            .warn("the tables ignore castling and first-move rights, so they answer as if there were none");
    }
    let is_late = |answer: &&Answer| !answer.value.is_in_time(&answer.position);
    match answers.iter().filter(is_late).count() {
        0 => {}
        1 => context.note("The tables ignore the move rule, which may come before one of these mates."),
        late => context
            .note(format!("The tables ignore the move rule, which may come before {late} of these mates.")),
    }
    Ok(answers)
}
