//! What each piece type's record says besides its moves: where it stands, what it promotes to, and its drops.

use super::error::VariantError;
use super::region::{Region, for_side};
use super::settings::{PieceKeys, Setting, Settings, blame};
use super::sides::Letters;
use crate::betza::{Gait, Movement};
use crate::bitboard::{Bitboard, U256};
use crate::piece::{PieceType, TypeSet};
use crate::rules::Rules;
use crate::square::Color;
use crate::text::quote;

impl Rules {
    /// Each side's squares, from White's.
    fn region(
        &self,
        key: &str,
        setting: &Setting<Option<Region>>,
    ) -> Result<Option<[U256; 2]>, VariantError> {
        let Some(region) = setting.value else { return Ok(None) };
        let squares =
            region.on(self.size).map_err(|why| blame(&[&setting.origin], format!("{key} {why}")))?;
        Ok(Some(Color::BOTH.map(|color| for_side(self.size, color, squares))))
    }

    pub(super) fn add_roles(&mut self, settings: &Settings) -> Result<(), VariantError> {
        for piece_type in self.types() {
            let letter = self.letter(piece_type);
            if let Some(keys) = settings.pieces.get(&letter) {
                let region = self.region(&format!("pieces.{letter}.squares"), &keys.squares)?;
                self.add_local_moves(piece_type, keys)?;
                let promotes_to = self.promotes_to(settings, piece_type, &keys.promotes_to)?;
                let as_pawn = self.piece(PieceType::PAWN).promotes_to;
                let is_shifter = self.shift.is_some_and(|shift| shift.spent == piece_type);
                let piece = &mut self.piece_types[piece_type.index()];
                piece.region = region;
                piece.promotes_to = piece.promotes_to.map(|own| own | promotes_to);
                if piece.is_pawn {
                    piece.promotes_to = as_pawn;
                    let why = match () {
                        _ if (as_pawn[0] | as_pawn[1]).has(piece_type) => {
                            "a pawn cannot become another kind of pawn"
                        }
                        _ if is_shifter => "a bishop with a shift cannot be a pawn",
                        _ => continue,
                    };
                    let origins =
                        [&keys.pawn.origin, &settings.promotion_pieces.origin, &settings.shift.origin];
                    return Err(blame(&origins, format!("pieces.{letter}.pawn: {why}")));
                }
            }
        }
        Ok(())
    }

    fn add_local_moves(&mut self, piece_type: PieceType, keys: &PieceKeys) -> Result<(), VariantError> {
        let (letter, text) = (self.letter(piece_type), keys.local_moves.value.trim());
        let origins = [&keys.local_moves.origin, &keys.shuns_own_kind.origin, &keys.moves.origin];
        let fail = |why: &str| blame(&origins, format!("piece {letter}: {why}"));
        let squares = self.region(&format!("pieces.{letter}.local_squares"), &keys.local_squares)?;
        let has_shift = self.shift.is_some_and(|shift| shift.spent == piece_type);
        let (has_other_pawns, piece) = (self.has_other_pawns, &mut self.piece_types[piece_type.index()]);
        if !text.is_empty() && !text.eq_ignore_ascii_case("none") {
            let moves = Movement::parse(text).map_err(|why| fail(&format!("{}: {why}", quote(text))))?;
            let squares = squares.filter(|squares| squares[0].any());
            piece.local_squares = squares.ok_or_else(|| fail("local_moves needs local_squares"))?;
            match piece_type {
                PieceType::PAWN if !has_other_pawns || !moves.only_leaps() => {
                    return Err(fail(
                        "local_moves needs a pawn with moves of its own, and may only step or leap",
                    ));
                }
                PieceType::KING if moves.is_exotic() => {
                    return Err(fail("a king may step, leap and slide, but not hop, be lame or ride a leap"));
                }
                _ if has_shift || piece.has_first_move() => {
                    return Err(fail("local_moves cannot go with a shift or a first_move"));
                }
                _ => piece.local_moves = moves,
            }
        }
        piece.shuns_own_kind = keys.shuns_own_kind.value;
        let only_hops = |moves: &Movement| moves.ways().iter().all(|way| way.0 == Gait::Cannon);
        let is_plain_hopper = piece_type > PieceType::KING && !has_shift && !piece.has_first_move();
        if piece.shuns_own_kind
            && !(is_plain_hopper && only_hops(&piece.movement) && only_hops(&piece.local_moves))
        {
            return Err(fail("shuns_own_kind is for a piece whose moves are all hops, such as pR"));
        }
        Ok(())
    }

