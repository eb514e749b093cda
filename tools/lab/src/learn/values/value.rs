//! Values with their intervals, and what widens those.

use super::features::{Asset, Features};
use crate::stats::interval::Estimate;
use crate::stats::resampled::Resampled;
use crate::stats::rounded;

/// A value whose interval is wider than this many pawns is not given.
const WIDEST_INTERVAL: f64 = 20.0;
/// Two values differ if they are this many standard errors apart, which allows for the many that are
/// compared, and also by this share of the value or of a pawn.
const ERRORS_APART: f64 = 3.0;
const SHARE_APART: f64 = 0.15;

/// A value in pawns, or why the data cannot identify it.
pub type Worth = Result<Resampled, String>;

/// One row of the results.
#[non_exhaustive]
pub struct Value {
    pub piece: String,
    /// In pawns, or why the data cannot identify it.
    pub worth: Result<Estimate, String>,
    /// None where the variant has no knight, or the data cannot value it.
    pub knights: Option<Estimate>,
    /// What speaks against it. Its interval then spans those other values too.
    pub doubt: Option<String>,
}

impl Value {
    pub(crate) const COLUMNS: &str = "value low high note knights knights_low knights_high";

    /// Why it has no number, or a wide interval.
    pub fn caveat(&self) -> Option<String> {
        match (&self.worth, &self.doubt) {
            (Err(why), _) => Some(format!("The data cannot identify {}: {why}.", self.piece)),
            (_, doubt) => {
                Some(format!("For {}, {}. Its interval spans all that.", self.piece, doubt.as_ref()?))
            }
        }
    }

    pub(crate) fn cells(&self) -> ([Option<f64>; 3], &str, [Option<f64>; 3]) {
        let note = self.worth.as_ref().err().or(self.doubt.as_ref()).map_or("", String::as_str);
        let cells = |estimate: Option<&Estimate>| estimate.unwrap_or(&Estimate::UNKNOWN).cells();
        (cells(self.worth.as_ref().ok()), note, cells(self.knights.as_ref()))
    }
}

/// Every row's value by one fit.
pub struct Valuation {
    rows: Vec<(String, Worth)>,
    knight: Option<Resampled>,
}

impl Valuation {
    /// `control` is what an advanced pawn is worth in independent games without veterans.
    pub fn new(features: &Features, worth: impl Fn(Asset) -> Worth, control: Option<Worth>) -> Valuation {
        let narrow = |worth: Worth| {
            let is_narrow =
                |worth: &Resampled| worth.estimate().high - worth.estimate().low <= WIDEST_INTERVAL;
            worth.and_then(|worth| {
                Some(worth)
                    .filter(is_narrow)
                    .ok_or_else(|| "resampling the games gives almost any value".into())
            })
        };
        let mut rows = Vec::new();
        for &asset in &features.assets {
            let mut add = |name: &str, worth| rows.push((name.to_owned(), narrow(worth)));
            match asset {
                Asset::Piece(letter) => add(&letter.to_string(), worth(asset)),
                Asset::Shift => add("shift", worth(asset)),
                Asset::BishopPair => add("bishop-pair", worth(asset)),
                Asset::AdvancedPawn => {
                    let missing =
                        || Err("it needs games of the variant with +pawn.veteran_rank=0 as well".into());
                    let (on, off) = (worth(asset), control.clone().unwrap_or_else(missing));
                    add("advanced-pawn-rule-on", on.clone());
                    add("advanced-pawn-rule-off", off.clone());
                    add("veteran", off.and_then(|off| Ok(on?.with(&off, |on, off| on - off))));
                }
                Asset::White | Asset::Move => {}
            }
        }
        let knight = features.knight.and_then(|letter| narrow(worth(Asset::Piece(letter))).ok());
        Valuation { rows, knight: knight.filter(|knight| knight.estimate().low > 0.0) }
    }

