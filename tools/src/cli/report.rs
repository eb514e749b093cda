//! `symchess report`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::analysis::{Analysis, OldPositions};
use crate::output::{check_writable, say, sibling, wrong_call};
use crate::report::{PAGE, games_page};
use crate::run::store::Lock;
use crate::run::{MANIFEST, Run};

#[derive(clap::Args)]
pub struct Args {
    /// Run folders
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The variant to compare the others with [default: chess, or else the first]
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
    /// A folder for the page and its CSV files, or the page's own name if it ends in .html
    /// [default: the run folder, or `report` for several folders or another baseline]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Also write each plot as an SVG file, beside the CSV files
    #[arg(long)]
    svg: bool,
}

pub fn run(args: Args) -> Result<()> {
    let runs = args.folders.iter().map(|folder| Run::open(folder)).collect::<Result<Vec<_>>>()?;
    let real_paths: Vec<_> = args.folders.iter().filter_map(|folder| folder.canonicalize().ok()).collect();
    if let Some(twice) = (1..real_paths.len()).find(|&index| real_paths[..index].contains(&real_paths[index]))
    {
        return Err(wrong_call(format!("the folder {} is given twice", args.folders[twice].display())));
    }
    let is_plain = runs.len() == 1 && args.baseline.is_none();
    let out = args.out.unwrap_or_else(|| if is_plain { args.folders[0].clone() } else { "report".into() });
    let (page, folder) = if out.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("html")) {
        (out.clone(), sibling(&out, "data"))
    } else {
        (out.join(PAGE), out)
    };
    let is_own = is_plain && folder.canonicalize().ok().as_ref() == real_paths.first();
    ensure!(
        is_own || !folder.join(MANIFEST).exists(),
        "{} is a run folder, whose own tables this report would replace",
        folder.display()
    );

    let mut all = Analysis::default();
    for run in runs {
        let (_lock, own_page) = (Lock::take(&run.folder)?, run.folder.join(PAGE));
        let analysis = Analysis::write(run, OldPositions::Kept)?;
        games_page(&analysis)?.write(&own_page)?;
        all.join(analysis);
    }
    if let Some(name) = &args.baseline {
        all.choose_baseline(name)?;
    }
    write_joint(&all, &page, &folder, args.svg)?;
    all.print();
    say!("The report is {}", page.display());
    Ok(())
}

fn write_joint(analysis: &Analysis, path: &Path, folder: &Path, with_plots: bool) -> Result<()> {
    check_writable(&folder.join("summary.csv"))?;
    analysis.write_tables(folder)?;
    let page = games_page(analysis)?;
    if with_plots {
        page.write_plots(folder)?;
    }
    page.write(path)
}
