//! How pawns move and promote.

use super::error::VariantError;
use super::keys::{VeteranCaptures, WithoutVacancy};
use super::region::own_ranks;
use super::settings::{Settings, blame};
use super::sides::{self, Letters};
use crate::betza::{Gait, Movement, Step};
use crate::bitboard::{Bitboard, U256};
use crate::piece::PieceType;
use crate::rules::{PawnRules, PromotionRules, Rules, Walling};
use crate::square::Color;

impl Rules {
    pub(super) fn add_pawns(&mut self, settings: &Settings) -> Result<(), VariantError> {
        let size = self.size;
        let mut pawn = PawnRules {
            double_step_ranks: settings.double_step_ranks.value.clone(),
            en_passant: settings.en_passant.value,
            sideways: settings.sideways.value,
            backward: settings.backward.value,
            veteran_rank: settings.veteran_rank.value,
            veteran_captures_all: settings.veteran_captures.value == VeteranCaptures::All,
            resets_clock: settings.pawn_resets_clock.value && !self.pawns_retreat(settings),
            ..PawnRules::default()
        };
        if pawn.veteran_rank != 0 && !(3..=size.ranks).contains(&pawn.veteran_rank) {
            let cause = format!("pawn.veteran_rank must be from 3 to {}, or 0 for no veterans", size.ranks);
            return Err(blame(&[&settings.veteran_rank.origin, &settings.ranks.origin], cause));
        }
        let keys = [&settings.double_squares, &settings.white_double_squares, &settings.black_double_squares];
        let mut ranks = Vec::new();
        for color in Color::BOTH {
            let given = sides::squares(self, color, "pawn.double_step_squares", keys)?;
            let by_rank = own_ranks(size, color, |rank| pawn.double_step_ranks.contains(&rank));
            let (squares, origin) = given.unwrap_or((by_rank, &settings.double_step_ranks.origin));
            ranks.extend(squares.squares().map(|square| size.own_rank(color, square) as u8 + 1));
            ranks.extend(pawn.double_step_ranks.iter().filter(|_| given.is_none()));
            if let Some(rank) = ranks.iter().find(|&&rank| rank + 2 > size.ranks) {
                let cause = format!("a double step from rank {rank} would leave the board");
                return Err(blame(&[origin, &settings.ranks.origin], cause));
            }
            if let Some(answered) = settings.en_passant_ranks.value.as_ref().filter(|_| pawn.en_passant) {
                let is_safe = |rank: u8| {
                    !answered.contains(&rank) && (own_ranks(size, color, |own| own == rank) & squares).any()
                };
                pawn.safe_passes[color.index()] = own_ranks(size, color, |passed| is_safe(passed - 1));
            }
            pawn.double_step_squares[color.index()] = squares;
        }
        ranks.sort_unstable();
        ranks.dedup();
        pawn.double_step_resets_clock =
            settings.double_step_resets_clock.value && !pawn.resets_clock && !ranks.is_empty();
        pawn.en_passant_never_promotes =
            !settings.en_passant_promotes.value && pawn.en_passant && !ranks.is_empty();
        self.pawn = PawnRules { double_step_ranks: ranks, ..pawn };
        self.add_triple_step(settings)?;
        if self.has_other_pawns { self.add_other_pawns(settings) } else { Ok(()) }
    }

    fn add_triple_step(&mut self, settings: &Settings) -> Result<(), VariantError> {
        let (ranks, pawn) = (&settings.triple_step_ranks, &self.pawn);
        let steps_twice = |color, rank| {
            !(own_ranks(self.size, color, |own| own == rank) & !pawn.double_step_squares[color.index()]).any()
        };
        let fits = |&rank: &u8| {
            rank + 3 <= self.size.ranks && Color::BOTH.into_iter().all(|color| steps_twice(color, rank))
        };
        let is_plain = !self.has_other_pawns
            && pawn.veteran_rank == 0
            && pawn.safe_passes == [U256::EMPTY; 2]
            && self.walls.rule == Walling::None
            && !self.non_pawns().any(|own| self.steps_twice(own));
        let cause = match () {
            _ if !ranks.value.iter().all(fits) => {
                "a triple step must stay on the board, and start where the double step does"
            }
            _ if !ranks.value.is_empty() && !is_plain => {
                "pawn.triple_step_ranks needs the pawn of chess, without veterans, pawn.en_passant_ranks or walls"
            }
            _ => {
                self.pawn.triple_step_ranks.clone_from(&ranks.value);
                return Ok(());
            }
        };
        Err(blame(&[&ranks.origin, &settings.double_step_ranks.origin, &settings.walling.origin], cause))
    }

