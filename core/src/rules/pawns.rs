//! How pawns move, and where pieces promote.

use crate::betza::Step;
use crate::bitboard::U256;
use crate::piece::PieceType;

/// How a variant's pawns move. Ranks count from 1, from the pawn's own side.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PawnRules {
    /// The ranks that some pawn may step twice from, lowest first.
    pub double_step_ranks: Vec<u8>,
    /// The same for three steps.
    pub triple_step_ranks: Vec<u8>,
    /// Whether a double step may be answered en passant.
    pub en_passant: bool,
    /// Whether any pawn may step sideways.
    pub sideways: bool,
    /// Whether any pawn may step back.
    pub backward: bool,
    /// The first rank of veterans, or 0.
    pub veteran_rank: u8,
    /// Whether a veteran also captures straight ahead and sideways.
    pub veteran_captures_all: bool,
    /// Whether a pawn's move to another rank restarts the count of the move rule.
    pub resets_clock: bool,
    /// Whether a double step does so although other moves of a pawn do not.
    pub double_step_resets_clock: bool,
    /// Whether a pawn that captures en passant into the promotion zone stays a pawn.
    pub en_passant_never_promotes: bool,
    /// Whether a pawn starts on its own first rank, or may be dropped there.
    pub(crate) starts_on_first_rank: bool,
    #[doc(hidden)]
    pub double_step_squares: [U256; 2],
    /// The squares that a double step may pass without being open to en passant, for each side that steps.
    #[doc(hidden)]
    pub safe_passes: [U256; 2],
    /// The steps that a pawn with other moves may make twice.
    pub(crate) double_steps: Vec<Step>,
}

#[derive(Clone, Debug, Default)]
pub struct PromotionRules {
    /// What a pawn of either side may become.
    pub pieces: Vec<PieceType>,
    pub squares: [U256; 2],
    /// Whether those are just the last `zone` ranks.
    pub is_by_rank: bool,
    pub zone: u8,
    pub lost_only: bool,
    pub blocked: bool,
    pub optional: bool,
    /// Whether a piece turns to its promoted side only when it captures.
    pub on_capture: bool,
    /// Whether a promoted side turns back in the same way.
    pub reversible: bool,
    /// Whether a pawn promotes by a move of its own, as in sittuyin, and not as it arrives.
    pub in_place: bool,
}
