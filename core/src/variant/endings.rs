//! The ways to end a game that chess lacks.

use super::VariantError;
use super::keys::{BareKing, Counting, DrawOdds, Outcome};
use super::rules::Rules;
use super::settings::{Settings, blame};
use super::sides::{self, Letters};
use crate::Color;
use crate::betza::Movement;
use crate::board::{Bits, Kind};
use crate::fen::Man;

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
    pub counting: Counting,
    /// What a count takes for a rook, a khon and a knight, with a bit for each kind.
    pub counted_kinds: [u16; 3],
}

/// A side without a goal has neither squares nor kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    pub squares: u128,
    pub kinds: u16,
}

impl EndRules {
    pub const CHESS: EndRules = EndRules {
        checkmate: Outcome::Win,
        goals: [Goal { squares: 0, kinds: 0 }; 2],
        goal_reply: false,
        checks_to_win: 0,
        bare_king: BareKing::PlaysOn,
        draw_odds: None,
        counting: Counting::None,
        counted_kinds: [0; 3],
    };

    #[inline(always)]
    pub fn has_goal(&self) -> bool {
        self.goals[0].kinds | self.goals[1].kinds != 0
    }
}

impl Rules {
    pub(super) fn add_endings(&mut self, settings: &Settings, men: &[Man]) -> Result<(), VariantError> {
        let counting = settings.counting.value;
        let moving_as = |betza| {
            let is_alike =
                |kind: &Kind| Movement::parse(betza).as_ref() == Ok(&self.kinds[kind.index()].movement);
            self.officers().filter(is_alike).map(|kind| 1 << kind.0).sum()
        };
        let goals = [self.goal(settings, men, Color::White)?, self.goal(settings, men, Color::Black)?];
        self.end = EndRules {
            checkmate: settings.checkmate.value,
            goals,
            goal_reply: settings.goal_reply.value && goals.iter().any(|goal| goal.kinds != 0),
            checks_to_win: settings.checks_to_win.value,
            bare_king: settings.bare_king.value,
            draw_odds: match settings.draw_odds.value {
                DrawOdds::None => None,
                DrawOdds::White => Some(Color::White),
                DrawOdds::Black => Some(Color::Black),
            },
            counting,
            counted_kinds: if counting == Counting::None { [0; 3] } else { ["R", "FfW", "N"].map(moving_as) },
        };
        let end = &self.end;
        if end.goal_reply && goals.iter().any(|goal| goal.kinds != 1 << Kind::KING.0) {
            let cause = "goal.reply is for a race of the kings: each side needs goal.squares, and goal.pieces = \"K\"";
            return Err(blame(&[&settings.goal_reply.origin, &settings.goal_pieces.origin], cause));
        }
        if end.checks_to_win > 0 && !self.checks_allowed {
            let cause = "checks.to_win counts checks, but checks.allowed is false";
            return Err(blame(&[&settings.checks_to_win.origin, &settings.checks_allowed.origin], cause));
        }
        if counting == Counting::Cambodian && self.pawn.en_passant && !self.pawn.double_step_ranks.is_empty()
        {
            let cause = "this count can run while there are pawns, and FEN keeps it in the en passant field; \
                         set pawn.en_passant = false";
            return Err(blame(&[&settings.counting.origin, &settings.en_passant.origin], cause));
        }
        let mate_decides = self.checks_allowed && end.checkmate != Outcome::Draw;
        let other_ways = [end.has_goal(), end.checks_to_win > 0, end.bare_king != BareKing::PlaysOn];
        if !mate_decides && self.stalemate == Outcome::Draw && !other_ways.contains(&true) {
            let cause = "nobody can win: checkmate cannot decide the game, and no other ending does";
            return Err(blame(&[&settings.checks_allowed.origin, &settings.checkmate.origin], cause));
        }
        Ok(())
    }

    fn goal(&self, settings: &Settings, men: &[Man], color: Color) -> Result<Goal, VariantError> {
        let regions = [&settings.goal_squares, &settings.white_goal_squares, &settings.black_goal_squares];
        let given = sides::squares(self, color, "goal.squares", regions)?;
        let Some((squares, origin)) = given.filter(|given| given.0 != 0) else {
            return Ok(Goal { squares: 0, kinds: 0 });
        };
        let sides = [&settings.white_goal_pieces, &settings.black_goal_pieces];
        let letters = Letters::of_side(color, "goal.pieces", &settings.goal_pieces, sides);
        let kinds = match letters.text.trim() {
            "*" => (1 << self.kinds.len()) - 1,
            _ => self.kind_bits(&letters.kinds(self, settings, None)?),
        };
        let fail = |cause: String| Err(blame(&[origin, letters.origin, &settings.start.origin], cause));
        let ours = || men.iter().filter(|man| man.1 == color);
        let runners = || ours().filter(|man| kinds >> man.2.0 & 1 == 1);
        if let Some(&(square, _, kind)) = runners().find(|man| squares.has(man.0)) {
            let name = &self.kinds[kind.index()].name;
            return fail(format!("{color}'s {name} starts on its goal square {}", self.size.name(square)));
        }
        let may_promote =
            ours().any(|man| man.2 == Kind::PAWN) && self.promotion.by_side[color.index()] & kinds != 0;
        if runners().next().is_none() && !may_promote {
            return fail(format!(
                "{color} has goal squares, but never a man of {} to reach them with",
                letters.key
            ));
        }
        let promotion = &self.promotion;
        let must_promote =
            !(promotion.optional || promotion.lost_only || promotion.by_side[color.index()] == 0);
        let holds_pawn = |square| {
            self.may_stand(color, Kind::PAWN, square)
                && !(must_promote && promotion.squares[color.index()].has(square))
        };
        if kinds == 1 << Kind::PAWN.0 && !squares.squares().any(holds_pawn) {
            let advice = "for one that promotes there, set promotion.optional = true";
            return fail(format!("no pawn of {color} can stand on its goal squares; {advice}"));
        }
        if squares & !self.holes == 0 {
            return fail(format!("all of {color}'s goal squares are holes"));
        }
        Ok(Goal { squares: squares & !self.holes, kinds })
    }
}
