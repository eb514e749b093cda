//! Checking the keys that say how a game ends.

use super::error::VariantError;
use super::keys::{DrawOdds, Extinct, ExtinctFirst, PerpetualCheck};
use super::settings::{Settings, blame};
use super::sides::{self, Letters};
use crate::betza::Movement;
use crate::bitboard::Bitboard;
use crate::piece::{PieceType, Placed, TypeSet};
use crate::rules::{BareKing, Counting, EndRules, Extinction, Goal, Outcome, Rules};
use crate::square::Color;

impl Rules {
    pub(super) fn add_endings(&mut self, settings: &Settings, pieces: &[Placed]) -> Result<(), VariantError> {
        let counting = settings.counting.value;
        let moving_as = |betza| {
            let is_alike = |&piece_type: &PieceType| {
                Movement::parse(betza).as_ref() == Ok(&self.piece(piece_type).movement)
            };
            self.non_pawns().filter(is_alike).collect::<TypeSet>()
        };
        let goals = [self.goal(settings, pieces, Color::White)?, self.goal(settings, pieces, Color::Black)?];
        let has_goal = goals.iter().any(|goal| goal.piece_types.any());
        let vital = if self.captures.explodes { self.royals() } else { TypeSet::EMPTY };
        self.end = EndRules {
            checkmate: settings.checkmate.value,
            goals,
            goal_reply: settings.goal_reply.value && has_goal,
            goal_survives: settings.goal_survives.value && has_goal,
            extinction: self.extinction(settings)?,
            vital_types: Color::BOTH.map(|color| match self.royal.has_king[color.index()] {
                true => self.owned_at_start(settings, color, vital) | (vital & TypeSet::of(PieceType::KING)),
                false => self.owned_at_start(settings, color, vital),
            }),
            stalemate_by_count: settings.stalemate_by_count.value && self.stalemate != Outcome::Draw,
            checks_to_win: settings.checks_to_win.value,
            bare_king: settings.bare_king.value,
            draw_odds: match settings.draw_odds.value {
                DrawOdds::None => None,
                DrawOdds::White => Some(Color::White),
                DrawOdds::Black => Some(Color::Black),
            },
            perpetual_check_loses: settings.perpetual_check.value == PerpetualCheck::Loses
                && self.repetitions > 0,
            counting,
            counted_types: if counting == Counting::None {
                [TypeSet::EMPTY; 3]
            } else {
                ["R", "FfW", "N"].map(moving_as)
            },
            verdicts: self.verdicts(settings, has_goal)?,
        };
        self.check_verdicts(settings)?;
        self.check_endings_fit_pieces(settings)?;
        let end = &self.end;
        if end.goal_reply && goals.iter().any(|goal| goal.piece_types != TypeSet::of(PieceType::KING)) {
            let cause = "goal.reply is for a race of the kings: each side needs goal.squares, and goal.pieces = \"K\"";
            return Err(blame(&[&settings.goal_reply.origin, &settings.goal_pieces.origin], cause));
        }
        if end.goal_reply && end.goal_survives {
            let cause =
                "goal.reply and goal.must_survive give the other side its last move in different ways";
            return Err(blame(&[&settings.goal_reply.origin, &settings.goal_survives.origin], cause));
        }
        if end.checks_to_win > 0 && !self.checks_allowed {
            let cause = "checks.to_win counts checks, but checks.allowed is false";
            return Err(blame(&[&settings.checks_to_win.origin, &settings.checks_allowed.origin], cause));
        }
        let pawns_return = counting != Counting::None && self.drops.is_some();
        if (counting == Counting::Cambodian || pawns_return)
            && self.pawn.en_passant
            && !self.pawn.double_step_ranks.is_empty()
        {
            let cause = "this count can run while there are pawns, and FEN keeps it in the en passant field; \
                         set pawn.en_passant = false";
            return Err(blame(
                &[&settings.counting.origin, &settings.en_passant.origin, &settings.drops.origin],
                cause,
            ));
        }
        let mate_decides = self.royals().any() && self.checks_allowed && end.checkmate != Outcome::Draw;
        let other_ways = [
            end.extinction.exists(),
            vital.any(),
            end.has_goal(),
            end.checks_to_win > 0,
            ![BareKing::PlaysOn, BareKing::Draws].contains(&end.bare_king),
            end.verdicts.can_replace_a_draw(),
            end.draw_odds.is_some() && !self.royals().any(),
        ];
        if !mate_decides && self.stalemate == Outcome::Draw && !other_ways.contains(&true) {
            let cause = "nobody can win: checkmate cannot decide the game, and no other ending does";
            return Err(blame(
                &[
                    &[
                        &settings.checks_allowed.origin,
                        &settings.checkmate.origin,
                        &settings.stalemate.origin,
                    ][..],
                    &settings.king_origins(),
                ]
                .concat(),
                cause,
            ));
        }
        Ok(())
    }

