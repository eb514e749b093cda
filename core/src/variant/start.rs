//! What the rules take from the start position.

use super::error::VariantError;
use super::region::for_side;
use super::settings::{Settings, blame};
use super::unmoved;
use crate::bitboard::{Bitboard, U256};
use crate::fen::{self, Placement};
use crate::piece::{PieceType, Placed};
use crate::rules::{Rules, Walling};
use crate::square::{Color, Square};

impl Rules {
    /// Derives the holes and the vacancies from the start position, and returns its pieces.
    pub(super) fn add_pieces(&mut self, settings: &Settings) -> Result<Vec<Placed>, VariantError> {
        let placement = settings.start.value.split_whitespace().next().unwrap_or("");
        let Placement { pieces, holes, .. } =
            fen::read_placement(self, placement).map_err(|cause| start_error(settings, &cause))?;
        let fail = |why: String| {
            blame(&[&settings.holes.origin, &settings.start.origin], format!("board.holes {why}"))
        };
        let cut_out = settings.holes.value.on(self.size).map_err(fail)?;
        let has_duck = self.walls.rule == Walling::Duck;
        self.holes = if has_duck && holes.count() == 1 { cut_out } else { holes | cut_out };
        if has_duck && self.holes.any() && (self.holes.count() == 1 || holes.count() == 1) {
            let cause = "a start position with one * has the duck there, so a board with holes needs two or more, \
                         and starts without the duck";
            return Err(blame(
                &[&settings.holes.origin, &settings.start.origin, &settings.walling.origin],
                cause,
            ));
        }
        for &(square, color, piece_type) in &pieces {
            if self.holes.has(square) {
                return Err(fail(format!("has {}, where a piece starts", self.size.name(square))));
            }
            let counted_as = self.type_of(self.letter(piece_type)).unwrap_or(piece_type);
            let count = &mut self.start_counts[color.index()][counted_as.index()];
            *count = count.saturating_add(1);
            self.pawn.starts_on_first_rank |=
                piece_type == PieceType::PAWN && self.size.own_rank(color, square) == 0;
        }
        Ok(pieces)
    }

    /// The start position as a FEN that has yet to be validated. A key that is set after `start`
    /// overrules what that says of its rights and checks.
    pub(super) fn start_fen(&self, settings: &Settings, pieces: &[Placed]) -> String {
        let mut fields: Vec<String> = settings.start.value.split_whitespace().map(Into::into).collect();
        let is_later = |origin: &super::settings::Origin| origin.layer > settings.start.origin.layer;
        let has_right =
            |&right: &usize| self.castles[right].is_some() && !self.awaits_drops(Color::BOTH[right / 2]);
        let castling: String = (0..4).filter(has_right).map(fen::right_letter).collect();
        let unmoved = self.unmoved_letters(pieces);
        if fields.len() == 1 {
            fields.push("w".into());
        }
        if fields.len() == 2 {
            fields.push(castling + &unmoved);
        } else if let Some(rights) = fields.get_mut(2).filter(|field| fen::is_castling_field(field)) {
            let own = [
                &settings.white_kingside,
                &settings.white_queenside,
                &settings.black_kingside,
                &settings.black_queenside,
            ];
            let wings = [&settings.kingside.origin, &settings.queenside.origin];
            let fewer_castles = wings.into_iter().chain(own.map(|wing| &wing.origin)).any(is_later)
                || (castling.is_empty() && is_later(&settings.king_steps.origin));
            let other_pieces = unmoved::origins(settings).into_iter().any(is_later);
            if fewer_castles || other_pieces {
                rights.retain(|letter| unmoved.contains(letter) || fen::names_castling(self, letter));
                rights.extend(unmoved.chars().filter(|_| other_pieces));
            }
        }
        if let Some(rights) = fields.get_mut(2).filter(|rights| rights.is_empty()) {
            rights.push('-');
        }
        if is_later(&settings.checks_to_win.origin) {
            fields.retain(|field| !fen::is_checks_field(field));
        }
        let turns =
            [&settings.turn_moves.origin, &settings.first_turn_moves.origin, &settings.turn_grows.origin];
        if turns.into_iter().any(is_later)
            && let Some(at) = fields.iter().skip(2).position(|field| fen::is_turn_field(field))
        {
            fields.remove(2 + at);
        }
        fields.join(" ")
    }

