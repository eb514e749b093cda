//! The ways to end a game that chess lacks.

use crate::piece::TypeSet;
use crate::square::Color;

/// The result for the side that gives stalemate, or checkmate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Draw,
    Win,
    Loss,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BareKing {
    PlaysOn,
    Loses,
    LosesAfterReply,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counting {
    None,
    Makruk,
    Cambodian,
    Asean,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EndRules {
    /// For the side that gives it.
    pub checkmate: Outcome,
    pub goals: [Goal; 2],
    /// Whether Black's king may answer White's by also reaching its goal, which draws.
    pub goal_reply: bool,
    /// 0 where checks are not counted.
    pub checks_to_win: u8,
    pub bare_king: BareKing,
    /// The side that wins what would be a draw.
    pub draw_odds: Option<Color>,
    /// Whether a repetition is lost by a side that gave check with every move of it.
    pub perpetual_check_loses: bool,
    pub counting: Counting,
    /// What a count takes for a rook, a khon and a knight.
    pub counted_types: [TypeSet; 3],
}

/// A side without a goal has neither squares nor piece types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    pub squares: u128,
    pub piece_types: TypeSet,
}

impl Goal {
    pub const NONE: Goal = Goal { squares: 0, piece_types: TypeSet::EMPTY };
}

impl EndRules {
    pub const CHESS: EndRules = EndRules {
        checkmate: Outcome::Win,
        goals: [Goal::NONE; 2],
        goal_reply: false,
        checks_to_win: 0,
        bare_king: BareKing::PlaysOn,
        draw_odds: None,
        perpetual_check_loses: false,
        counting: Counting::None,
        counted_types: [TypeSet::EMPTY; 3],
    };

    #[inline(always)]
    pub fn has_goal(&self) -> bool {
        (self.goals[0].piece_types | self.goals[1].piece_types).any()
    }
}
