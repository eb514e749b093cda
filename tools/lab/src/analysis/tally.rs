//! Running sums of a candidate's games, for figures that cover chance alone.

use symchess_core::Color;

use super::digest::Digester;
use super::metric::{Metric, drawishness, edge};
use crate::stats::interval::Estimate;
use crate::stats::rounded;
use crate::store::record::Record;
use crate::store::rounds::Heat;

#[derive(Clone, Copy, Default)]
struct Moments {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Moments {
    fn add(&mut self, value: Option<f64>) {
        if let Some(value) = value {
            *self = Moments {
                count: self.count + 1.0,
                sum: self.sum + value,
                squares: self.squares + value * value,
            };
        }
    }

    fn mean(self) -> Estimate {
        let mean = self.sum / self.count;
        let deviation = ((self.squares - mean * self.sum).max(0.0) / (self.count - 1.0)).sqrt();
        // A few games that happen to agree say nothing of the spread.
        Estimate::mean(mean, if deviation > 0.0 { deviation } else { f64::NAN }, self.count)
            .map(|value| if value < 0.0 { 0.0 } else { value })
    }
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub games: u32,
    /// White's wins, the draws, and Black's wins.
    pub results: [u32; 3],
    plies: Moments,
    branching: Moments,
    depth: Moments,
    /// Those that were lost, and all clear ones.
    leads: [u32; 2],
}

pub fn heat(candidate: u32, game: u32, record: &Record, digester: &Digester) -> Heat {
    let (digest, score) = (digester.digest(record), record.result.score(Color::White));
    let leads = digest.leads.filter(|_| score.is_some());
    Heat {
        candidate,
        game,
        white_points: score.map(|score| (2.0 * score) as u8),
        plies: record.game.moves().len() as u32,
        branching: digest.branching.and_then(rounded),
        depth: digest.depth.and_then(rounded),
        clear_leads: leads.as_ref().map_or(0, |leads| leads.clear_leaders as u8),
        lost_leads: leads.and_then(|leads| leads.comeback).map_or(0, u8::from),
    }
}

impl Tally {
    /// It knows only the figures that follow from results.
    pub fn of_results(results: [u32; 3]) -> Tally {
        Tally { games: results.iter().sum(), results, ..Tally::default() }
    }

    pub fn add(&mut self, heat: &Heat) {
        self.games += 1;
        heat.white_points.into_iter().for_each(|halves| self.results[2 - usize::from(halves)] += 1);
        self.plies.add(Some(heat.plies.into()));
        self.branching.add(heat.branching);
        self.depth.add(heat.depth);
        self.leads =
            [self.leads[0] + u32::from(heat.lost_leads), self.leads[1] + u32::from(heat.clear_leads)];
    }

    pub fn estimate(&self, metric: Metric) -> Estimate {
        let [wins, draws, losses] = self.results.map(f64::from);
        match metric {
            Metric::WhiteScore => Estimate::score(wins, draws, losses),
            Metric::DrawRate => Estimate::share(draws, wins + draws + losses),
            Metric::Plies => self.plies.mean(),
            Metric::Branching => self.branching.mean(),
            Metric::Depth => self.depth.mean(),
            Metric::Edge => edge(wins, losses),
            Metric::Drawishness => drawishness(wins, draws, losses),
            Metric::LostLeads => Estimate::share(self.leads[0].into(), self.leads[1].into()),
        }
    }
}
