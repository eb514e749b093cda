//! Checking a table by the forward move generator alone.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;
use symchess_core::Position;
use symchess_core::board::{Geometry, Tables};

use crate::tablebase::Held;
use crate::{Error, Material, Tablebase, Value, Watch, with_tables};

const BATCH: usize = 1 << 16;

impl Tablebase {
    /// Checks that each entry is the best of its successors, which proves it right, and returns their number.
    pub fn verify(&mut self, material: &Material, watch: Watch) -> Result<u64, Error> {
        self.unpacked(|tables| {
            let held = tables.held(material)?;
            with_tables!(tables.variant(), |t| tables.verify_entries(t, held, watch))
        })
    }

    fn verify_entries<G: Geometry>(&self, t: &Tables<G>, held: &Held, watch: Watch) -> Result<u64, Error> {
        let (index, done) = (&held.index, AtomicUsize::new(0));
        let check = |batch: usize| {
            let (mut moves, mut legal) = (Vec::new(), 0);
            for entry in batch * BATCH..index.len().min((batch + 1) * BATCH) {
                let (turn, squares) = index.position(entry);
                let Some(board) = index.board(t, turn, &squares) else { continue };
                let values = [self.stored(held, entry), self.best_of_moves(t, &board, &mut moves)];
                if values[0] != values[1] || values[0].is_none() {
                    let fen =
                        Position::of_board(self.variant(), board.convert(self.variant().general_tables()))
                            .fen();
                    let [stored, due] =
                        values.map(|value| value.as_ref().map_or("nothing".into(), Value::to_string));
                    return Err(Error::Damaged(format!(
                        "it says {stored} for {fen}, whose moves give {due}"
                    )));
                }
                legal += 1;
            }
            watch(done.fetch_add(BATCH, Relaxed) as f32 / index.len() as f32)
                .then_some(legal)
                .ok_or(Error::Stopped)
        };
        (0..index.len().div_ceil(BATCH)).into_par_iter().map(check).sum()
    }
}
