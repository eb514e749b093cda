//! The rules whose state has no room for the squares of a large board.

use super::error::VariantError;
use super::settings::{Settings, blame};
use crate::betza::ENDLESS_DIGITS;
use crate::rules::{Rules, Walling};
use crate::square::Size;

impl Rules {
    pub(super) fn check_large(&self, settings: &Settings) -> Result<(), VariantError> {
        let (size, verdicts) = (self.size, &self.end.verdicts);
        let fail =
            |origin, cause| Err(blame(&[origin, &settings.files.origin, &settings.ranks.origin], cause));
        let refusals = [
            (self.walls.rule != Walling::None, "walls.rule", &settings.walling.origin),
            (verdicts.perpetual_chase_loses, "end.perpetual_chase", &settings.perpetual_chase.origin),
            (verdicts.shuttling_loses, "end.shuttling_loses", &settings.shuttling_loses.origin),
        ];
        if let Some((_, key, origin)) = refusals.into_iter().find(|refusal| refusal.0 && size.is_large()) {
            let Size { files, ranks } = Size::LARGEST_SMALL;
            return fail(origin, format!("{key} needs a board of at most {files} files and {ranks} ranks"));
        }
        let has_en_passant = self.pawn.en_passant && !self.pawn.double_step_ranks.is_empty();
        if self.turns.are_long() && has_en_passant && size.files == Size::LARGEST.files {
            let cause = "turns of several moves with en passant need a board of at most 15 files";
            return fail(&settings.turn_moves.origin, cause.into());
        }
        let shows_the_limit = size.files.max(size.ranks) > ENDLESS_DIGITS + 1;
        for (letter, keys) in settings.pieces.iter().filter(|_| shows_the_limit) {
            for moves in [&keys.moves, &keys.local_moves] {
                if moves.value.contains(&ENDLESS_DIGITS.to_string()) {
                    let cause = "on this board a range is at most 10, or is left out for no limit";
                    return fail(&moves.origin, format!("piece {letter}: {cause}"));
                }
            }
        }
        Ok(())
    }
}
