//! The evaluation as coefficients, for a tuner.

use symchess_core::{Color, Position};

use super::layout::Layout;
use super::{Scene, Sink, WHOLE};

/// One position's evaluation for White, as a function of the weights:
///
/// `lead = sum(count * (middle * phase + end * (1 - phase)))`, and the score is
/// `lead * scales[lead < 0] + offset`.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// Each term that counts, and how many times more for White than for Black.
    pub counts: Vec<(u16, i32)>,
    pub phase: f32,
    pub scales: [f32; 2],
    pub offset: f32,
}

impl Sink for Trace {
    fn add(&mut self, color: Color, term: usize, times: i32) {
        if times != 0 {
            self.counts.push((term as u16, times * color.sign()));
        }
    }
}

impl Trace {
    pub(crate) fn new(layout: &Layout, position: &Position) -> Trace {
        let scene = Scene { t: position.variant().tables(), layout, board: position.board() };
        let mut trace = Trace { counts: Vec::with_capacity(320), ..Trace::default() };
        let structure = scene.pawn_structure(&mut trace);
        let frame = scene.pieces(&structure, &mut trace);
        trace.counts.sort_unstable_by_key(|&(term, _)| term);
        trace.counts.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            kept.1 += if same { next.1 } else { 0 };
            same
        });
        trace.counts.retain(|&(_, count)| count != 0);
        let share = |parts: i32| parts as f32 / WHOLE as f32;
        Trace {
            phase: share(frame.phase),
            scales: frame.scales.map(share),
            offset: frame.offset as f32,
            ..trace
        }
    }
}
