//! A site on which anyone can read about a variant and play it.

mod folder;
mod games;
mod study;

use std::path::PathBuf;

use clap::ValueEnum;
use folder::Folder;
use symchess_api::site::{Setup, Site};
use symchess_api::variant::{Start, unplaced};
use symchess_core::Variant;
use symchess_search::Weights;

use super::balance;
use super::puzzles::{self, Puzzle, network_of};
use crate::context::Context;
use crate::error::{Result, ensure};
use crate::files::guard::Inputs;
use crate::files::paths::folder_of;
use crate::files::variant_spec::VariantSpec;
use crate::files::weights::to_bytes;
use crate::settings::flags::{LEARNING_HELP, SEED_HELP, THEORY_HELP};
use crate::settings::{DEFAULT_SEED, Effort, Flags};
use crate::store::sources::variants_in;

const ENGINE: &str = "engine.js";
const NETWORK: &str = "network.js";
/// The files that a reader may download, and what each holds.
const DOWNLOADS: [(&str, &str); 5] = [
    ("variant.toml", "the rules, as a variant file for symchess"),
    ("network.safetensors", "the network that the engine plays with"),
    ("games.pgn", "the games with their notes"),
    ("puzzles.pgn", "the puzzles with their solutions"),
    ("puzzles.epd", "the same puzzles, as a test for engines"),
];

#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Settings {
    /// Run folders to take the verdict, the games and the puzzles from [default: a new run at --effort]
    #[arg(value_name = "DIR")]
    pub folders: Vec<PathBuf>,
    /// A built-in name, a TOML file or FILE.ini:NAME, with any +key=value switches [default: that of the runs, or else the whole app]
    #[arg(long, value_name = "V")]
    pub variant: Option<VariantSpec>,
    /// The folder of the site
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// How much work the run, the notes and the puzzles get [default: normal]
    #[arg(long)]
    pub effort: Option<Effort>,
    /// Play no games, and publish only the rules and the board
    #[arg(long, conflicts_with_all = ["effort", "learning", "theory_nodes"])]
    pub rules_only: bool,
    #[arg(long, help = LEARNING_HELP, conflicts_with = "folders", requires = "variant", value_name = "PLIES")]
    pub learning: Option<u64>,
    #[arg(long, help = THEORY_HELP, conflicts_with = "folders", requires = "variant", value_name = "N")]
    pub theory_nodes: Option<u64>,
    #[arg(long, help = SEED_HELP, default_value_t = DEFAULT_SEED, value_name = "S")]
    pub seed: u64,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Published {
    /// The page to open.
    pub page: PathBuf,
    /// None in the whole app.
    pub variant: Option<Variant>,
    /// Empty if no games were read.
    pub verdict: Vec<String>,
    pub games: usize,
    pub puzzles: usize,
}

/// Writes the site, after any run that it needs. That run continues if it was stopped.
pub fn run(settings: &Settings, context: &Context) -> Result<Published> {
    let mut inputs = Inputs::default();
    inputs.add_runs(&settings.folders);
    let Some(variant) = variant_of(settings, &mut inputs, context)? else {
        ensure!(settings.effort.is_none(), Settings, "--effort needs a --variant to play");
        return whole_app(settings, &inputs, context);
    };
    unplaced(&variant).iter().for_each(|warning| context.warn(warning));
    let downloads = &DOWNLOADS[..if settings.rules_only { 2 } else { DOWNLOADS.len() }];
    let names = Vec::from_iter([ENGINE, NETWORK].into_iter().chain(downloads.iter().map(|file| file.0)));
    let folder = Folder::claim(&settings.out, &names, &inputs)?;
    let runs = match &settings.variant {
        Some(spec) if settings.folders.is_empty() && !settings.rules_only => {
            vec![play(spec, settings, context)?]
        }
        _ => settings.folders.clone(),
    };
    let weights = network_of(&runs, &variant, context)?;
    let effort = settings.effort.unwrap_or(Effort::Normal);
    let study = || context.install(|| study::of(&runs, &weights, effort, settings.seed, context));
    let found = (!settings.rules_only).then(study).transpose()?;

    let (network, puzzles) = (to_bytes(&weights), found.as_ref().map_or(&[][..], |found| &found.puzzles));
    let contents = [
        symchess_web::wrapped(symchess_web::ENGINE).into(),
        symchess_web::wrapped(&network).into(),
        variant.to_toml_with_description().into(),
        network,
        found.as_ref().map_or(String::new(), |found| found.games.concat()).into(),
        puzzles::text(puzzles, Puzzle::pgn).into(),
        puzzles::text(puzzles, Puzzle::epd).into(),
    ];
    let files = Vec::from_iter(
        names.into_iter().zip(contents).filter(|(_, content): &(_, Vec<u8>)| !content.is_empty()),
    );
    let summary = Published {
        page: folder.page(),
        variant: Some(variant.clone()),
        verdict: found.as_ref().map_or(Vec::new(), |found| found.study.verdict.clone()),
        games: found.as_ref().map_or(0, |found| found.games.len()),
        puzzles: puzzles.len(),
    };
    let mut site = Site::of(&variant, NETWORK);
    if let Some(published) = &mut site.published {
        let offered = downloads.iter().filter(|(name, _)| files.iter().any(|file| file.0 == *name));
        published.files = offered.map(|&(name, what)| (name.into(), what.into())).collect();
        published.study = found.map(|found| found.study);
    }
    folder.write(variant.name(), &site, &files, context)?;
    Ok(summary)
}

