//! `symchess tune`, `train` and `values`.

use anyhow::Result;
use symchess_lab::jobs::tune::Trail;
use symchess_lab::jobs::{train, tune, values};
use symchess_lab::piece_values;

use super::args::Job;
use crate::terminal::{self, print::say};

fn show_trail(trail: &Trail) {
    match trail {
        Trail::Fit { summary, curve } => say!("{summary}\nThe loss curve is in {}", curve.display()),
        Trail::Generations(folder) => {
            say!("Each generation's games, loss curve and test are in {}", folder.display())
        }
    }
}

pub fn tune(Job { settings, threads }: Job<tune::Settings>) -> Result<()> {
    let tuned = tune::run(&settings, &threads.context())?;
    show_trail(&tuned.trail);
    say!("The weights are in {}: {}", settings.out.display(), piece_values(&tuned.weights));
    say!("The report is {}", tuned.page.display());
    Ok(())
}

pub fn train(Job { settings, threads }: Job<train::Settings>) -> Result<()> {
    let trained = train::run(&settings, &threads.context())?;
    for trained in [&trained].into_iter().chain(&trained.others) {
        show_trail(&trained.trail);
        say!("The network is in {}\nThe report is {}", trained.file.display(), trained.page.display());
    }
    Ok(())
}

pub fn values(Job { settings, threads }: Job<values::Settings>) -> Result<()> {
    let measured = values::run(&settings, &threads.context())?;
    terminal::values::print(&measured);
    say!("Intervals are 95%. The values are in {}", settings.out.display());
    say!("The report is {}", measured.page.display());
    Ok(())
}