    /// Some rules speak of the one king, and some count the pieces on the board as all that there are.
    fn check_endings_fit_pieces(&self, settings: &Settings) -> Result<(), VariantError> {
        let end = &self.end;
        let bares = (end.bare_king != BareKing::PlaysOn, "end.bare_king", &settings.bare_king.origin);
        let counts = (end.counting != Counting::None, "end.counting", &settings.counting.origin);
        let places_kings = self.royal.are_dropped && self.royal.has_king == [true; 2];
        let about_the_king = [
            bares,
            (counts.0 && !places_kings, counts.1, counts.2),
            (end.checks_to_win > 0, "checks.to_win", &settings.checks_to_win.origin),
            (!self.checks_allowed, "checks.allowed = false", &settings.checks_allowed.origin),
            (!self.kings_may_face, "king.may_face = false", &settings.kings_may_face.origin),
            (end.goal_reply, "goal.reply", &settings.goal_reply.origin),
            (self.shuffle && (!self.has_king || self.royal.are_dropped), "shuffle", &settings.shuffle.origin),
        ];
        if let Some((_, key, origin)) =
            about_the_king.into_iter().find(|rule| rule.0 && !self.has_royal_kings())
        {
            let origins = [&[origin][..], &settings.king_origins()].concat();
            return Err(blame(&origins, format!("{key} needs a royal king")));
        }
        if let (true, key, origin) = bares
            && self.drops.is_some()
        {
            let cause = format!("{key} counts the pieces on the board, so it cannot go with drops");
            return Err(blame(&[origin, &settings.drops.origin, &settings.gating.origin], cause));
        }
        Ok(())
    }

    fn extinction(&self, settings: &Settings) -> Result<Extinction, VariantError> {
        let (key, setting) = ("extinction.pieces", &settings.extinct_pieces);
        let of_all = setting.value.trim() == "*";
        let named = if of_all { TypeSet::EMPTY } else { self.named_types(settings, key, setting)? };
        let types = Color::BOTH.map(|color| self.owned_at_start(settings, color, named));
        let is_absent = |&own: &PieceType| !self.can_shift(own) && !(types[0] | types[1]).has(own);
        if let Some(absent) = named.types().find(is_absent) {
            let cause = format!("{key} has {:?}, which neither side starts with", self.letter(absent));
            return Err(blame(&[&setting.origin, &settings.start.origin], cause));
        }
        let extinction = Extinction {
            types,
            of_all,
            count: settings.extinct_count.value,
            wins: settings.extinct_side.value == Extinct::Wins,
            spares_mover: settings.extinct_first.value == ExtinctFirst::Opponent,
        };
        Ok(if extinction.exists() { extinction } else { Extinction::NONE })
    }

    fn goal(&self, settings: &Settings, pieces: &[Placed], color: Color) -> Result<Goal, VariantError> {
        let regions = [&settings.goal_squares, &settings.white_goal_squares, &settings.black_goal_squares];
        let given = sides::squares(self, color, "goal.squares", regions)?;
        let Some((squares, origin)) = given.filter(|given| given.0.any()) else {
            return Ok(Goal::NONE);
        };
        let sides = [&settings.white_goal_pieces, &settings.black_goal_pieces];
        let letters = Letters::of_side(color, "goal.pieces", &settings.goal_pieces, sides);
        let piece_types = match letters.text.trim() {
            "*" => self.types().collect(),
            _ => self.lettered_like(&letters.piece_types(self, settings, None)?),
        };
        let fail = |cause: String| Err(blame(&[origin, letters.origin, &settings.start.origin], cause));
        let ours = || pieces.iter().filter(|piece| piece.1 == color);
        let runners = || ours().filter(|piece| piece_types.has(piece.2));
        if let Some(&(square, _, piece_type)) =
            runners().find(|piece| squares.has(piece.0) && settings.goal_count.value == 1)
        {
            let name = &self.piece(piece_type).name;
            return fail(format!("{color}'s {name} starts on its goal square {}", self.size.name(square)));
        }
        let may_promote =
            ours().any(|piece| (self.piece(piece.2).promotes_to[color.index()] & piece_types).any());
        if runners().next().is_none() && !may_promote && self.drops.is_none() {
            return fail(format!(
                "{color} has goal squares, but never a piece of {} to reach them with",
                letters.key
            ));
        }
        let promotion = &self.promotion;
        let must_promote = !(promotion.optional || promotion.lost_only || !self.pawn_promotions(color).any());
        let holds_pawn = |square| {
            self.may_stand(color, PieceType::PAWN, square)
                && !(must_promote && promotion.squares[color.index()].has(square))
        };
        if piece_types == TypeSet::of(PieceType::PAWN) && !squares.squares().any(holds_pawn) {
            let advice = "for one that promotes there, set promotion.optional = true";
            return fail(format!("no pawn of {color} can stand on its goal squares; {advice}"));
        }
        if !(squares & !self.holes).any() {
            return fail(format!("all of {color}'s goal squares are holes"));
        }
        Ok(Goal { squares: squares & !self.holes, piece_types })
    }
}
