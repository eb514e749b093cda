//! Finds every position whose mate is beyond the move rule, and whether that rule saves it. Prints a CSV.
//!
//!     cargo run --release --example move_rule -- TABLES_FOLDER PIECES VARIANT...
//!
//! Either side is to move, the count of moves starts at zero, and reflections count once.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use symchess_core::Variant;
use symchess_endgame::{Material, Table, Tablebase};

/// Fifty moves a side.
const PLIES: u16 = 100;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(env::args().skip(1));
    let [folder, pieces, names @ ..] = &arguments[..] else {
        return Err("give a folder of tables, the most pieces, and variants".into());
    };
    println!("variant,material,mates_beyond,cut_short");
    for name in names {
        let variant = Variant::builtin(name)?;
        let (mut tables, all) =
            (Tablebase::new(&variant)?, Vec::from_iter(Material::all(&variant, pieces.parse()?)?));
        for material in Material::in_building_order(&variant, &all) {
            let file = Path::new(folder).join(name).join(format!("{material}.table"));
            let bytes = fs::read(&file).map_err(|error| format!("{}: {error}", file.display()))?;
            tables.add(Table::from_bytes(bytes)?)?;
            let (long, mut cut_short) = (tables.longer_than(&material, PLIES)?, 0);
            for position in &long {
                let is_won = tables.is_won_in_time(position)?;
                cut_short +=
                    usize::from(!is_won.ok_or_else(|| format!("the search gave up on {}", position.fen()))?);
            }
            println!("{name},{material},{},{cut_short}", long.len());
        }
    }
    Ok(())
}
