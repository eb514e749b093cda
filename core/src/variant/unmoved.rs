//! The men whose first move matters: those with a first-move leap, or a part in the bishop's swap.

use super::VariantError;
use super::rules::Rules;
use super::settings::{Origin, Settings, blame};
use super::sides::Letters;
use crate::board::Kind;
use crate::fen::Man;
use crate::{Color, Square};

/// Each such man has bit `16 * color + file`.
#[derive(Clone, Debug)]
pub struct UnmovedRules {
    pub swap: bool,
    /// The bits of the bishops that can swap.
    pub bishops: u32,
    /// The kinds that end the enemy king's first move by coming to its rank or file.
    pub king_loses_to: u16,
    /// For each side, the first square of the rank that these men start on.
    pub first_squares: [Square; 2],
    homes: Vec<(u32, Square, char)>,
}

impl UnmovedRules {
    pub const NONE: UnmovedRules = UnmovedRules {
        swap: false,
        bishops: 0,
        king_loses_to: 0,
        first_squares: [Square(0); 2],
        homes: Vec::new(),
    };

    /// The number of each man's bit, with his square and letter.
    pub fn homes(&self) -> impl Iterator<Item = (u32, Square, char)> {
        self.homes.iter().copied()
    }

    pub fn at_start(&self) -> u32 {
        self.homes().map(|home| 1 << home.0).sum()
    }

    /// `unmoved` without the men that have nobody left to swap with, so that equal positions are equal.
    #[inline(always)]
    pub fn still_of_use(&self, unmoved: u32) -> u32 {
        let (bishops, others, beside) =
            (unmoved & self.bishops, unmoved & !self.bishops, |bits| bits << 1 | bits >> 1);
        if self.swap { (bishops & beside(others)) | (others & beside(bishops)) } else { unmoved }
    }
}

/// The keys that make a first move matter.
pub(super) fn origins(settings: &Settings) -> Vec<&Origin> {
    let leapers = settings.pieces.iter().filter(|piece| *piece.0 != 'P');
    [&settings.swap.origin].into_iter().chain(leapers.map(|piece| &piece.1.first_move.origin)).collect()
}

impl Rules {
    pub(super) fn add_unmoved(&mut self, settings: &Settings, men: &[Man]) -> Result<(), VariantError> {
        let size = self.size;
        let fail =
            |more: &Origin, cause: &str| Err(blame(&[&origins(settings)[..], &[more]].concat(), cause));
        let leaps = |kind: Kind| kind != Kind::PAWN && self.kinds[kind.index()].has_first_move();
        let bit = |&(square, color, _): &Man| 16 * color.index() as u32 + size.file(square) as u32;
        let is_bishop = |man: &Man| self.letter(man.2) == 'B';
        let swap = settings.swap.value;
        let swaps = |a: &Man| {
            let is_next =
                |b: &Man| a.1 == b.1 && size.rank(a.0) == size.rank(b.0) && a.0.0.abs_diff(b.0.0) == 1;
            men.iter()
                .any(|b| is_next(b) && is_bishop(a) != is_bishop(b) && ![a.2, b.2].contains(&Kind::PAWN))
        };
        let tracked: Vec<&Man> = men.iter().filter(|man| leaps(man.2) || (swap && swaps(man))).collect();
        if swap && !tracked.iter().any(|man| is_bishop(man)) {
            return fail(
                &settings.start.origin,
                "bishop.swap needs a bishop (B) that starts beside another piece",
            );
        }
        if swap && tracked.iter().any(|man| leaps(man.2)) {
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
            let mut ranks = tracked.iter().filter(|man| man.1 == color).map(|man| size.rank(man.0));
            let rank = ranks.next().unwrap_or(0);
            if ranks.any(|other| other != rank) {
                let cause = "a side's men with a first_move or a swap must start on one rank, as FEN names them by file";
                return fail(&settings.start.origin, cause);
            }
            unmoved.first_squares[color.index()] = Square(rank as u8 * size.files);
        }
        let has_castling = self.castles.iter().any(Option::is_some);
        if has_castling && tracked.iter().any(|man| size.file_letter(man.0) == 'k') {
            return fail(
                &settings.start.origin,
                "FEN cannot tell an unmoved man on the k-file from the castling right K",
            );
        }
        for (is_set, setting) in [(self.chess960, &settings.chess960), (self.shuffle, &settings.shuffle)] {
            if is_set && !tracked.is_empty() {
                return fail(
                    &setting.origin,
                    "a first_move or a swap needs fixed squares, so no shuffle or castling.chess960",
                );
            }
        }
        if leaps(Kind::KING) {
            let letters = Letters::new("king.first_move_lost_to", &settings.first_move_lost_to);
            unmoved.king_loses_to = self.kind_bits(&letters.kinds(self, settings, None)?);
        }
        unmoved.bishops = tracked.iter().filter(|man| swap && is_bishop(man)).map(|man| 1 << bit(man)).sum();
        unmoved.homes = tracked.iter().map(|man| (bit(man), man.0, self.letter(man.2))).collect();
        unmoved.homes.sort_unstable();
        self.unmoved = unmoved;
        Ok(())
    }
}
