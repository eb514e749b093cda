//! Training a network.

use std::path::{Path, PathBuf};

use symchess_core::Variant;
use symchess_search::Weights;
use symchess_search::training::General;

use super::cycle::Cycle;
use super::learner::Learner;
use super::tune::Trail;
use crate::context::Context;
use crate::error::{Result, ensure};
use crate::files::guard::Inputs;
use crate::files::paths::{file_name, folder_of, has_ending};
use crate::files::side::{SideFiles, TRAIN};
use crate::files::variant_spec::VariantSpec;
use crate::files::weights::{self, NETWORK_ENDING};
use crate::learn::fitted::{Fit, NO_GENERATION_KEPT, curve_csv, no_gain, read_curve};
use crate::learn::train::{Student, Training};
use crate::report::{fit_page, loop_page};
use crate::seed::stage_seed;
use crate::settings::flags::{ONLY_HELP, SEED_HELP};
use crate::settings::{Budget, DEFAULT_SEED, FitOptions, TrainOptions};
use crate::store::sources::{Sources, variants_in};

/// Within the work folder.
const LINEAR: &str = "linear";
/// Keeps the games that tune the linear weights apart from every generation's.
const LINEAR_STREAM: u32 = 1 << 23;
/// In the name of a file, it stands for the name of each variant that is trained.
const EACH_VARIANT: &str = "{variant}";
const DEFAULT_BUDGET: Budget = Budget { generations: 3, games: 20_000, test_games: 2000, nodes: 400 };

#[derive(Clone, Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("data").required(true).multiple(true).args(["folders", "variant"]))]
#[non_exhaustive]
pub struct Settings {
    /// Run folders to learn from
    #[arg(value_name = "DIR")]
    pub folders: Vec<PathBuf>,
    /// Play games of this variant, train on them and test the result, for several rounds
    #[arg(long, value_name = "V")]
    pub variant: Option<VariantSpec>,
    /// The network to write, ending in .safetensors. With {variant} in its name, every variant in the folders gets one, and they learn together
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    #[arg(long, help = ONLY_HELP, conflicts_with = "variant", value_name = "NAME")]
    pub only: Option<String>,
    /// Where to start: a network, or linear weights for a new one to add to, as a file or by name
    #[arg(long, default_value = "default", value_name = "FILE")]
    pub weights: String,
    /// Train one general network on all the variants in the folders. It fits any variant. --weights must then be general too, or untuned to start afresh
    #[arg(long, conflicts_with_all = ["variant", "inputs"])]
    pub general: bool,
    /// With --general, learn only the rules and terms that are new to it, so that it plays the variants that it knows as before
    #[arg(long, requires = "general")]
    pub new_rules: bool,
    #[arg(long, help = SEED_HELP, default_value_t = DEFAULT_SEED, value_name = "S")]
    pub seed: u64,
    /// Rounds of playing, training and testing
    #[arg(long, help_heading = "With --variant", requires = "variant", default_value_t = DEFAULT_BUDGET.generations, value_name = "N")]
    pub generations: u32,
    /// Games to learn from in each round
    #[arg(long, help_heading = "With --variant", requires = "variant", default_value_t = DEFAULT_BUDGET.games, value_name = "N")]
    pub games: u32,
    /// Games against the previous evaluation in each round
    #[arg(long, help_heading = "With --variant", requires = "variant", default_value_t = DEFAULT_BUDGET.test_games, value_name = "N")]
    pub test_games: u32,
    /// Nodes a move
    #[arg(long, help_heading = "With --variant", requires = "variant", default_value_t = DEFAULT_BUDGET.nodes, value_name = "N")]
    pub nodes: u64,
    /// The folder for the games [default: the output's name, ending in .train.work]
    #[arg(long, help_heading = "With --variant", requires = "variant", value_name = "DIR")]
    pub work_dir: Option<PathBuf>,
    #[command(flatten)]
    pub options: TrainOptions,
}