    /// A row in pawns and in knights.
    fn units(&self, row: usize) -> [Option<Resampled>; 2] {
        let pawns = self.rows[row].1.as_ref().ok();
        [
            pawns.cloned(),
            pawns.zip(self.knight.as_ref()).map(|(pawns, knight)| pawns.with(knight, |a, b| a / b)),
        ]
    }

    /// The values, each set against those of `rivals`, which are named as in `3.00 by regression`. One
    /// that differs gets a wider interval, and a note that starts with `complaint`.
    pub fn values(&self, complaint: &str, rivals: &[(&str, &Valuation)]) -> Vec<Value> {
        let pawn = [1.0, self.knight.as_ref().map_or(1.0, |knight| 1.0 / knight.value)];
        let value = |(row, (piece, worth)): (usize, &(String, Worth))| {
            let mut others = Vec::new();
            let mut judge = |unit: usize, name: &str| {
                let ours = self.units(row)[unit].clone()?;
                let mut estimate = ours.estimate();
                for (how, theirs) in
                    rivals.iter().filter_map(|(how, rival)| Some((how, rival.units(row)[unit].clone()?)))
                {
                    let gap = theirs.with(&ours, |theirs, ours| theirs - ours);
                    let least = SHARE_APART * ours.value.abs().max(pawn[unit] * f64::from(u8::from(row > 0)));
                    if gap.value.abs() > least.max(ERRORS_APART * gap.standard_error()) {
                        (estimate.low, estimate.high) =
                            (estimate.low.min(theirs.value), estimate.high.max(theirs.value));
                        others.push(format!("{:.2} {name} {how}", rounded(theirs.value).unwrap_or_default()));
                    }
                }
                Some(estimate)
            };
            let (pawns, knights) = (judge(0, "pawns"), judge(1, "knights"));
            Value {
                piece: piece.clone(),
                worth: worth.as_ref().map(|_| pawns.unwrap_or(Estimate::UNKNOWN)).map_err(Clone::clone),
                knights,
                doubt: (!others.is_empty()).then(|| format!("{complaint}: it is {}", others.join(", "))),
            }
        };
        self.rows.iter().enumerate().map(value).collect()
    }
}

#[cfg(test)]
mod tests {
    use symchess_core::Variant;

    use super::*;

    /// The values of `los-alamos`, each to within about `error`.
    fn valuation([knight, rook]: [f64; 2], error: f64) -> Valuation {
        let around = |value: f64, error: f64| Resampled {
            value,
            draws: (-50..=50).map(|step| value + error * f64::from(step) / 50.0).collect(),
        };
        let worth = |asset| match asset {
            Asset::Piece('P') => Ok(around(1.0, 0.0)),
            Asset::Piece('N') => Ok(around(knight, error)),
            Asset::Piece('R') => Ok(around(rook, error)),
            _ => Err("no games".into()),
        };
        Valuation::new(&Features::of(&Variant::builtin("los-alamos").unwrap()), worth, None)
    }

    #[test]
    fn a_value_that_another_method_contradicts_says_so_in_the_unit_that_differs() {
        let rook = |rival: Valuation| {
            valuation([6.0, 10.0], 0.1).values("they disagree", &[("by regression", &rival)]).pop().unwrap()
        };
        let halved = rook(valuation([3.0, 5.0], 0.05));
        assert_eq!(halved.doubt.unwrap(), "they disagree: it is 5.00 pawns by regression");
        assert_eq!(halved.worth.unwrap().text(1, ""), "10.0 [5.0, 10.1]");
        assert_eq!(halved.knights.unwrap().text(1, ""), "1.7 [1.7, 1.7]");
        // A small difference is no news however significant, and nor is a large one that may be chance.
        assert_eq!(rook(valuation([6.0, 9.5], 0.1)).doubt, None);
        assert_eq!(rook(valuation([5.0, 8.0], 2.0)).doubt, None);
    }
}
