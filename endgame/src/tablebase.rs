//! A variant's tables together, which can answer for a position.

use std::sync::atomic::AtomicUsize;

use symchess_core::board::{Bitboard, Board, GenType, Geometry, Tables};
use symchess_core::{Color, Move, Position, Variant};

use crate::index::Index;
use crate::material::{Key, key_of_board};
use crate::symmetry::{SquareMap, Symmetry};

use crate::{Error, Material, Table, Value, scope};

/// Past this many bytes of unpacked blocks, a probe unpacks its block for itself alone.
const KEPT_BYTES: usize = 1 << 30;

pub(crate) struct Held {
    pub table: Table,
    pub index: Index,
}

/// The tables of one variant. Each of them has all that its moves lead to.
pub struct Tablebase {
    variant: Variant,
    flip: Option<SquareMap>,
    held: Vec<Held>,
    /// Sorted, with the place in `held` and whether the colours are exchanged.
    keys: Vec<(Key, usize, bool)>,
    pieces: usize,
    room: AtomicUsize,
}

impl Tablebase {
    /// With no table yet. Fails for a variant whose rules the pieces do not decide.
    pub fn new(variant: &Variant) -> Result<Tablebase, Error> {
        scope::check_served(variant)?;
        let flip = Symmetry::of_colours(variant).map(|symmetry| symmetry.map(variant.rules().size));
        let (held, keys) = Default::default();
        Ok(Tablebase { variant: variant.clone(), flip, held, keys, pieces: 0, room: KEPT_BYTES.into() })
    }

    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    /// Fails if the tables of `other` would be wrong here. Castling, the start and the move rule may differ.
    pub fn check_rules(&self, other: &Variant) -> Result<(), Error> {
        scope::difference(other, &self.variant).map_or(Ok(()), |change| {
            Err(Error::Foreign(format!("the table is for {}, which has other rules: {change}", other.name())))
        })
    }

    /// Takes a table, if it is for these rules and those that it leads to are here.
    pub fn add(&mut self, table: Table) -> Result<(), Error> {
        if self.held.last().is_none_or(|last| last.table.header.rules != table.header.rules) {
            self.check_rules(&table.variant()?)?;
        }
        let material = Material::parse(&self.variant, &table.summary().material)?;
        self.check_successors(&material)?;
        let index = Index::new(&self.variant, &material);
        if index.len() != table.header.entries {
            return Err(Error::Damaged(format!("it has not the size of {material}")));
        }
        let (key, place) = (material.key(), self.held.len());
        self.keys.push((key, place, false));
        self.keys.extend(self.flip.map(|_| (key.rotate_left(64), place, true)));
        self.keys.sort_unstable();
        self.keys.dedup_by_key(|known| known.0);
        self.pieces = self.pieces.max(material.pieces());
        self.held.push(Held { table, index });
        Ok(())
    }

    /// In the order in which they were added.
    pub fn tables(&self) -> impl ExactSizeIterator<Item = &Table> {
        self.held.iter().map(|held| &held.table)
    }

    /// The table of this material.
    pub fn table(&self, material: &Material) -> Result<&Table, Error> {
        Ok(&self.held(material)?.table)
    }

    pub(crate) fn held(&self, material: &Material) -> Result<&Held, Error> {
        Ok(self.find(material.key()).ok_or_else(|| Error::Missing(material.to_string()))?.0)
    }

    /// The most pieces in any of them.
    #[inline(always)]
    pub fn pieces(&self) -> usize {
        self.pieces
    }

    #[inline(always)]
    fn find(&self, key: Key) -> Option<(&Held, bool)> {
        let (_, place, is_flipped) = self.keys[self.keys.binary_search_by_key(&key, |known| known.0).ok()?];
        Some((&self.held[place], is_flipped))
    }

    pub(crate) fn check_successors(&self, material: &Material) -> Result<(), Error> {
        material.successors(&self.variant).iter().try_for_each(|next| self.held(next).map(drop))
    }

    /// The result for the side to move, as if nobody could castle and there were no move rule.
    pub fn probe(&self, position: &Position) -> Result<Value, Error> {
        if !position.variant().same_rules(&self.variant) {
            self.check_rules(position.variant())?;
        }
        let value = self.value(self.variant.general_tables(), position.without_rights().general_board());
        value.ok_or_else(|| {
            Material::of(position).map_or_else(|error| error, |pieces| Error::Missing(pieces.to_string()))
        })
    }

    /// The table's positions that are won or lost in more than `plies`, without their reflections.
    #[doc(hidden)]
    pub fn longer_than(&mut self, material: &Material, plies: u16) -> Result<Vec<Position>, Error> {
        self.unpacked(|tables| {
            let held = tables.held(material)?;
            let is_long = |&entry: &usize| tables.stored(held, entry).and_then(Value::plies) > Some(plies);
            let boards = (0..held.index.len()).filter(is_long).filter_map(|entry| {
                let (turn, squares) = held.index.position(entry);
                held.index.board(tables.variant.general_tables(), turn, &squares)
            });
            Ok(boards.map(|board| Position::of_board(&tables.variant, board)).collect())
        })
    }

    /// For the search. The board must have no rights.
    #[doc(hidden)]
    #[inline(never)]
    pub fn value<G: Geometry>(&self, t: &Tables<G>, board: &Board<G>) -> Option<Value> {
        if Self::needs_no_table(t, board) {
            return self.best_of_moves(t, board, &mut Vec::new());
        }
        let is_small = board.occupied().count() as usize <= self.pieces;
        let (held, is_flipped) = self.find(is_small.then(|| key_of_board(board))?)?;
        if board.has_en_passant() {
            return self.best_of_moves(t, board, &mut Vec::new());
        }
        self.stored(held, held.index.entry_of(board, self.flip.as_ref().filter(|_| is_flipped)))
    }

    /// Whether a side has lost its king or its last piece. The game then ends within a move.
    #[inline(always)]
    fn needs_no_table<G: Geometry>(t: &Tables<G>, board: &Board<G>) -> bool {
        let has_lost = |color| if t.has_king() { !board.has_king(color) } else { !board.side(color).any() };
        has_lost(Color::White) || has_lost(Color::Black)
    }

    #[inline(always)]
    pub(crate) fn stored(&self, held: &Held, entry: usize) -> Option<Value> {
        held.table.code(entry, &self.room).map(Value::from_code)
    }

    /// What the tables' answers for its successors make of a position.
    pub(crate) fn best_of_moves<G: Geometry>(
        &self,
        t: &Tables<G>,
        board: &Board<G>,
        moves: &mut Vec<Move>,
    ) -> Option<Value> {
        moves.clear();
        board.generate(t, GenType::All, G::Bitboard::FULL, moves);
        if moves.is_empty() {
            return Some(Value::without_moves(t, board));
        }
        moves.iter().try_fold(Value::Loss(0), |best, &mv| {
            let mut child = *board;
            child.play(t, mv);
            Some(best.max(self.value(t, &child)?.before()))
        })
    }

    /// For work that reads whole tables: it keeps every block while it lasts, and none after.
    pub(crate) fn unpacked<T>(&mut self, work: impl FnOnce(&Tablebase) -> T) -> T {
        self.room = usize::MAX.into();
        let result = work(self);
        self.held.iter_mut().for_each(|held| held.table.drop_unpacked());
        self.room = KEPT_BYTES.into();
        result
    }
}