impl Settings {
    fn budget(&self) -> Result<Budget> {
        let Settings { generations, games, test_games, nodes, .. } = *self;
        let budget = Budget { generations, games, test_games, nodes };
        budget.validate("").map(|()| Budget { test_games: test_games.next_multiple_of(2), ..budget })
    }
}

#[non_exhaustive]
pub struct Trained {
    pub weights: Weights,
    pub file: PathBuf,
    pub page: PathBuf,
    pub trail: Trail,
    /// The other variants that learnt together with it.
    pub others: Vec<Trained>,
}

/// Trains the network, or continues to.
pub fn run(settings: &Settings, context: &Context) -> Result<Trained> {
    settings.options.validate()?;
    ensure!(
        has_ending(&settings.out, NETWORK_ENDING),
        Settings,
        "a network is known by its name, so {} must end in .{NETWORK_ENDING}",
        settings.out.display()
    );
    let (budget, mut inputs) = (settings.budget()?, Inputs::default());
    inputs.add_runs(&settings.folders);
    let Some(variant) = &settings.variant else { return train_stored(settings, inputs, context) };
    let variant = inputs.variant(variant, context)?;
    let start = inputs.weights(&variant, &for_variant(&settings.weights, &variant))?;
    let file = output_for(settings, &variant);
    let side = SideFiles::claim(&TRAIN, &file, &inputs)?;
    let folder = side.work_folder(settings.work_dir.as_deref())?;
    let weights = context.install(|| play_and_train(settings, budget, &start, &folder, &side, context))?;
    Ok(Trained {
        weights,
        file,
        page: side.page.path().into(),
        trail: Trail::Generations(folder),
        others: Vec::new(),
    })
}

fn for_variant(name: &str, variant: &Variant) -> String {
    name.replace(EACH_VARIANT, &file_name(variant.name()))
}

fn output_for(settings: &Settings, variant: &Variant) -> PathBuf {
    settings.out.to_str().map_or(settings.out.clone(), |name| for_variant(name, variant).into())
}

fn train_stored(settings: &Settings, mut inputs: Inputs, context: &Context) -> Result<Trained> {
    let sources = Sources::of_each(&settings.folders, settings.only.as_deref())?;
    let Settings { options, seed, .. } = settings;
    let training =
        Training { sources: &sources, options, seed: *seed, folder: folder_of(&settings.out), context };
    if settings.general {
        return train_general(settings, &training, inputs);
    }
    let variants = Vec::from_iter(sources.iter().map(|sources| &sources.variant));
    let files = Vec::from_iter(variants.iter().map(|variant| output_for(settings, variant)));
    ensure!(
        (1..files.len()).all(|place| !files[..place].contains(&files[place])),
        Data,
        "the games are of mixed variants ({}); choose one with --only, or put {EACH_VARIANT} in the name of --out to \
         train a network for each",
        Vec::from_iter(variants.iter().map(|variant| variant.name())).join(", ")
    );
    let mut students = Vec::new();
    for variant in variants {
        let start = inputs.weights(variant, &for_variant(&settings.weights, variant))?;
        if settings.weights != "untuned" && is_untuned(&start) {
            context.warn(format!(
                "The network for {} starts from untuned weights. Fit some to the same games with `symchess tune`, \
                 and give them as --weights.",
                variant.name()
            ));
        }
        students.push(Student::new(&start, options));
    }
    let sides =
        files.iter().map(|file| SideFiles::claim(&TRAIN, file, &inputs)).collect::<Result<Vec<_>>>()?;
    let fits = context.install(|| Training { folder: folder_of(&files[0]), ..training }.each(students))?;
    let saved = fits.into_iter().zip(&sides).map(|(fit, side)| {
        if !fit.has_gained {
            let network = format!("the network for {}", fit.weights.variant().name());
            context.warn(no_gain(&network, "linear"));
        }
        save(&weights::to_bytes(&fit.weights), fit, side)
    });
    let mut others = saved.collect::<Result<Vec<_>>>()?;
    Ok(Trained { others: others.split_off(1), ..others.remove(0) })
}

