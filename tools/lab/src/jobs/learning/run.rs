//! The default weights of a run's variants, which all get equal care.

use std::path::Path;

use symchess_core::Variant;
use symchess_search::Weights;

use super::{REPLICATES, course, learn};
use crate::context::Context;
use crate::error::Result;
use crate::files::weights::{fingerprint, is_named, to_bytes};
use crate::settings::effort::FEWEST_PLIES;
use crate::settings::manifest::Manifest;
use crate::store::journal::Journal;
use crate::store::{Run, networks};

/// What of a run's manifest is not known until it has learnt.
pub const UNKNOWN_KEYS: &[&str] = &["hash", "engine_behaviour"];

/// What a run asks of its default weights.
pub struct Request {
    /// The plies that the user gave.
    pub asked: Option<u64>,
    /// Those that a run of its size gets.
    pub usual: u64,
    pub replicates: Option<u32>,
    /// What the run has learnt from, if it was begun. It keeps that when it is extended.
    pub begun: Option<Option<u64>>,
}

/// The plies that each variant learns from. With 0 the general network plays, and with none the shipped ones.
#[derive(Clone, Copy, Default)]
pub struct Learning(pub Option<u64>);

impl Request {
    /// `all_shipped` says whether every variant has enough shipped networks.
    pub fn settle(&self, all_shipped: bool) -> Learning {
        // The general network is only one.
        let least = if self.replicates > Some(1) { FEWEST_PLIES } else { 0 };
        Learning(self.asked.or(self.begun.unwrap_or((!all_shipped).then_some(self.usual.max(least)))))
    }

    pub fn settle_for<'v>(&self, variants: impl IntoIterator<Item = &'v Variant>) -> Learning {
        let are_enough = self.replicates.unwrap_or(1) <= REPLICATES;
        self.settle(variants.into_iter().all(|variant| are_enough && Weights::has_shipped_networks(variant)))
    }
}

impl Learning {
    pub fn has_games(self) -> bool {
        self.0 > Some(0)
    }

    /// A variant's replicates. Where it is yet to learn, the general network stands for each.
    pub fn provisional(self, variant: &Variant, wanted: Option<u32>) -> Vec<Weights> {
        let shipped = if self.0.is_none() { Weights::networks(variant) } else { Vec::new() };
        let count = if self.has_games() { wanted.unwrap_or(REPLICATES) } else { 1 };
        if shipped.is_empty() { vec![Weights::general(variant); count as usize] } else { shipped }
    }

    /// Replaces the provisional weights of the variants at `places` by those that the run in `folder` has kept, or
    /// else learns them. Variants that differ only in their start learn together.
    pub fn finish(
        self,
        weights: &mut [Vec<Weights>],
        places: &[usize],
        folder: Option<&Path>,
        context: &Context,
    ) -> Result<()> {
        let Some(plies @ 1..) = self.0 else { return Ok(()) };
        let variants = Vec::from_iter(places.iter().map(|&place| weights[place][0].variant().clone()));
        let mut learnt: Vec<(&Variant, Vec<Vec<u8>>)> = Vec::new();
        for (&place, variant) in places.iter().zip(&variants) {
            let (count, is_kin) =
                (weights[place].len(), |other: &Variant| other.same_rules_after_the_start(variant));
            if let Some(kept) =
                folder.map_or(Ok(None), |folder| networks::kept(folder, (place, variant), count))?
            {
                folder.into_iter().for_each(|folder| warn_of_changes(folder, place, &kept, context));
                weights[place] = kept;
                continue;
            }
            if !learnt.iter().any(|known| is_kin(known.0)) {
                let mut family = Vec::from_iter(variants.iter().filter(|other| is_kin(other)).cloned());
                family.sort_by_cached_key(Variant::identity);
                family.dedup_by(|one, other| one.same_rules(other));
                learnt.push((variant, learn(&family, plies, count as u32, context)?));
            }
            let files = learnt.iter().filter(|known| is_kin(known.0)).flat_map(|known| &known.1);
            weights[place] =
                files.take(count).map(|file| course::read(variant, file)).collect::<Result<_>>()?;
        }
        Ok(())
    }
}

/// A file that is damaged may still be read, and would then pass for the work of another engine.
fn warn_of_changes(folder: &Path, place: usize, kept: &[Weights], context: &Context) {
    let Ok(manifest) = Manifest::read(folder) else { return };
    let played = manifest.variants.get(place).into_iter().flat_map(|variant| variant.replicates());
    for (replicate, (played, kept)) in played.zip(kept).enumerate() {
        if played.hash != fingerprint(kept) {
            context.warn(format!(
                "{} is not the network that played this run. If you move it away, it is learnt again.",
                networks::file(folder, place, replicate).display()
            ));
        }
    }
}

/// Keeps each variant's networks with the run, unless they are the user's own files.
pub fn keep(journal: &Journal, weights: &[Vec<Weights>]) -> Result<()> {
    let Run { folder, manifest, .. } = &journal.run;
    let is_ours = |&index: &usize| {
        manifest.variants[index].replicates().all(|set| set.network && is_named(&set.origin))
    };
    let mut ours = (0..weights.len()).filter(|_| journal.has_same_engine()).filter(is_ours);
    ours.try_for_each(|index| networks::keep(folder, index, weights[index].iter().map(to_bytes)))
}
