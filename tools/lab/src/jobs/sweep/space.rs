//! The candidates of a sweep, each once.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use rayon::prelude::*;
use symchess_core::Variant;
use symchess_core::text::quote;
use xxhash_rust::xxh3::xxh3_128;

use super::handicaps;
use super::settings::{Constraint, MAX_CANDIDATES, Settings, Starts};
use super::starts::{Arranger, Order, defends_its_pawns};
use crate::analysis::effects::Effect;
use crate::analysis::tally::Tally;
use crate::context::Context;
use crate::error::{At, Result, bail, ensure, error};
use crate::files::guard::Inputs;
use crate::files::input::{cannot_read, read_settings};
use crate::files::variant_spec::VariantSpec;
use crate::files::weights::is_named;
use crate::jobs::balance::replicates;
use crate::jobs::learning::run::Learning;
use crate::seed::hash_text;
use crate::settings::limits::refuse_repeats;

/// Drafts are compiled this many at a time, so that a sample can stop when it is full.
const BATCH: usize = 256;

/// A text that may be a variant.
#[derive(Clone, Default)]
struct Draft {
    reference: String,
    /// What sets it apart, in short.
    label: String,
    /// Where it was written, to go before an error.
    place: String,
    /// Each varied key, and its value here.
    features: Vec<(String, String)>,
}

struct Judged {
    identity: u128,
    name: String,
    files: String,
}

#[derive(Clone)]
pub struct Candidate {
    pub reference: String,
    pub label: String,
    pub identity: u128,
    /// A hash of each file that it is read from. Unlike its identity, that is the same in every version.
    pub files: String,
    /// Its own, and those of any that are the same game.
    pub features: BTreeSet<(String, String)>,
}

#[derive(Default)]
pub struct Space {
    pub candidates: Vec<Candidate>,
    /// The one that is the same game as the base, and has its text.
    pub base: Option<usize>,
    /// Each with the reason.
    pub invalid: Vec<(String, String)>,
    /// Each with the candidate that it repeats.
    pub repeats: Vec<(String, String)>,
    /// Each key and value, in the order that they were given.
    pub features: Vec<(String, String)>,
    /// Those of the base's own order of pieces.
    base_features: Vec<(String, String)>,
    places: HashMap<u128, usize>,
    names: BTreeSet<String>,
}

pub fn identity(variant: &Variant) -> u128 {
    xxh3_128(variant.identity().as_bytes())
}

/// A candidate, with the base's files as the sweep was given them.
pub fn load(reference: &str, settings: &Settings) -> Result<Variant> {
    Ok(load_with_files(&settings.variant.relative(reference))?.0)
}

pub fn load_with_files(spec: &VariantSpec) -> Result<(Variant, String)> {
    let mut inputs = Inputs::default();
    let variant = inputs.variant(spec, &Context::default())?;
    Ok((variant, inputs.variant_files().iter().map(|(_, text)| hash_text(text.as_bytes())).collect()))
}

fn too_large(count: impl std::fmt::Display) -> crate::error::Error {
    error!(
        Settings,
        "the space has {count} candidates, and the limit is {MAX_CANDIDATES}; narrow it, or sample with --starts N"
    )
}

/// Each combination of the `--vary` lists, as switches.
fn combinations(vary: &[String], base: &Variant) -> Result<Vec<Draft>> {
    let mut lists: Vec<(&str, Vec<String>)> = Vec::new();
    for text in vary {
        let (key, values) = text
            .split_once('=')
            .ok_or_else(|| error!(Settings, "--vary {} is not KEY=A/B/C", quote(text)))?;
        // A start has slashes of its own.
        let each = if key.trim().eq_ignore_ascii_case("start") { usize::from(base.ranks()) } else { 1 };
        let parts = Vec::from_iter(values.split('/').map(str::trim));
        ensure!(
            parts.len().is_multiple_of(each),
            Settings,
            "--vary start= has {} ranks in all, but each start of {} has {each}",
            parts.len(),
            base.name()
        );
        lists.push((key.trim(), parts.chunks(each).map(|value| value.join("/")).collect()));
    }
    if !lists.is_empty() {
        refuse_repeats("key", &Vec::from_iter(lists.iter().map(|list| list.0.to_lowercase())))?;
    }
    let count: f64 = lists.iter().map(|list| list.1.len() as f64).product();
    if count > MAX_CANDIDATES as f64 {
        return Err(too_large(count));
    }
    let switch = |key: &str, value: &str| Draft {
        reference: format!("+{key}={value}"),
        label: value.into(),
        features: vec![(key.into(), value.into())],
        ..Draft::default()
    };
    Ok(lists.iter().fold(vec![Draft::default()], |drafts, (key, values)| {
        drafts.iter().flat_map(|draft| values.iter().map(|value| draft.and(&switch(key, value)))).collect()
    }))
}

