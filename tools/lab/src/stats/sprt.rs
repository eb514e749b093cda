//! The generalised sequential probability ratio test.

use serde::{Deserialize, Serialize};

use super::bisect;
use super::elo::{NORMALIZED_UNIT, Outcomes};

const EMPTY_CELL: f64 = 0.001;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum SprtModel {
    Normalized,
    Logistic,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    pub alpha: f64,
    pub beta: f64,
    pub model: SprtModel,
}

impl Sprt {
    pub fn bounds(&self) -> (f64, f64) {
        ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln())
    }

    pub fn llr<const N: usize>(&self, outcomes: Outcomes<N>) -> f64 {
        let counts = Outcomes(outcomes.0.map(|count| count.max(EMPTY_CELL)));
        let shares = counts.0.map(|count| count / counts.total());
        let [null, alternative] = [self.elo0, self.elo1].map(|elo| self.likeliest(shares, elo));
        (0..N).map(|cell| counts.0[cell] * (alternative[cell] / null[cell]).ln()).sum()
    }

    /// The accepted hypothesis, `H0` or `H1`, if the test is over.
    pub fn decision(&self, llr: f64) -> Option<&'static str> {
        let (lower, upper) = self.bounds();
        (llr <= lower).then_some("H0").or((llr >= upper).then_some("H1"))
    }

    /// Of the distributions with this Elo, the one under which `shares` are likeliest.
    fn likeliest<const N: usize>(&self, shares: [f64; N], elo: f64) -> [f64; N] {
        let scores = Outcomes::<N>::scores();
        if self.model == SprtModel::Logistic {
            let mean = 1.0 / (1.0 + 10_f64.powf(-elo / 400.0));
            return with_zero_mean(shares, scores.map(|score| score - mean));
        }
        // The constraint involves the deviation, so linearise it at the last guess and repeat.
        let lead = elo / NORMALIZED_UNIT * Outcomes::<N>::GAMES_EACH.sqrt();
        (0..20).fold([1.0 / N as f64; N], |guess, _| {
            let (mean, deviation) = Outcomes(guess).mean_and_deviation();
            let spread = |score: f64| (deviation + (score - mean).powi(2) / deviation) / 2.0;
            with_zero_mean(shares, scores.map(|score| score - 0.5 - lead * spread(score)))
        })
    }
}

/// The likeliest distribution under which `values` average zero, by a Lagrange multiplier.
fn with_zero_mean<const N: usize>(shares: [f64; N], values: [f64; N]) -> [f64; N] {
    let (least, most) =
        values.iter().fold((-1e-9, 1e-9), |(least, most): (f64, f64), &v| (least.min(v), most.max(v)));
    let tilted =
        |multiplier: f64| std::array::from_fn(|cell| shares[cell] / (1.0 + multiplier * values[cell]));
    let mean = |distribution: [f64; N]| distribution.iter().zip(values).map(|(p, value)| p * value).sum();
    tilted(bisect(-1.0 / most, -1.0 / least, |multiplier| mean(tilted(multiplier))))
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn cases(kind: &str) -> Vec<Value> {
        let text =
            std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../cases/statistics.json"))
                .unwrap();
        serde_json::from_str::<Value>(&text).unwrap()[kind].as_array().unwrap().clone()
    }

    fn pairs(case: &Value) -> Option<Outcomes<5>> {
        serde_json::from_value(case["pairs"].clone()).ok().map(Outcomes)
    }

    fn games(case: &Value) -> Outcomes<3> {
        Outcomes(["losses", "draws", "wins"].map(|key| case[key].as_f64().unwrap()))
    }

    #[test]
    fn llr_matches_the_published_figures() {
        for case in cases("sprt") {
            let number = |key: &str| case[key].as_f64().unwrap();
            let model = serde_json::from_value(case["model"].clone()).unwrap();
            let test = Sprt { elo0: number("elo0"), elo1: number("elo1"), alpha: 0.05, beta: 0.05, model };
            let llr = pairs(&case).map_or_else(|| test.llr(games(&case)), |pairs| test.llr(pairs));
            assert!((llr - number("llr")).abs() <= 0.05, "{llr} for {case}");
        }
    }

    #[test]
    fn elo_matches_the_published_figures() {
        fn figures<const N: usize>(outcomes: Outcomes<N>) -> [f64; 4] {
            let elo = outcomes.elo();
            [elo.value, (elo.high - elo.low) / 2.0, outcomes.normalized_elo(), outcomes.superiority()]
        }
        for case in cases("elo") {
            let found = pairs(&case).map_or_else(|| figures(games(&case)), figures);
            for (found, (key, within)) in
                found.iter().zip([("elo", 0.01), ("margin", 0.01), ("normalized_elo", 0.01), ("los", 0.001)])
            {
                assert!((found - case[key].as_f64().unwrap()).abs() <= within, "{key} is {found} for {case}");
            }
        }
    }

    #[test]
    fn lopsided_results_stay_finite() {
        let test = Sprt { elo0: 0.0, elo1: 10.0, alpha: 0.05, beta: 0.05, model: SprtModel::Normalized };
        assert!((test.bounds().1 - 2.9444).abs() < 1e-4 && (test.bounds().0 + 2.9444).abs() < 1e-4);
        for (pairs, decision) in
            [([0, 0, 0, 0, 200], Some("H1")), ([200, 0, 0, 0, 0], Some("H0")), ([0, 0, 1, 0, 0], None)]
        {
            let llr = test.llr(Outcomes(pairs.map(f64::from)));
            assert!(llr.is_finite() && test.decision(llr) == decision, "{llr} for {pairs:?}");
        }
        assert!(Outcomes([0.0, 0.0, 0.0, 0.0, 2.0]).elo().text(1, "").starts_with("at least "));
        assert!(Outcomes([1.0, 2.0, 3.0, 4.0, 2.0]).elo().text(2, "").starts_with("58.45 "));
    }
}
