//! Pieces with a promoted side, the squares where a piece would be dead, and the moves that move no piece.

use super::error::VariantError;
use super::settings::{Origin, Settings, blame};
use super::sides::Letters;
use crate::bitboard::{Bitboard, U256};
use crate::piece::{PieceType, TypeSet};
use crate::rules::{Passing, Rules};
use crate::square::Color;

impl Rules {
    pub(super) fn add_promoted_sides(&mut self, settings: &Settings) -> Result<(), VariantError> {
        for base in self.types() {
            let Some(keys) = settings.pieces.get(&self.letter(base)) else { continue };
            let letters = Letters::new(&format!("pieces.{}.promoted", self.letter(base)), &keys.promoted);
            let promoted = match letters.piece_types(self, settings, Some("a piece cannot become"))?[..] {
                [] => continue,
                [only] => self.objection_to_sides(settings, base, only).map_or(Ok(only), Err),
                _ => Err("a piece has one promoted side; for a choice, use promotes_to"),
            };
            let promoted =
                promoted.map_err(|why| blame(&[letters.origin], format!("{}: {why}", letters.key)))?;
            self.piece_types[base.index()].promoted = Some(promoted);
            self.piece_types[promoted.index()].unpromoted = Some(base);
        }
        let has_sides = self.has_promoted_sides();
        self.promotion.on_capture = has_sides && settings.promotion_on_capture.value;
        self.promotion.reversible = has_sides && settings.promotion_reversible.value;
        self.drops.iter_mut().for_each(|drops| drops.promoted &= has_sides);
        let has_other_ways = self.promotion.on_capture || self.promotion.reversible;
        if has_other_ways && self.piece(PieceType::PAWN).promoted.is_some() && !self.pawns_turn_as_pieces() {
            let cause = "a pawn that turns back, or only by capturing, needs moves of its own, no double step \
                         and promotion.pieces = \"none\"";
            return Err(blame(
                &[&settings.promotion_on_capture.origin, &settings.promotion_reversible.origin],
                cause,
            ));
        }
        for base in self.types() {
            let Some(promoted) = self.piece(base).promoted else { continue };
            if !self.promotion.reversible {
                let choices = &mut self.piece_types[base.index()].promotes_to;
                *choices = choices.map(|own| own | TypeSet::of(promoted));
                self.promotion.pieces.extend((base == PieceType::PAWN).then_some(promoted));
            }
        }
        self.share_san_letters();
        Ok(())
    }