    /// How a FEN says that those of `pieces` whose first move matters have not moved.
    pub(crate) fn unmoved_letters(&self, pieces: &[Placed]) -> String {
        let is_there = |&(_, home, letter): &(u32, Square, char)| {
            pieces.iter().any(|piece| piece.0 == home && self.letter(piece.2) == letter)
        };
        self.unmoved.homes().filter(is_there).map(|home| fen::unmoved_letter(self, home)).collect()
    }

    /// Whether the king of `color` has yet to be dropped at the start, and may castle then.
    pub(super) fn awaits_drops(&self, color: Color) -> bool {
        self.castling_by_drop
            && self.type_of('K').is_some_and(|king| self.start_counts[color.index()][king.index()] == 0)
    }

    /// `pieces`, with a king in the middle of each back rank that awaits one, and rooks in its corners.
    pub(super) fn with_awaited(&self, pieces: &[Placed]) -> Vec<Placed> {
        let (files, mut pieces) = (self.size.files, pieces.to_vec());
        for color in Color::BOTH.into_iter().filter(|&color| self.awaits_drops(color)) {
            let first = self.size.back_corner(color).0;
            let rook = self.partners.types().next();
            for (file, piece_type) in [(files / 2, self.type_of('K')), (0, rook), (files - 1, rook)] {
                pieces.extend(piece_type.map(|piece_type| (Square(first + file), color, piece_type)));
            }
        }
        pieces
    }

    /// The squares whose pieces a shuffle mixes, in the same order for both sides.
    pub(crate) fn shuffled_squares(&self, pieces: &[Placed], color: Color) -> Vec<Square> {
        if self.shuffle_squares.any() {
            return self
                .shuffle_squares
                .squares()
                .map(|at| for_side(self.size, color, U256::of(at)).first())
                .collect();
        }
        let king = pieces
            .iter()
            .find(|piece| (piece.1, piece.2) == (color, PieceType::KING))
            .map(|piece| self.size.rank(piece.0));
        let is_on_it = |piece: &&Placed| {
            piece.1 == color && piece.2 != PieceType::PAWN && Some(self.size.rank(piece.0)) == king
        };
        U256::from_squares(pieces.iter().filter(is_on_it).map(|piece| piece.0)).squares().collect()
    }

    pub(super) fn add_shuffle(&mut self, settings: &Settings, pieces: &[Placed]) -> Result<(), VariantError> {
        let given = &settings.shuffle_squares;
        if let Some(region) = given.value.filter(|_| self.shuffle) {
            let fail = |why| blame(&[&given.origin], format!("shuffle_squares {why}"));
            self.shuffle_squares = region.on(self.size).map_err(fail)?;
        }
        let files = |color| {
            Vec::from_iter(self.shuffled_squares(pieces, color).into_iter().map(|at| self.size.file(at)))
        };
        let are_filled = |color| {
            let has_piece = |at| pieces.iter().any(|m| (m.0, m.1) == (at, color) && m.2 != PieceType::PAWN);
            self.shuffled_squares(pieces, color).into_iter().all(has_piece)
        };
        let cause = if !self.shuffle {
            return Ok(());
        } else if !Color::BOTH.into_iter().all(are_filled) {
            "each side must start with a piece other than a pawn on each of its shuffle_squares"
        } else if files(Color::White) != files(Color::Black) {
            "shuffle moves both sides' pieces alike, so those on the kings' ranks must stand on the same files"
        } else if !self.chess960 && self.castles.iter().any(Option::is_some) {
            "shuffle moves the king and the rooks, so set castling.chess960 = true, or castling.king_steps = 0"
        } else {
            return Ok(());
        };
        Err(blame(
            &[&settings.shuffle.origin, &given.origin, &settings.start.origin, &settings.chess960.origin],
            cause,
        ))
    }
}

/// A fault of the start position, placed at the last setting that could have caused it.
pub(super) fn start_error(settings: &Settings, cause: &str) -> VariantError {
    let mut origins = vec![&settings.start.origin, &settings.files.origin, &settings.ranks.origin];
    origins.extend(
        settings
            .pieces
            .values()
            .flat_map(|piece| [&piece.moves.origin, &piece.royal.origin, &piece.squares.origin]),
    );
    origins.extend([&settings.kings_may_face.origin, &settings.drops.origin, &settings.must_drop.origin]);
    origins.extend([
        &settings.king_count.origin,
        &settings.extinct_pieces.origin,
        &settings.extinct_count.origin,
    ]);
    origins.extend([&settings.walling.origin, &settings.walls_banned.origin, &settings.gating.origin]);
    origins.extend([&settings.bare_king.origin, &settings.holes.origin, &settings.checks_allowed.origin]);
    blame(&origins, format!("bad start position: {cause}"))
}