    /// A move that can be undone is no progress.
    pub(super) fn pawns_retreat(&self, settings: &Settings) -> bool {
        settings.backward.value || self.piece(PieceType::PAWN).movement.quiet.keys().any(|step| step.1 < 0)
    }

    /// Whether each side's pawns step twice from the same whole ranks.
    pub(crate) fn double_steps_by_rank(&self) -> bool {
        let by_rank = |color| own_ranks(self.size, color, |rank| self.pawn.double_step_ranks.contains(&rank));
        self.pawn.double_step_squares == Color::BOTH.map(by_rank)
    }

    fn add_other_pawns(&mut self, settings: &Settings) -> Result<(), VariantError> {
        let (keys, pawn) = (&settings.pieces[&'P'], self.piece(PieceType::PAWN));
        let fail = |cause: &str| {
            Err(blame(&[&keys.moves.origin, &keys.first_move.origin], format!("piece P: {cause}")))
        };
        if self.pawn.sideways || self.pawn.backward || self.pawn.veteran_rank != 0 {
            let others =
                [&settings.sideways.origin, &settings.backward.origin, &settings.veteran_rank.origin];
            let cause = "pieces.P gives the pawn all its steps, so pawn.sideways and pawn.backward must be \
                         false, and pawn.veteran_rank 0";
            return Err(blame(&[&keys.moves.origin, others[0], others[1], others[2]], cause));
        }
        if !pawn.movement.only_leaps() {
            return fail("a pawn only steps or leaps; it cannot slide, hop or be lame");
        }
        if self.non_pawns().any(|own| self.steps_twice(own)) {
            return fail("beside a further kind of pawn with the double step, it must be the pawn of chess");
        }
        let mut steps: Vec<Step> = Vec::new();
        for (gait, (x, y), _) in pawn.first_move.ways() {
            if gait != Gait::Lame || y != 2 || ![0, 2].contains(&x.abs()) {
                return fail(
                    "its first_move is its double step, and so is fnD, fnA or a part of those; for a longer one, set pawn.triple_step_ranks",
                );
            }
            steps.push((x / 2, 1));
        }
        if pawn.first_move == Movement::default() {
            steps.extend(pawn.movement.quiet.keys().filter(|(x, y)| *y == 1 && x.abs() <= 1));
        }
        if self.pawn.double_step_ranks.is_empty() {
            steps.clear();
        }
        if steps.iter().any(|(x, y)| pawn.movement.quiet.contains_key(&(2 * x, 2 * y))) {
            return fail("it already leaps to where its double step ends; set pawn.double_step_ranks = []");
        }
        self.pawn.double_steps = steps;
        Ok(())
    }

    pub(super) fn add_promotion(&mut self, settings: &Settings) -> Result<(), VariantError> {
        let (size, zone) = (self.size, settings.promotion_zone.value);
        if zone > 1 && zone + 2 > size.ranks {
            let cause = "the promotion zone must leave out a side's first two ranks";
            return Err(blame(&[&settings.promotion_zone.origin, &settings.ranks.origin], cause));
        }
        let mut promotion = PromotionRules {
            is_by_rank: true,
            zone,
            lost_only: settings.lost_only.value,
            blocked: settings.without_vacancy.value == WithoutVacancy::Blocked,
            optional: settings.promotion_optional.value,
            in_place: settings.promotion_in_place.value,
            ..PromotionRules::default()
        };
        let regions = [
            &settings.promotion_squares,
            &settings.white_promotion_squares,
            &settings.black_promotion_squares,
        ];
        let pieces = [&settings.white_promotion_pieces, &settings.black_promotion_pieces];
        for color in Color::BOTH {
            let letters = Letters::of_side(color, "promotion.pieces", &settings.promotion_pieces, pieces);
            let choices = letters.piece_types(self, settings, Some("a pawn cannot become"))?;
            self.piece_types[PieceType::PAWN.index()].promotes_to[color.index()] =
                choices.iter().copied().collect();
            for choice in choices {
                if !promotion.pieces.contains(&choice) {
                    promotion.pieces.push(choice);
                }
            }
            let by_rank = own_ranks(size, color, |rank| rank + zone > size.ranks);
            let squares =
                sides::squares(self, color, "promotion.squares", regions)?.map_or(by_rank, |given| given.0);
            promotion.squares[color.index()] = squares;
            promotion.is_by_rank &= squares == by_rank;
        }
        let last_ranks = Color::BOTH.map(|color| own_ranks(size, color, |rank| rank + 1 >= size.ranks));
        self.pawn.en_passant_never_promotes &=
            (0..2).any(|side| (promotion.squares[side] & !last_ranks[side]).any());
        self.promotion = promotion;
        Ok(())
    }
}
