//! Piece values as tables for the terminal.

use symchess_lab::jobs::values::{Measured, OddsScore};

use super::print::{say, table};

pub fn print(measured: &Measured) {
    if !measured.scores.is_empty() {
        let row = |odds: &OddsScore| {
            let pawns = odds.pawns.map_or("?".into(), |pawns| format!("{pawns:.2}"));
            vec![odds.imbalance.clone(), odds.score.percent(1), pawns]
        };
        say!("{}\n", table(1, &["imbalance", "score", "in pawns"], measured.scores.iter().map(row)));
    }
    let (fits, first) = (&measured.fits, &measured.fits[0].1);
    let rows = first.iter().enumerate().map(|(row, value)| {
        let cells = fits
            .iter()
            .map(|(_, values)| values[row].worth.as_ref().map_or("?".into(), |worth| worth.text(2, "")));
        std::iter::once(value.piece.clone()).chain(cells).collect()
    });
    let header: Vec<&str> = std::iter::once("in pawns").chain(fits.iter().map(|fit| fit.0)).collect();
    say!("{}", table(1, &header, rows));
    for value in first {
        if let Err(why) = &value.worth {
            say!("The data cannot identify {}: {why}.", value.piece);
        }
    }
}