fn train_general(settings: &Settings, training: &Training, mut inputs: Inputs) -> Result<Trained> {
    let start = match settings.weights.as_str() {
        "default" | "general" => General::shipped().clone(),
        "untuned" => General { recipe: "untuned".into(), width: 1, ..General::default() },
        file => {
            ensure!(
                !weights::is_named(file),
                Settings,
                "--general starts from general, untuned or a general network's file, and not from {file}"
            );
            inputs.add(Path::new(file));
            weights::read_general(Path::new(file))?
        }
    };
    let side = SideFiles::claim(&TRAIN, &settings.out, &inputs)?;
    let (general, fit) = training.context.install(|| training.general(&start, settings.new_rules))?;
    if !fit.has_gained {
        training.context.warn(no_gain("the general network", "untuned"));
    }
    save(&general.to_safetensors(), fit, &side)
}

fn save(network: &[u8], fit: Fit, side: &SideFiles) -> Result<Trained> {
    side.out.write(network)?;
    side.tables[0].write(curve_csv(&fit.curve)?)?;
    fit_page(&fit)?.write_beside(side)?;
    let trail = Trail::Fit { summary: fit.timed_summary(), curve: side.tables[0].path().into() };
    let [file, page] = [&side.out, &side.page].map(|output| output.path().into());
    Ok(Trained { weights: fit.weights, file, page, trail, others: Vec::new() })
}

fn play_and_train(
    settings: &Settings,
    budget: Budget,
    start: &Weights,
    folder: &Path,
    side: &SideFiles,
    context: &Context,
) -> Result<Weights> {
    let Settings { options, seed, ref folders, .. } = *settings;
    if !folders.is_empty() {
        let name = start.variant().name();
        let has_games = variants_in(folders, None)?.iter().any(|known| known.same_rules(start.variant()));
        ensure!(has_games, Data, "the folders have no games of {name}");
    }
    let cycle = Cycle { folder, budget, learner: Learner::Network(options, folders), seed };
    let lock = cycle.claim_folder()?;
    let start = with_own_linear_weights(start, settings, budget, folder, context)?;
    let as_network =
        |best: &Weights| Student::new(best, &TrainOptions { inputs: None, ..options }).unchanged();
    let best = cycle.run_in(&lock, &start, &settings.weights, context, |best, verdicts| {
        let curves = (1..=verdicts.len() as u32).map(|generation| read_curve(&cycle.curve(generation)));
        let (best, curves) = (as_network(best), curves.collect::<Result<Vec<_>>>()?);
        side.out.write(weights::to_bytes(&best))?;
        curves.last().map_or(Ok(()), |curve| side.tables[0].write(curve_csv(curve)?))?;
        loop_page(&best, verdicts, &curves)?.write_beside(side)
    })?;
    if weights::fingerprint(&best) == weights::fingerprint(&start) {
        context.warn(NO_GENERATION_KEPT);
    }
    Ok(as_network(&best))
}

fn is_untuned(weights: &Weights) -> bool {
    !weights.has_network() && weights.values() == Weights::untuned(weights.variant()).values()
}

/// Linear weights learn from far fewer games than a network, so any that are not yet the variant's own
/// are tuned first, as `tune` would.
fn with_own_linear_weights(
    start: &Weights,
    settings: &Settings,
    budget: Budget,
    folder: &Path,
    context: &Context,
) -> Result<Weights> {
    let is_own = start.borrowed_from().is_none() && settings.weights != "material" && !is_untuned(start);
    if start.has_network() || is_own {
        return Ok(start.clone());
    }
    context.note(format!(
        "The linear weights are not tuned for {}, so that comes first.",
        start.variant().name()
    ));
    let usual = Budget::DEFAULT;
    let budget =
        Budget::new(usual.generations, usual.games.min(budget.games), usual.nodes.min(3 * budget.nodes));
    let (learner, seed) = (Learner::Linear(FitOptions::DEFAULT), stage_seed(settings.seed, LINEAR_STREAM));
    Cycle { folder: &folder.join(LINEAR), budget, learner, seed }.run(
        start,
        &settings.weights,
        context,
        |_, _| Ok(()),
    )
}
