//! Turning run folders into tables and one page.

use std::path::PathBuf;

use super::Reported;
use crate::analysis::Analysis;
use crate::analysis::starts::StartSearches;
use crate::context::Context;
use crate::error::{Result, bail, ensure};
use crate::files::companions::publish;
use crate::files::guard::Inputs;
use crate::files::lock::Lock;
use crate::files::output::{Output, Replacement};
use crate::files::owners::Owner;
use crate::files::paths::folder_of;
use crate::files::{MANIFEST, PAGE};
use crate::report::games_page;
use crate::store::Run;

#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct Settings {
    /// Run folders
    #[arg(required = true, value_name = "DIR")]
    pub folders: Vec<PathBuf>,
    /// The variant to compare the others with [default: chess, or else the first]
    #[arg(long, value_name = "NAME")]
    pub baseline: Option<String>,
    /// A folder for the page and its CSV files, or the page's own name if it ends in .html
    /// [default: the run folder, or `report` for several folders or another baseline]
    #[arg(long, value_name = "PATH")]
    pub out: Option<PathBuf>,
    /// Also write each plot as an SVG file, beside the CSV files
    #[arg(long)]
    pub svg: bool,
}

/// Also writes each folder's own derived files again, where it may.
pub fn run(settings: &Settings, context: &Context) -> Result<Reported> {
    let Settings { folders, baseline, .. } = settings;
    ensure!(!folders.is_empty(), Settings, "no run folder is given");
    let runs = folders.iter().map(|folder| Run::open(folder)).collect::<Result<Vec<_>>>()?;
    let real_paths: Vec<_> = folders.iter().filter_map(|folder| folder.canonicalize().ok()).collect();
    if let Some(twice) = (1..real_paths.len()).find(|&index| real_paths[..index].contains(&real_paths[index]))
    {
        bail!(Settings, "the folder {} is given twice", folders[twice].display());
    }
    let is_plain = runs.len() == 1 && baseline.is_none();
    let out =
        settings.out.clone().unwrap_or_else(|| if is_plain { folders[0].clone() } else { "report".into() });
    let (page, tables) = if out.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("html")) {
        (out.clone(), out.with_extension("data"))
    } else {
        (out.join(PAGE), out)
    };
    let is_own = is_plain && tables.canonicalize().ok().as_ref() == real_paths.first();
    ensure!(
        is_own || !tables.join(MANIFEST).exists(),
        Conflict,
        "{} is a run folder, whose own tables this report would replace",
        tables.display()
    );
    let folder = folder_of(&page);
    let is_its_own = is_plain && folder.canonicalize().ok().as_ref() == real_paths.first();
    ensure!(
        is_its_own || !(page.ends_with(PAGE) && folder.join(MANIFEST).exists()),
        Conflict,
        "{} is a run folder, whose own page this report would replace",
        folder.display()
    );
    let mut inputs = Inputs::default();
    inputs.add_runs(folders);
    // Only a page that the user named may replace a file of theirs.
    let named_page = (page != tables.join(PAGE))
        .then(|| Output::open_for(Some(Owner::Report), &page, &inputs))
        .transpose()?;

    let (mut analysis, mut starts) = (Analysis::default(), StartSearches::default());
    for run in runs {
        analysis.join(context.install(|| analyse(run, is_own, &mut starts, context))?);
    }
    if let Some(name) = baseline {
        analysis.choose_baseline(name)?;
    }
    let joint = games_page(&analysis)?;
    publish(&tables, "report", &inputs, |scratch| {
        analysis.write_tables(scratch)?;
        if settings.svg {
            joint.write_plots(scratch)?;
        }
        if named_page.is_none() { joint.write(&scratch.join(PAGE)) } else { Ok(()) }
    })?;
    named_page.map_or(Ok(()), |page| page.write(joint.html()?))?;
    Ok(Reported::new(analysis, page))
}

/// A folder that is read-only or still being played is only read, unless the report is to go there.
fn analyse(run: Run, must_write: bool, starts: &mut StartSearches, context: &Context) -> Result<Analysis> {
    let own_page = run.folder.join(PAGE);
    match Lock::take(&run.folder).and_then(|lock| Replacement::new(&own_page).map(|_| lock)) {
        Ok(_lock) => {
            let analysis = Analysis::write(run, starts, context)?;
            games_page(&analysis)?.write(&own_page)?;
            Ok(analysis)
        }
        Err(error) if must_write => Err(error.advise("give --out to write the report elsewhere")),
        Err(error) => {
            context.note(format!("The files in {} are left as they are: {error}", run.folder.display()));
            Analysis::read(run.while_written(), starts, context)
        }
    }
}
