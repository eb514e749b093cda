//! Plots of estimates. Each is `None` where it would show nothing.

use symchess_report::plot::{self as drawn, Interval};
pub use symchess_report::plot::{COLOURS, Dots, MAX_LINES, Rgb, board, scatter, shares};

use crate::error::Result;
use crate::stats::interval::Estimate;

#[derive(Clone)]
pub struct Line {
    pub name: String,
    pub points: Vec<(f64, Estimate)>,
}

fn interval(Estimate { value, low, high }: Estimate) -> Interval {
    Interval { value, low, high }
}

/// A dot and its interval for each name, with a line at `reference`.
pub fn intervals(axis: &str, reference: f64, estimates: Vec<(String, Estimate)>) -> Result<Option<String>> {
    let rows = estimates.into_iter().map(|(name, estimate)| (name, interval(estimate)));
    Ok(drawn::intervals(axis, reference, rows.collect())?)
}

/// Lines through points, with any intervals. Given `steps`, x counts along those names.
pub fn lines(axes: [&str; 2], steps: &[String], lines: &[Line]) -> Result<Option<String>> {
    let line = |line: &Line| drawn::Line {
        name: line.name.clone(),
        points: line.points.iter().map(|&(x, estimate)| (x, interval(estimate))).collect(),
    };
    Ok(drawn::lines(axes, steps, &Vec::from_iter(lines.iter().map(line)))?)
}
