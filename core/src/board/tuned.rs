//! Choosing the fastest geometry that fits a variant and this processor.

use std::sync::OnceLock;

use super::any::AnyTables;
use super::cpu::{Baseline, Cpu, Fast};
use super::geometry::{Eight, Fairy, General, GeneralEight, Geometry, Nine, OtherSize};
use super::tables::Tables;
use crate::bitboard::Bitboard;
use crate::rules::Tier;

/// A variant's tables in the fastest geometry that fits it.
#[derive(Clone, Copy)]
pub enum Tuned<'a> {
    Eight(&'a Tables<Eight>),
    Nine(&'a Tables<Nine>),
    OtherSize(&'a Tables<OtherSize>),
    FairyEight(&'a Tables<Fairy<Eight>>),
    FairyOtherSize(&'a Tables<Fairy<OtherSize>>),
    GeneralEight(&'a Tables<GeneralEight>),
    General(&'a Tables<General>),
}

/// Work that can be compiled for any geometry and processor.
pub trait GeometryTask {
    type Output;

    fn run<G: Geometry, C: Cpu>(self, cpu: C, tables: &Tables<G>) -> Self::Output;
}

/// Each is made when it is first needed.
#[derive(Default)]
pub struct TunedTables {
    eight: OnceLock<Box<Tables<Eight>>>,
    nine: OnceLock<Box<Tables<Nine>>>,
    other_size: OnceLock<Box<Tables<OtherSize>>>,
    fairy_eight: OnceLock<Box<Tables<Fairy<Eight>>>>,
    fairy_other_size: OnceLock<Box<Tables<Fairy<OtherSize>>>>,
    general_eight: OnceLock<Box<Tables<GeneralEight>>>,
}

impl TunedTables {
    pub fn of<'a>(&'a self, general: &'a Tables<General>) -> Tuned<'a> {
        fn made<'a, G: Geometry>(
            cell: &'a OnceLock<Box<Tables<G>>>,
            like: &Tables<General>,
        ) -> &'a Tables<G> {
            cell.get_or_init(|| Tables::new(&like.rules))
        }
        match (general.tier, Some(general.rules.size).filter(|_| !general.rules.holes.any())) {
            (Tier::Orthodox, Eight::FIXED_SIZE) => Tuned::Eight(made(&self.eight, general)),
            (Tier::Orthodox, Nine::FIXED_SIZE) => Tuned::Nine(made(&self.nine, general)),
            (Tier::Orthodox, _) => Tuned::OtherSize(made(&self.other_size, general)),
            (Tier::Fairy, Eight::FIXED_SIZE) => Tuned::FairyEight(made(&self.fairy_eight, general)),
            (Tier::Fairy, _) => Tuned::FairyOtherSize(made(&self.fairy_other_size, general)),
            (Tier::General, Eight::FIXED_SIZE)
                if general.rules.piece_types.len() <= GeneralEight::PIECE_TYPES =>
            {
                Tuned::GeneralEight(made(&self.general_eight, general))
            }
            (Tier::General, _) => Tuned::General(general),
        }
    }

    /// Each copy of the search takes long to build, so older processors get the general geometry alone, and
    /// the large one has just the copy that every processor can run.
    pub fn run<T: GeometryTask>(&self, tables: &AnyTables, task: T) -> T::Output {
        let general = match tables {
            AnyTables::General(general) => &**general,
            AnyTables::Large(large) => return task.run(Baseline, large),
        };
        let Some(cpu) = Fast::detect() else { return task.run(Baseline, general) };
        match self.of(general) {
            Tuned::Eight(tables) => task.run(cpu, tables),
            Tuned::Nine(tables) => task.run(cpu, tables),
            Tuned::OtherSize(tables) => task.run(cpu, tables),
            Tuned::FairyEight(tables) => task.run(cpu, tables),
            Tuned::FairyOtherSize(tables) => task.run(cpu, tables),
            Tuned::GeneralEight(tables) => task.run(cpu, tables),
            Tuned::General(tables) => task.run(cpu, tables),
        }
    }
}
