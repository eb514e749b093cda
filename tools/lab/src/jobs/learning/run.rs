//! The default weights of a run's variants, which all get equal care.

use std::path::Path;

use symchess_core::Variant;
use symchess_search::Weights;

use super::{REPLICATES, budget, learn};
use crate::context::Context;
use crate::error::Result;
use crate::files::weights::{is_named, to_bytes};
use crate::store::journal::Journal;
use crate::store::{Run, networks};

/// What of a run's manifest is not known until it has learnt.
pub const UNKNOWN_KEYS: &[&str] = &["hash", "engine_behaviour"];

/// What a run asks of its default weights.
pub struct Request {
    /// The plies that the user gave.
    pub asked: Option<u64>,
    /// The games times the nodes of each variant.
    pub size: u64,
    pub replicates: Option<u32>,
    /// What the run has learnt from, if it was begun. It keeps that when it is extended.
    pub begun: Option<Option<u64>>,
}

/// The plies that each variant learns from. With 0 the general network plays, and with none the shipped ones.
#[derive(Clone, Copy, Default)]
pub struct Learning(pub Option<u64>);

impl Request {
    /// `all_shipped` says whether every variant has enough shipped networks.
    pub fn settle(&self, all_shipped: bool, context: &Context) -> Learning {
        // The general network is only one.
        let least = if self.replicates > Some(1) { budget::FEWEST_PLIES } else { 0 };
        let usual = budget::for_run(self.size).max(least);
        if let (None, Some(Some(plies))) = (self.asked, self.begun)
            && 2 * plies < usual
        {
            context.note(format!(
                "The run keeps the networks that it began with, which learnt from {plies} plies. A new run of this \
                 size would learn from {usual}."
            ));
        }
        Learning(self.asked.or(self.begun.unwrap_or((!all_shipped).then_some(usual))))
    }

    pub fn settle_for<'v>(
        &self,
        variants: impl IntoIterator<Item = &'v Variant>,
        context: &Context,
    ) -> Learning {
        let wanted = self.replicates.unwrap_or(1);
        self.settle(
            variants
                .into_iter()
                .all(|variant| wanted <= REPLICATES && Weights::has_shipped_networks(variant)),
            context,
        )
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

    /// The first replicate, once it is learnt.
    pub fn first(self, variant: &Variant, context: &Context) -> Result<Weights> {
        Ok(match self.0 {
            Some(plies @ 1..) => learn(variant, plies, 1, context)?.swap_remove(0),
            _ => self.provisional(variant, None).swap_remove(0),
        })
    }

    /// Puts in the place of provisional `weights` those that the run in `folder` has kept, or else learns them.
    pub fn finish(
        self,
        weights: &mut [Weights],
        folder: &Path,
        index: usize,
        context: &Context,
    ) -> Result<()> {
        let Some(plies @ 1..) = self.0 else { return Ok(()) };
        let (variant, count) = (weights[0].variant().clone(), weights.len());
        let kept = networks::kept(folder, (index, &variant), count)?;
        let learnt = kept.map_or_else(|| learn(&variant, plies, count as u32, context), Ok)?;
        weights.clone_from_slice(&learnt[..count]);
        Ok(())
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
