//! The evaluation as coefficients, for a tuner.

use symchess_core::{Color, Position, with_board};

use super::layout::Layout;
use super::{DANGER_DIVISOR, Evaluator, GREATEST_DANGER, Sink, WHOLE};

/// Terms, and how many times each counts.
type Counts = Vec<(u16, i32)>;

/// One position's evaluation for White, as a function of the weights.
///
/// The middlegame and the endgame each sum their weights over `counts`, add the [`Trace::attack`] of
/// White's king danger and take away Black's. Then `lead = middle * phase + end * (1 - phase)`, and the
/// score is `lead * scales[lead < 0] + offset`.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// White's counts less Black's.
    pub counts: Counts,
    /// What each side has against the other's king.
    pub king_danger: [Counts; 2],
    pub phase: f32,
    pub scales: [f32; 2],
    pub offset: f32,
}

impl Sink for Trace {
    fn add(&mut self, color: Color, term: usize, times: i32) {
        self.counts.push((term as u16, times * color.sign()));
    }

    fn king_danger(&mut self, color: Color, term: usize, times: i32) {
        self.king_danger[color.index()].push((term as u16, times));
    }

    fn clear_king_danger(&mut self, color: Color) {
        self.king_danger[color.index()].clear();
    }
}

fn merge(counts: &mut Counts) {
    counts.retain(|&(_, count)| count != 0);
    counts.sort_unstable_by_key(|&(term, _)| term);
    counts.dedup_by(|next, kept| {
        let same = next.0 == kept.0;
        kept.1 += if same { next.1 } else { 0 };
        same
    });
    counts.retain(|&(_, count)| count != 0);
}

impl Trace {
    pub(crate) fn new(layout: &Layout, position: &Position) -> Trace {
        let mut trace = Trace { counts: Vec::with_capacity(400), ..Trace::default() };
        let scaling = with_board!(position, |board, t| {
            let evaluator = Evaluator { t, layout, board };
            evaluator.pieces(&evaluator.pawn_structure(&mut trace), &mut trace)
        });
        trace.king_danger.iter_mut().chain([&mut trace.counts]).for_each(merge);
        let share = |parts: i32| parts as f32 / WHOLE as f32;
        Trace {
            phase: share(scaling.phase),
            scales: scaling.scales.map(share),
            offset: scaling.offset as f32,
            ..trace
        }
    }

    /// What a sum of king danger is worth in centipawns, and the slope of that.
    #[inline]
    pub fn attack(danger: f32) -> (f32, f32) {
        let held = danger.clamp(0.0, GREATEST_DANGER as f32);
        let slope = if held == danger { 2.0 * held } else { 0.0 };
        (held * held / DANGER_DIVISOR as f32, slope / DANGER_DIVISOR as f32)
    }
}
