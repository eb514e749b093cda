//! Finding the pieces whose first move matters in the start position.

use super::error::VariantError;
use super::settings::{Origin, Settings, blame};
use super::sides::Letters;
use crate::bitboard::Bitboard;
use crate::piece::{PieceType, Placed};
use crate::rules::{Rules, UnmovedRules};
use crate::square::{Color, Square};

/// The keys that make a first move matter.
pub(super) fn origins(settings: &Settings) -> Vec<&Origin> {
    let leapers = settings.pieces.iter().filter(|piece| *piece.0 != 'P' && !piece.1.pawn.value);
    [&settings.swap.origin, &settings.gating.origin]
        .into_iter()
        .chain(leapers.map(|piece| &piece.1.first_move.origin))
        .collect()
}

impl Rules {
    pub(super) fn add_unmoved(&mut self, settings: &Settings, pieces: &[Placed]) -> Result<(), VariantError> {
        let size = self.size;
        let fail =
            |more: &Origin, cause: &str| Err(blame(&[&origins(settings)[..], &[more]].concat(), cause));
        let leaps = |piece_type: PieceType| {
            piece_type != PieceType::PAWN
                && self.piece(piece_type).has_first_move()
                && !self.piece(piece_type).is_pawn
        };
        let bit = |&(square, color, _): &Placed| 16 * color.index() as u32 + size.file(square) as u32;
        let is_bishop = |piece: &Placed| self.letter(piece.2) == 'B';
        let swap = settings.swap.value;
        let swaps = |a: &Placed| {
            let is_next =
                |b: &Placed| a.1 == b.1 && size.rank(a.0) == size.rank(b.0) && a.0.0.abs_diff(b.0.0) == 1;
            pieces
                .iter()
                .any(|b| is_next(b) && is_bishop(a) != is_bishop(b) && ![a.2, b.2].contains(&PieceType::PAWN))
        };
        let gating = self.has_gating();
        let gates = |&(square, color, piece_type): &Placed| {
            gating && piece_type != PieceType::PAWN && size.own_rank(color, square) == 0
        };
        let tracked: Vec<&Placed> =
            pieces.iter().filter(|piece| leaps(piece.2) || (swap && swaps(piece)) || gates(piece)).collect();
        if gating && (swap || self.types().any(leaps)) {
            return fail(
                &settings.gating.origin,
                "drops.gating cannot go with bishop.swap or a piece's first_move",
            );
        }
        if gating && tracked.is_empty() {
            return fail(&settings.start.origin, "drops.gating needs pieces that start on the first rank");
        }
        if swap && !tracked.iter().any(|piece| is_bishop(piece)) {
            return fail(
                &settings.start.origin,
                "bishop.swap needs a bishop (B) that starts beside another piece",
            );
        }
        if swap && tracked.iter().any(|piece| leaps(piece.2)) {
            return fail(&settings.start.origin, "bishop.swap cannot go with a piece's first_move");
        }
        if swap && self.shift.is_some_and(|shift| shift.bound.is_some()) {
            return fail(
                &settings.shift.origin,
                "the swap and the conversion both claim a bishop's first move",
            );
        }
        if swap && self.self_capture {
            return fail(
                &settings.self_capture.origin,
                "a swap is written like a self-capture, so a variant has only one",
            );
        }
        if self.shift.is_some_and(|shift| leaps(shift.spent)) {
            return fail(&settings.shift.origin, "a bishop with a shift cannot also have a first_move");
        }
        let mut unmoved = UnmovedRules { swap, ..UnmovedRules::NONE };
        for color in Color::BOTH {
            let mut ranks = tracked.iter().filter(|piece| piece.1 == color).map(|piece| size.rank(piece.0));
            let rank = ranks.next().unwrap_or(0);
            if ranks.any(|other| other != rank) {
                let cause = "a side's pieces with a first_move or a swap must start on one rank, as FEN names them by file";
                return fail(&settings.start.origin, cause);
            }
            unmoved.first_squares[color.index()] = Square(rank as u8 * size.files);
        }
        let has_castling = self.castles.iter().any(Option::is_some);
        if has_castling && tracked.iter().any(|piece| size.file_letter(piece.0) == 'k') {
            return fail(
                &settings.start.origin,
                "FEN cannot tell an unmoved piece on the k-file from the castling right K",
            );
        }
        // Each square that a king may start on needs one of its side's 16 bits.
        unmoved.follows_king = (1..=16).contains(&self.shuffle_squares.count())
            && !(swap || gating || tracked.is_empty())
            && tracked.iter().all(|piece| piece.2 == PieceType::KING);
        let is_shuffled = self.shuffle && !unmoved.follows_king;
        for (is_set, setting) in [(self.chess960, &settings.chess960), (is_shuffled, &settings.shuffle)] {
            if is_set && !tracked.is_empty() {
                return fail(
                    &setting.origin,
                    "a first_move, a swap or a gate needs fixed squares, so no shuffle or castling.chess960",
                );
            }
        }
        if leaps(PieceType::KING) {
            let letters = Letters::new("king.first_move_lost_to", &settings.first_move_lost_to);
            unmoved.king_loses_to = self.lettered_like(&letters.piece_types(self, settings, None)?);
            unmoved.king_avoids_check = !settings.leaps_through_check.value;
        }
        let is_near = |(x, y): &(i32, i32)| x.abs().max(y.abs()) <= 2;
        let leaps_near = self.piece(PieceType::KING).first_move.quiet.keys().all(is_near);
        if unmoved.king_avoids_check && !(leaps_near && self.has_royal_kings() && self.has_plain_checks()) {
            return fail(
                &settings.leaps_through_check.origin,
                "king.first_move_through_check = false needs a royal king with the checks of chess, \
                 whose first_move goes at most two squares",
            );
        }
        unmoved.bishops =
            tracked.iter().filter(|piece| swap && is_bishop(piece)).map(|piece| 1 << bit(piece)).sum();
        unmoved.homes = tracked.iter().map(|piece| (bit(piece), piece.0, self.letter(piece.2))).collect();
        if unmoved.follows_king {
            let starts = |&&(king, color, _): &&Placed| {
                let shuffled = self.shuffled_squares(pieces, color);
                let squares = if shuffled.contains(&king) { shuffled } else { vec![king] };
                squares.into_iter().zip(16 * color.index() as u32..).map(|(square, bit)| (bit, square, 'K'))
            };
            unmoved.homes = tracked.iter().flat_map(starts).collect();
        }
        unmoved.homes.sort_unstable();
        self.unmoved = unmoved;
        Ok(())
    }
}