fn listed(path: &Path, base: &str) -> Result<Vec<Draft>> {
    let text = read_settings(path).at(|| cannot_read(path))?;
    // A spreadsheet may end a line with its separator.
    let lines = (1..).zip(text.lines().map(|line| line.trim().trim_end_matches([';', ','])));
    let draft = |(number, line): (u32, &str)| Draft {
        reference: format!("{}{line}", if line.starts_with('+') { base } else { "" }),
        label: line.trim_start_matches('+').into(),
        place: format!("{}, line {number}: ", path.display()),
        features: Vec::new(),
    };
    let drafts: Vec<Draft> =
        lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')).map(draft).collect();
    ensure!(!drafts.is_empty(), Data, "{} lists no variant", path.display());
    Ok(drafts)
}

impl Draft {
    fn and(&self, more: &Draft) -> Draft {
        let (reference, place) = (self.reference.clone() + &more.reference, self.place.clone());
        let labels = [&self.label, &more.label].into_iter().filter(|label| !label.is_empty());
        let label = Vec::from_iter(labels.map(String::as_str)).join(", ");
        Draft { reference, label, place, features: [&self.features[..], &more.features].concat() }
    }

    /// None if `--require` rules it out.
    fn judge(&self, settings: &Settings) -> Result<Option<Judged>> {
        let (variant, files) = load_with_files(&settings.variant.relative(&self.reference))?;
        if !is_named(&settings.weights) {
            replicates::load(&variant, &settings.weights, Learning(None), None, &mut Inputs::default())?;
        }
        let is_wanted = !settings.require.contains(&Constraint::PawnsDefended) || defends_its_pawns(&variant);
        Ok(is_wanted.then(|| Judged { identity: identity(&variant), name: variant.name().into(), files }))
    }
}

impl Space {
    pub fn new(base: &Variant, settings: &Settings, context: &Context) -> Result<Space> {
        let combinations = combinations(&settings.vary, base)?;
        let arranger = settings.starts.map(|_| Arranger::new(base, settings)).transpose()?;
        let arranged = |arranger: &Arranger, order: Order| Draft {
            reference: format!("{}+start={}", settings.variant, arranger.placement(&order)),
            label: arranger.label(&order),
            place: String::new(),
            features: arranger.features(&order),
        };
        let (count, mut roots): (usize, Box<dyn Iterator<Item = Draft>>) =
            match (&arranger, settings.starts, &settings.list) {
                (Some(arranger), Some(Starts::Sample(count)), _) => (
                    count,
                    Box::new(
                        arranger
                            .sample()
                            .take(MAX_CANDIDATES / combinations.len())
                            .map(|order| arranged(arranger, order)),
                    ),
                ),
                (Some(arranger), ..) => {
                    let all = arranger
                        .all()
                        .ok_or_else(|| too_large(format_args!("up to {}", arranger.count())))?;
                    (all.len(), Box::new(all.into_iter().map(|order| arranged(arranger, order))))
                }
                (.., Some(path)) => listed(path, settings.variant.reference())
                    .map(|all| (all.len(), Box::new(all.into_iter()) as _))?,
                _ if settings.handicap => {
                    let draft = |own: handicaps::Handicap| Draft {
                        reference: format!("{}+start={}", settings.variant, own.start),
                        label: own.description,
                        ..Draft::default()
                    };
                    let all = handicaps::all(base)?;
                    (all.len(), Box::new(all.into_iter().map(draft)))
                }
                _ => (
                    1,
                    Box::new(
                        [Draft { reference: settings.variant.to_string(), ..Draft::default() }].into_iter(),
                    ),
                ),
            };
        if count * combinations.len() > MAX_CANDIDATES {
            return Err(too_large(count * combinations.len()));
        }

        let base_features = arranger.iter().flat_map(|own| own.features(&own.usual_order())).collect();
        let mut space = Space { names: [base.name().into()].into(), base_features, ..Space::default() };
        let (progress, own) = (context.progress("checking the candidates", 0, count as u64), identity(base));
        let (is_sample, mut found) = (matches!(settings.starts, Some(Starts::Sample(_))), 0);
        while found < count {
            let batch: Vec<Draft> = roots.by_ref().take(BATCH.min(count - found)).collect();
            if batch.is_empty() {
                break;
            }
            let judge = |root: &Draft, more: &Draft| {
                context.check().map(|()| (root.and(more).judge(settings), root.and(more)))
            };
            let each =
                |root| combinations.par_iter().map(|more| judge(root, more)).collect::<Result<Vec<_>>>();
            for judged in batch.par_iter().map(each).collect::<Result<Vec<_>>>()? {
                let before = space.candidates.len();
                judged.into_iter().for_each(|(verdict, draft)| {
                    space.add(draft, verdict, (own, settings.variant.reference()))
                });
                if !is_sample || space.candidates.len() > before {
                    found += 1;
                    progress.step("");
                }
            }
        }
        let is_empty = space.candidates.len() + space.invalid.len() == 0;
        ensure!(!is_empty, Settings, "no order of the pieces of {} has all that --require asks", base.name());
        space.finish(&combinations)
    }