    fn promotes_to(
        &self,
        settings: &Settings,
        piece_type: PieceType,
        setting: &Setting<String>,
    ) -> Result<TypeSet, VariantError> {
        let letters = Letters::new(&format!("pieces.{}.promotes_to", self.letter(piece_type)), setting);
        let choices = letters.piece_types(self, settings, Some("a piece cannot become"))?;
        let why = match piece_type {
            _ if choices.is_empty() => return Ok(TypeSet::EMPTY),
            PieceType::PAWN => "what a pawn becomes is set by promotion.pieces",
            _ if self.piece(piece_type).is_pawn => "what a pawn becomes is set by promotion.pieces",
            PieceType::KING => "a royal king cannot promote",
            _ if choices.contains(&piece_type) => "a piece cannot promote to itself",
            _ if self.piece(piece_type).has_first_move() => "a piece with a first_move cannot promote",
            _ if self.shift.is_some_and(|shift| shift.spent == piece_type) => {
                "a bishop with a shift cannot promote"
            }
            _ if self.drops.is_some_and(|drops| drops.demote) => {
                "only a pawn can be demoted when it is captured; set drops.demote = false"
            }
            _ => return Ok(choices.into_iter().collect()),
        };
        Err(blame(&[letters.origin, &settings.drops.origin], format!("{}: {why}", letters.key)))
    }

    /// Where a piece is dropped unless its key says otherwise: a pawn keeps off its first rank and the
    /// promotion zone, unless it is one of shogi. It needs the holes.
    pub(super) fn default_drop_region(&self, color: Color, piece_type: PieceType) -> U256 {
        let piece = self.piece(piece_type);
        let is_pawn = piece.is_pawn
            || (piece_type == PieceType::PAWN && !(self.has_other_pawns && piece.promoted.is_some()));
        let suits_pawn = |square| {
            self.size.own_rank(color, square) > 0 && !self.promotion.squares[color.index()].has(square)
        };
        U256::from_squares(self.size.squares().filter(|&square| {
            self.may_stand(color, piece_type, square)
                && !piece.dead_squares[color.index()].has(square)
                && (!is_pawn || suits_pawn(square))
        }))
    }

    pub(super) fn add_drop_regions(&mut self, settings: &Settings) -> Result<(), VariantError> {
        if self.drops.is_none() {
            return Ok(());
        }
        let zone = self.region("drops.squares", &settings.drop_squares)?.unwrap_or([U256::FULL; 2]);
        for piece_type in self.types() {
            let letter = self.letter(piece_type);
            let (key, setting) = (format!("pieces.{letter}.drop_squares"), settings.pieces.get(&letter));
            let mut region =
                Color::BOTH.map(|color| self.default_drop_region(color, piece_type) & zone[color.index()]);
            if let Some(keys) = setting
                && let Some(given) = self.region(&key, &keys.drop_squares)?
            {
                let dead = self.piece(piece_type).dead_squares;
                region = [0, 1].map(|side| given[side] & !self.holes & !dead[side]);
                let is_low = |at| self.size.rank(at) == 0;
                self.pawn.starts_on_first_rank |=
                    piece_type == PieceType::PAWN && region[0].squares().any(is_low);
                for color in Color::BOTH {
                    if let Some(at) =
                        region[color.index()].squares().find(|&at| !self.may_stand(color, piece_type, at))
                    {
                        let cause =
                            format!("{key} has {}, where that piece cannot stand", self.size.name(at));
                        return Err(blame(&[&keys.drop_squares.origin], cause));
                    }
                }
            }
            let (as_move, piece) = (settings.drops.value, &mut self.piece_types[piece_type.index()]);
            piece.drop_region = region;
            if let Some(keys) = setting.filter(|_| as_move) {
                piece.drops_per_file = keys.drops_per_file.value;
                piece.drop_may_not_mate = keys.drop_may_mate.value == Some(false);
            }
        }
        Ok(())
    }
}
