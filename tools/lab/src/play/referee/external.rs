//! Another program as a player, in whichever protocol it speaks.

use symchess_core::{Game, Position};

use super::player::{Clocks, Player, Terms};
use super::spec::{EngineSpec, Protocol};
use super::uci::Uci;
use super::xboard::XBoard;
use crate::context::Context;
use crate::error::{At, Result};
use crate::play::ending::Turn;

/// Only the one of the two that fits is ever started.
pub struct External<'a> {
    spec: &'a EngineSpec,
    uci: Uci<'a>,
    xboard: XBoard<'a>,
}

impl<'a> External<'a> {
    pub fn new(spec: &'a EngineSpec, terms: Terms<'a>, context: &'a Context) -> Self {
        External { spec, uci: Uci::new(spec, terms, context), xboard: XBoard::new(spec, terms, context) }
    }

    /// Checks that the engine starts, has its options and plays the variant from these `starts`. Returns its name.
    ///
    /// Unless the user has named a protocol, UCI is tried first.
    pub fn probe(&self, starts: impl Iterator<Item = Result<Position>>) -> Result<String> {
        let known = || self.spec.protocol.get();
        let found = match known() {
            Some(Protocol::XBoard) => self.xboard.probe(starts),
            _ => self.uci.probe().or_else(|error| match known() {
                Some(_) => Err(error),
                None => {
                    self.xboard.probe(starts).map_err(|other| if known().is_some() { other } else { error })
                }
            }),
        };
        found.at(|| self.spec.label())
    }

    fn speaker(&mut self) -> &mut dyn Player {
        if self.spec.protocol.get() == Some(&Protocol::XBoard) { &mut self.xboard } else { &mut self.uci }
    }
}

impl Player for External<'_> {
    fn new_game(&mut self) -> Result<()> {
        self.speaker().new_game()
    }

    fn turn(&mut self, game: &Game, clocks: Option<&Clocks>) -> Result<Turn> {
        self.speaker().turn(game, clocks)
    }
}