    fn add(&mut self, draft: Draft, verdict: Result<Option<Judged>>, base: (u128, &str)) {
        let Draft { mut reference, label, place, features } = draft;
        let Judged { identity, name, files } = match verdict {
            Ok(Some(known)) => known,
            Ok(None) => return,
            Err(error) => return self.invalid.push((reference, format!("{place}{error}"))),
        };
        if let Some(first) = self.places.get(&identity).map(|&place| &mut self.candidates[place]) {
            first.features.extend(features);
            return self.repeats.push((reference, first.reference.clone()));
        }
        if identity == base.0 {
            (self.base, reference) = (Some(self.candidates.len()), base.1.into());
        } else if !self.names.insert(name) {
            // The final's tables tell variants by their names.
            reference += &format!("+name=candidate-{}", self.candidates.len() + 1);
        }
        self.places.insert(identity, self.candidates.len());
        self.candidates.push(Candidate {
            reference,
            label,
            identity,
            files,
            features: features.into_iter().collect(),
        });
    }

    fn finish(mut self, combinations: &[Draft]) -> Result<Space> {
        if self.candidates.len() == usize::from(self.base.is_some()) {
            let why = self
                .invalid
                .first()
                .map_or(String::new(), |(reference, why)| format!("; {reference}: {why}"));
            bail!(Settings, "the space has no valid candidate besides the base{why}");
        }
        let mut rest: BTreeSet<_> = self.candidates.iter().flat_map(|own| own.features.clone()).collect();
        let keys = combinations[0].features.len();
        let given = (0..keys).flat_map(|key| combinations.iter().map(move |own| &own.features[key]));
        self.features = given.filter_map(|feature| rest.take(feature)).collect();
        self.features.extend(rest);
        Ok(self)
    }

    /// `results` has equal games for each candidate, which no choice has yet touched.
    pub fn effects(&self, results: &[([u32; 3], f64)]) -> Vec<Effect> {
        let mut pooled = HashMap::<_, (usize, [u32; 3], f64)>::new();
        for (candidate, (own, mean_copies)) in self.candidates.iter().zip(results) {
            for feature in &candidate.features {
                let (count, sums, copies) = pooled.entry(feature).or_default();
                *copies += mean_copies * f64::from(own.iter().sum::<u32>());
                *count += 1;
                sums.iter_mut().zip(own).for_each(|(sum, more)| *sum += more);
            }
        }
        let effect = |feature: &(String, String)| {
            let ((key, value), (candidates, sums, copies)) = (feature.clone(), pooled[feature]);
            let mean_copies = (copies / f64::from(sums.iter().sum::<u32>().max(1))).max(1.0);
            let is_base = self.base_features.contains(feature)
                || self.base.is_some_and(|base| self.candidates[base].features.contains(feature));
            Effect { key, value, is_base, candidates, tally: Tally::of_results(sums, mean_copies) }
        };
        self.features.iter().map(effect).collect()
    }
}
