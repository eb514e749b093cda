//! The numbers that steer the search, in one table that a tuner can set.
//!
//! Margins are in centipawns and depths in plies. A slope is per ply of depth.

use symchess_core::text::{quote, suggest};

/// One number that steers the search. The set may change in any release.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// Such as `razoring_slope`.
    pub name: &'static str,
    /// Its value in a new engine.
    pub default: i32,
    /// Its least value.
    pub min: i32,
    /// Its greatest value.
    pub max: i32,
}

/// A setting that [`Engine::set_parameter`](crate::Engine::set_parameter) refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParameterError(String);

macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident = $default:literal in $min:literal..=$max:literal,)*) => {
        #[derive(Clone, Copy)]
        pub struct Parameters {
            $($(#[$doc])* pub $name: i32,)*
        }

        impl Parameter {
            /// Every parameter.
            pub const ALL: &[Parameter] =
                &[$(Parameter { name: stringify!($name), default: $default, min: $min, max: $max },)*];
        }

        impl Parameters {
            pub const DEFAULT: Parameters = Parameters { $($name: $default,)* };

            fn find(&mut self, name: &str) -> Option<&mut i32> {
                match name {
                    $(stringify!($name) => Some(&mut self.$name),)*
                    _ => None,
                }
            }
        }
    };
}

// The search must stay sound for any values within the ranges.
parameters! {
    aspiration_min_depth = 4 in 2..=10,
    aspiration_width = 38 in 4..=100,

    reverse_futility_max_depth = 8 in 0..=16,
    reverse_futility_base = 13 in -50..=150,
    reverse_futility_slope = 51 in 20..=200,

    razoring_max_depth = 3 in 0..=8,
    razoring_base = 157 in 0..=600,
    razoring_slope = 192 in 50..=500,

    null_move_min_depth = 3 in 1..=8,
    /// For a side with one piece, which is often in zugzwang.
    null_move_lone_piece_max_depth = 5 in 0..=12,
    null_move_reduction = 4 in 2..=7,
    null_move_depth_divisor = 4 in 2..=10,
    /// The lead over beta that takes off one more ply.
    null_move_eval_divisor = 197 in 50..=600,
    null_move_max_eval_reduction = 3 in 0..=6,

    probcut_min_depth = 5 in 4..=10,
    probcut_margin = 187 in 50..=500,
    probcut_reduction = 4 in 2..=5,

    iir_min_depth = 4 in 2..=10,

    /// The moves to try, besides the square of the depth.
    late_move_pruning_base = 5 in 1..=16,

    /// These end the quiet moves before they are generated.
    quiet_futility_max_depth = 8 in 0..=16,
    quiet_futility_base = 16 in -50..=250,
    quiet_futility_slope = 75 in 30..=250,

    /// These judge one move, by the depth that it would be reduced to.
    futility_max_depth = 7 in 0..=16,
    futility_quiet_base = 80 in 0..=400,
    futility_noisy_base = 231 in 0..=600,
    futility_slope = 57 in 30..=250,
    /// Plies for each 65,536 of history.
    futility_history = 11 in 0..=32,

    history_pruning_max_depth = 4 in 0..=10,
    history_pruning_slope = 3856 in 500..=10_000,

    see_pruning_max_depth = 9 in 0..=16,
    see_pruning_noisy_slope = 160 in 20..=250,
    /// Centipawns for each 1,024 of history.
    see_pruning_noisy_history = 6 in 0..=32,
    see_pruning_quiet_base = 5 in 0..=150,
    /// Per square of the reduced depth.
    see_pruning_quiet_slope = 26 in 5..=80,

    /// Late move reductions are summed in 1,024ths of a ply.
    lmr_base = 725 in 0..=2000,
    /// Times the logarithms of the depth and of the move's number.
    lmr_scale = 555 in 200..=900,
    lmr_less_pv = 610 in 0..=2000,
    lmr_less_was_pv = 581 in 0..=2000,
    lmr_less_check = 835 in 0..=2000,
    lmr_less_noisy = 794 in 0..=2000,
    lmr_more_cut_node = 961 in 0..=2000,
    lmr_more_noisy_tt_move = 633 in 0..=2000,
    lmr_more_not_improving = 656 in 0..=2000,
    /// Where the next ply has had more than `lmr_many_cutoffs`.
    lmr_more_cutoffs = 1042 in 0..=2000,
    lmr_many_cutoffs = 3 in 0..=10,
    /// For each 1,000 of history.
    lmr_less_history = 93 in 0..=400,
    /// A reduced move that beats alpha by this is searched again a ply deeper.
    lmr_deeper_base = 61 in 0..=200,
    lmr_deeper_slope = 2 in 0..=10,
    lmr_root_min_depth = 3 in 2..=8,
    lmr_root_full_moves = 3 in 1..=10,

    hindsight_extension_min_reduction = 3 in 1..=6,
    hindsight_reduction_margin = 27 in 0..=300,

    check_extension_max_depth = 3 in 0..=8,

    singular_min_depth = 6 in 4..=12,
    /// How much shallower the table's entry may be.
    singular_tt_depth_margin = 3 in 1..=5,
    /// In 16ths of a centipawn.
    singular_slope = 28 in 8..=96,
    singular_double_margin = 25 in 10..=150,

    /// What a capture might bring besides the piece taken.
    delta_margin = 170 in 0..=500,
    /// What the evaluation might be after losing a piece, besides that loss.
    lazy_eval_margin = 70 in 0..=300,
    /// The 128ths of the piece that count.
    lazy_eval_loss_share = 80 in 32..=128,

    /// History for each step of the move prior's weights.
    prior_weight = 12 in 0..=40,

    history_bonus_slope = 390 in 120..=600,
    history_bonus_offset = 34 in 0..=300,
    history_bonus_max = 1798 in 500..=5000,
    /// History for each centipawn by which a quiet move changed the evaluation.
    eval_history_scale = 9 in 0..=24,
    eval_history_offset = 20 in 0..=80,
    eval_history_max = 738 in 100..=2000,
}

impl Parameters {
    pub fn get(mut self, name: &str) -> Option<i32> {
        self.find(name).copied()
    }

    pub fn set(&mut self, name: &str, value: i32) -> Result<(), ParameterError> {
        let known = Parameter::ALL.iter().find(|parameter| parameter.name == name);
        let Some((&Parameter { min, max, .. }, slot)) = known.zip(self.find(name)) else {
            let hint = suggest(name, Parameter::ALL.iter().map(|parameter| parameter.name));
            return Err(ParameterError(format!("there is no search parameter {}{hint}", quote(name))));
        };
        if !(min..=max).contains(&value) {
            return Err(ParameterError(format!("{name} must be from {min} to {max}, not {value}")));
        }
        *slot = value;
        Ok(())
    }
}