    fn objection_to_sides(
        &self,
        settings: &Settings,
        base: PieceType,
        promoted: PieceType,
    ) -> Option<&'static str> {
        let (piece, other) = (self.piece(base), self.piece(promoted));
        let promotes_on =
            |keys: &super::settings::PieceKeys| !["", "none"].contains(&keys.promoted.value.trim());
        let is_choice =
            |own| self.piece_types.iter().any(|any| (any.promotes_to[0] | any.promotes_to[1]).has(own));
        let has_shift = self.shift.is_some_and(|shift| [base, promoted].contains(&shift.spent));
        Some(match () {
            _ if base == PieceType::KING => "a royal king cannot promote",
            _ if other.unpromoted.is_some() || is_choice(promoted) => {
                "another piece becomes that one too, so give this side a letter of its own"
            }
            _ if settings.pieces.get(&other.letter).is_some_and(promotes_on)
                || other.promotes_to != [TypeSet::EMPTY; 2] =>
            {
                "a promoted side cannot promote again"
            }
            _ if base != PieceType::PAWN && (piece.is_pawn || piece.promotes_to != [TypeSet::EMPTY; 2]) => {
                "this piece already promotes in another way"
            }
            _ if has_shift
                || other.has_first_move()
                || (base != PieceType::PAWN && piece.has_first_move()) =>
            {
                "neither side of a piece can have a shift or a first_move"
            }
            _ if piece.is_royal != other.is_royal && self.drops.is_some() => {
                "with drops, both sides of a piece must be royal, or neither"
            }
            _ if self.promotion.lost_only || self.promotion.in_place || self.has_gating() => {
                "it cannot go with promotion.lost_only, promotion.in_place or drops.gating"
            }
            _ => return None,
        })
    }

    /// As in Fairy-Stockfish, SAN writes a promoted side with the letter of the piece that it moves like.
    fn share_san_letters(&mut self) {
        for own in self.non_pawns() {
            let piece = self.piece(own);
            let is_alike = |&other: &PieceType| {
                let other = self.piece(other);
                (&other.movement, other.region, other.is_royal)
                    == (&piece.movement, piece.region, piece.is_royal)
            };
            let model = self
                .types()
                .skip(1)
                .filter(is_alike)
                .min_by_key(|&other| self.piece(other).unpromoted.is_some());
            if let Some(model) =
                model.filter(|_| piece.unpromoted.is_some() && piece.san_letter == piece.letter)
            {
                self.piece_types[own.index()].san_letter = self.piece(model).san_letter;
            }
        }
    }

    pub(super) fn add_dead_squares(&mut self, settings: &Settings) -> Result<(), VariantError> {
        if !settings.no_dead_pieces.value {
            return Ok(());
        }
        for piece_type in self.types().filter(|&own| own != PieceType::KING) {
            let (piece, pawn) = (self.piece(piece_type), &self.pawn);
            let mut steps =
                Vec::from_iter(piece.movement.ways().iter().filter(|way| way.2[0] > 0).map(|way| way.1));
            if piece_type == PieceType::PAWN && !self.has_other_pawns {
                let goes_on = pawn.sideways || pawn.backward || pawn.veteran_rank != 0;
                steps = if goes_on { vec![(0, 1), (0, -1)] } else { vec![(0, 1)] };
            }
            let dead = Color::BOTH.map(|color| {
                let is_stuck =
                    |&from: &_| steps.iter().all(|&step| self.walk(color, from, step, 1).next().is_none());
                U256::from_squares(self.size.squares().filter(is_stuck)) & !piece.local_squares[color.index()]
            });
            let has_other_moves = piece.letter == 'B' && self.shift.is_some()
                || (piece_type != PieceType::PAWN && !piece.is_pawn && piece.has_first_move());
            if dead != [U256::EMPTY; 2] && has_other_moves {
                let cause = format!(
                    "no_dead_pieces cannot go with the shift or the first_move of piece {}",
                    piece.letter
                );
                return Err(blame(&[&settings.no_dead_pieces.origin], cause));
            }
            self.piece_types[piece_type.index()].dead_squares = dead;
        }
        Ok(())
    }

    pub(super) fn check_odd_moves(&self, settings: &Settings) -> Result<(), VariantError> {
        let (passes, in_place) = (self.passing != Passing::Never, self.promotion.in_place);
        let has_effects = self.has_walls() || self.has_gating() || self.captures.has_casualties();
        let limits_drops = self.piece_types.iter().any(|piece| piece.drop_may_not_mate);
        let of_pieces = settings.pieces.values().map(|piece| &piece.drop_may_mate.origin);
        let effects = [&settings.walling.origin, &settings.gating.origin, &settings.petrifies.origin];
        let refusals: [(bool, Vec<&Origin>, &str); 4] = [
            (
                passes && (self.has_walls() || self.has_gating() || self.self_capture),
                vec![&settings.passing.origin, &settings.self_capture.origin],
                "pass cannot go with walls, gating or self_capture",
            ),
            (
                in_place
                    && (has_effects
                        || self.must_capture
                        || self.drops.is_some_and(|drops| drops.captured)
                        || (self.promoting_pieces() | self.other_pawn_types()).any()
                        || (passes && self.passing != Passing::Always)),
                vec![&settings.promotion_in_place.origin, &settings.explodes.origin, &settings.drops.origin],
                "promotion.in_place is for games in which only P promotes, and captures are plain and never compulsory",
            ),
            (
                limits_drops && self.has_walls(),
                of_pieces.collect(),
                "whether a drop mates would depend on its wall, so drop_may_mate = false cannot go with walls",
            ),
            (
                self.royal.together && self.captures.has_casualties(),
                vec![&settings.royal_together.origin, &settings.explodes.origin],
                "royal.together cannot go with captures that explode or petrify",
            ),
        ];
        match refusals.into_iter().find(|refusal| refusal.0) {
            Some((_, origins, cause)) => Err(blame(&[&origins[..], &effects].concat(), cause)),
            None => Ok(()),
        }
    }
}
