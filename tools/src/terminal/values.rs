//! Piece values as tables for the terminal.

use symchess_lab::jobs::values::Measured;
use symchess_lab::{Estimate, Value};

use super::print::{say, table};

pub fn print(measured: &Measured) {
    let Measured { values, phases, scores, .. } = measured;
    if !scores.is_empty() {
        let rows = scores.iter().map(|odds| vec![odds.imbalance.clone(), odds.score.percent(1)]);
        say!("{}\n", table(1, &["imbalance", "score"], rows));
    }
    let phases =
        phases.iter().map(|(phase, values)| (if *phase == "all" { "regression" } else { phase }, values));
    let columns: Vec<_> =
        [(if scores.is_empty() { "all" } else { "odds" }, values)].into_iter().chain(phases).collect();
    let print_in = |unit: &str, estimate: fn(&Value) -> Option<Estimate>| {
        let cell = |value: &Value| estimate(value).map_or("?".into(), |estimate| estimate.text(2, ""));
        let row = |row: usize| {
            [values[row].piece.clone()]
                .into_iter()
                .chain(columns.iter().map(|column| cell(&column.1[row])))
                .collect()
        };
        let header: Vec<&str> = [unit].into_iter().chain(columns.iter().map(|column| column.0)).collect();
        say!("{}\n", table(1, &header, (0..values.len()).map(row)));
    };
    print_in("in pawns", |value| value.worth.clone().ok());
    if values.iter().any(|value| value.knights.is_some()) {
        print_in("in knights", |value| value.knights);
    }
    values.iter().filter_map(Value::caveat).for_each(|caveat| say!("{caveat}"));
}
