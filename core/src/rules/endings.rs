//! The ways to end a game that chess lacks.

use crate::bitboard::{Bitboard, U256};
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
    Draws,
    Wins,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    Never,
    Always,
    WhenStuck,
}

/// Who loses when a position has occurred too often.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RepetitionLoser {
    None,
    /// The side that has brought it about.
    Mover,
    Opponent,
    White,
    Black,
}

/// The endings that only the general tier has the state for, or that weigh pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdicts {
    pub repetition_loser: RepetitionLoser,
    /// Whether a repetition is lost by a side that chased one piece with every move of it.
    pub perpetual_chase_loses: bool,
    /// Whether a side loses by taking a piece back and forth until it has come to a square three times.
    pub shuttling_loses: bool,
    /// Whether a side whose king is faced must end that, or end the game by passing.
    pub bikjang: bool,
    /// Whether the points of the pieces decide what would be a draw.
    pub by_points: bool,
    /// The lead in points that White needs then. Unless this is 0, Black wins with any less.
    pub white_lead: u8,
    /// The points with which White wins an impasse, or 0. Black needs one fewer.
    pub impasse_points: u8,
    /// A mate draws unless one of these types gave a check in the series that led to it, if there are any.
    pub mate_needs: TypeSet,
    /// A mate by these types alone loses.
    pub mate_never_by: TypeSet,
    /// This many of a side's pieces in a row win, unless it is 0.
    pub connect: u8,
    pub connect_diagonally: bool,
    /// Whether a piece in its goal wins only while it is not attacked.
    pub goal_must_be_safe: bool,
    /// The pieces that must be in the goal.
    pub goal_count: u8,
    /// Whether one is enough while the rest of the goal is occupied.
    pub goal_may_be_blocked: bool,
}

impl Verdicts {
    pub const NONE: Verdicts = Verdicts {
        repetition_loser: RepetitionLoser::None,
        perpetual_chase_loses: false,
        shuttling_loses: false,
        bikjang: false,
        by_points: false,
        white_lead: 0,
        impasse_points: 0,
        mate_needs: TypeSet::EMPTY,
        mate_never_by: TypeSet::EMPTY,
        connect: 0,
        connect_diagonally: true,
        goal_must_be_safe: false,
        goal_count: 1,
        goal_may_be_blocked: false,
    };

    /// Whether a side can win whatever its material is.
    #[inline(always)]
    pub fn can_replace_a_draw(&self) -> bool {
        self.by_points
            || self.shuttling_loses
            || self.connect > 0
            || self.repetition_loser != RepetitionLoser::None
    }

    /// Whether the history must tell which moves were made.
    #[inline(always)]
    pub fn need_moves(&self) -> bool {
        self.perpetual_chase_loses || self.shuttling_loses
    }

    /// Whether any piece wins as it arrives in its goal.
    #[inline(always)]
    pub fn has_plain_goal(&self) -> bool {
        !self.goal_must_be_safe && self.goal_count == 1
    }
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
    /// Whether a piece wins only if it is still in its goal after the other side's move.
    pub goal_survives: bool,
    /// 0 where checks are not counted.
    pub checks_to_win: u8,
    pub bare_king: BareKing,
    pub extinction: Extinction,
    /// Where explosions can take royal pieces, the royal types that each side must keep one of.
    pub vital_types: [TypeSet; 2],
    /// Whether the side with fewer pieces counts as the stalemated one, and equal numbers draw.
    pub stalemate_by_count: bool,
    /// The side that wins what would be a draw.
    pub draw_odds: Option<Color>,
    /// Whether a repetition is lost by a side that gave check with every move of it.
    pub perpetual_check_loses: bool,
    pub counting: Counting,
    /// What a count takes for a rook, a khon and a knight.
    pub counted_types: [TypeSet; 3],
    pub verdicts: Verdicts,
}

/// The game ends when a side has too few pieces, on the board and in hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extinction {
    /// For each side, the types that are counted one by one.
    pub types: [TypeSet; 2],
    /// Whether all of a side's pieces are counted together.
    pub of_all: bool,
    /// This many are too few.
    pub count: u8,
    /// Whether the side that runs out wins.
    pub wins: bool,
    /// Whether only the other side runs out where one move would do it to both.
    pub spares_mover: bool,
}

impl Extinction {
    pub const NONE: Extinction =
        Extinction { types: [TypeSet::EMPTY; 2], of_all: false, count: 0, wins: false, spares_mover: false };

    #[inline(always)]
    pub fn exists(&self) -> bool {
        self.of_all || (self.types[0] | self.types[1]).any()
    }
}

/// A side without a goal has neither squares nor piece types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    pub squares: U256,
    pub piece_types: TypeSet,
}

impl Goal {
    pub const NONE: Goal = Goal { squares: U256::EMPTY, piece_types: TypeSet::EMPTY };
}

impl EndRules {
    pub const CHESS: EndRules = EndRules {
        checkmate: Outcome::Win,
        goals: [Goal::NONE; 2],
        goal_reply: false,
        goal_survives: false,
        checks_to_win: 0,
        bare_king: BareKing::PlaysOn,
        extinction: Extinction::NONE,
        vital_types: [TypeSet::EMPTY; 2],
        stalemate_by_count: false,
        draw_odds: None,
        perpetual_check_loses: false,
        counting: Counting::None,
        counted_types: [TypeSet::EMPTY; 3],
        verdicts: Verdicts::NONE,
    };

    #[inline(always)]
    pub fn has_goal(&self) -> bool {
        (self.goals[0].piece_types | self.goals[1].piece_types).any()
    }
}
