//! Building the next table from those that it leads to.

use symchess_core::{Color, Position};

use crate::index::Index;
use crate::table::{self, Header};
use crate::value::ILLEGAL;
use crate::{Error, Material, Summary, Tablebase, Value, Watch, retrograde, with_tables};

impl Tablebase {
    /// Makes the file of a table, on the current rayon pool. It needs all that the material leads to.
    pub fn build(&mut self, material: &Material, watch: Watch) -> Result<Vec<u8>, Error> {
        self.check_successors(material)?;
        let index = Index::new(self.variant(), material);
        let codes = self.unpacked(|tables| {
            with_tables!(tables.variant(), |t| retrograde::solve(t, material, &index, tables, watch))
        })?;
        let summary = self.summarise(material, &index, &codes);
        table::write(&Header { rules: self.variant().to_toml(), entries: codes.len(), summary }, &codes)
    }

    fn summarise(&self, material: &Material, index: &Index, codes: &[u16]) -> Summary {
        let (mut summary, mut longest) =
            (Summary { material: material.to_string(), ..Summary::default() }, None);
        for (entries, weight) in index.white_blocks() {
            for entry in entries.filter(|&entry| codes[entry] != ILLEGAL) {
                match Value::from_code(codes[entry]) {
                    Value::Win(plies) => {
                        summary.wins += weight;
                        longest = longest.max(Some((plies, entry)));
                    }
                    Value::Draw => summary.draws += weight,
                    Value::Loss(_) => summary.losses += weight,
                }
            }
        }
        for count in [&mut summary.wins, &mut summary.draws, &mut summary.losses] {
            *count /= index.orders();
        }
        if let Some((plies, entry)) = longest {
            let board = index.board(self.variant().general_tables(), Color::White, &index.position(entry).1);
            summary.longest_mate = Value::Win(plies).moves();
            summary.longest_fen = board.map(|board| Position::of_board(self.variant(), board).fen());
        }
        summary
    }
}