/// A site of the rules and the board alone, as one page that needs no other file.
pub fn single_page(weights: &Weights) -> Result<String> {
    let site = serde_json::to_string(&Site::of(weights.variant(), NETWORK))?;
    Ok(symchess_web::site_page(
        weights.variant().name(),
        &site,
        &[],
        &[(ENGINE, symchess_web::ENGINE), (NETWORK, &to_bytes(weights))],
    ))
}

fn variant_of(settings: &Settings, inputs: &mut Inputs, context: &Context) -> Result<Option<Variant>> {
    let given = settings.variant.as_ref().map(|spec| inputs.variant(spec, context)).transpose()?;
    if settings.folders.is_empty() {
        return Ok(given);
    }
    let mut played = variants_in(&settings.folders, None)?;
    let names = Vec::from_iter(played.iter().map(Variant::name)).join(", ");
    if let Some(given) = given {
        let is_played = played.iter().any(|variant| variant.same_rules(&given));
        ensure!(
            is_played,
            Data,
            "the runs have no games with the rules of {}; they are of {names}",
            given.name()
        );
        return Ok(Some(given));
    }
    // Chess beside one other variant is its baseline.
    if played.len() == 2 {
        played.retain(|variant| variant.name() != "chess");
    }
    ensure!(
        played.len() == 1,
        Settings,
        "the runs are of several variants ({names}); choose one with --variant"
    );
    // A run keeps no description, and a built-in variant has one.
    let described = |own: Variant| {
        Variant::builtin(own.name()).ok().filter(|named| named.same_rules(&own)).unwrap_or(own)
    };
    Ok(played.pop().map(described))
}

/// The folder of a `balance` of the variant, which is the one that that command would choose.
fn play(variant: &VariantSpec, settings: &Settings, context: &Context) -> Result<PathBuf> {
    let effort = settings.effort.unwrap_or(Effort::Normal).to_possible_value();
    let mut run =
        balance::Settings::from_flags(effort.iter().flat_map(|effort| ["--effort", effort.get_name()]))?;
    (run.variants, run.seed, run.doubling) = (vec![variant.clone()], settings.seed, Some(0));
    (run.learning, run.theory_nodes) = (settings.learning, settings.theory_nodes);
    let folder = folder_of(&balance::run(&run, context)?.page).to_path_buf();
    context.check()?;
    context.note(format!("The games and their report are in {}.", folder.display()));
    Ok(folder)
}

fn whole_app(settings: &Settings, inputs: &Inputs, context: &Context) -> Result<Published> {
    let own = Variant::builtin("russian")?;
    let builtins = Variant::builtin_names().flat_map(Variant::builtin);
    let file = |variant: Variant| (format!("network-{}.js", variant.name()), variant);
    let shipped = Vec::from_iter(builtins.filter(Weights::has_shipped_networks).map(file));
    let named = shipped.iter().map(|(file, variant)| (variant.name().into(), file.clone()));
    let networks = named.chain([(String::new(), NETWORK.into())]).collect();
    let wrapped = |bytes: &[u8]| symchess_web::wrapped(bytes).into_bytes();
    let mut files =
        vec![(ENGINE, wrapped(symchess_web::ENGINE)), (NETWORK, wrapped(symchess_data::GENERAL_NETWORK))];
    files.extend(
        shipped
            .iter()
            .map(|(file, variant)| (file.as_str(), wrapped(&to_bytes(&Weights::strongest(variant))))),
    );
    let folder = Folder::claim(&settings.out, &Vec::from_iter(files.iter().map(|file| file.0)), inputs)?;
    let page = folder.page();
    folder.write(
        "symchess",
        &Site { setup: Setup::of(&own), start: Start::of(&own), networks, published: None },
        &files,
        context,
    )?;
    Ok(Published { page, variant: None, verdict: Vec::new(), games: 0, puzzles: 0 })
}
