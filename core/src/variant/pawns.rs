//! How pawns move and promote.

use super::VariantError;
use super::keys::{VeteranCaptures, WithoutVacancy};
use super::region::own_ranks;
use super::rules::Rules;
use super::settings::{Settings, blame};
use super::sides::{self, Letters};
use crate::Color;
use crate::betza::{Gait, Movement, Step};
use crate::board::{Bits, Kind};

/// How a variant's pawns move. Ranks count from 1, from the pawn's own side.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PawnRules {
    /// The ranks that some pawn may step twice from, lowest first.
    pub double_step_ranks: Vec<u8>,
    /// Whether a double step may be answered en passant.
    pub en_passant: bool,
    /// Whether any pawn may step sideways.
    pub sideways: bool,
    /// Whether any pawn may step back.
    pub backward: bool,
    /// The first rank of veterans, or 0.
    pub veteran_rank: u8,
    /// Whether a veteran also captures straight ahead and sideways.
    pub veteran_captures_all: bool,
    /// Whether the start position has a pawn on its own first rank.
    pub(crate) starts_on_first_rank: bool,
    pub(crate) double_step_squares: [u128; 2],
    /// The steps that a pawn with other moves may make twice.
    pub(crate) double_steps: Vec<Step>,
}

#[derive(Clone, Debug, Default)]
pub struct PromotionRules {
    /// What a pawn of either side may become.
    pub pieces: Vec<Kind>,
    /// The same for each side, with a bit for each kind.
    pub by_side: [u16; 2],
    pub squares: [u128; 2],
    /// Whether those are just the last `zone` ranks.
    pub is_by_rank: bool,
    pub zone: u8,
    pub lost_only: bool,
    pub blocked: bool,
    pub optional: bool,
}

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
            pawn.double_step_squares[color.index()] = squares;
        }
        ranks.sort_unstable();
        ranks.dedup();
        self.pawn = PawnRules { double_step_ranks: ranks, ..pawn };
        if self.has_other_pawns { self.add_other_pawns(settings) } else { Ok(()) }
    }

    fn add_other_pawns(&mut self, settings: &Settings) -> Result<(), VariantError> {
        let (keys, kind) = (&settings.pieces[&'P'], &self.kinds[Kind::PAWN.index()]);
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
        if !kind.movement.only_leaps() {
            return fail("a pawn only steps or leaps; it cannot slide, hop or be lame");
        }
        let mut steps: Vec<Step> = Vec::new();
        for (gait, (x, y), _) in kind.first_move.ways() {
            if gait != Gait::Lame || y != 2 || ![0, 2].contains(&x.abs()) {
                return fail("its first_move is its double step, and so is fnD, fnA or a part of those");
            }
            steps.push((x / 2, 1));
        }
        if kind.first_move == Movement::default() {
            steps.extend(kind.movement.quiet.keys().filter(|(x, y)| *y == 1 && x.abs() <= 1));
        }
        if self.pawn.double_step_ranks.is_empty() {
            steps.clear();
        }
        if steps.iter().any(|(x, y)| kind.movement.quiet.contains_key(&(2 * x, 2 * y))) {
            return fail("it already leaps to where its double step ends; set pawn.double_step_ranks = []");
        }
        self.pawn.double_steps = steps;
        Ok(())
    }

    pub(super) fn add_promotion(&mut self, settings: &Settings) -> Result<(), VariantError> {
        let (size, zone) = (self.size, settings.promotion_zone.value);
        if zone + 2 > size.ranks {
            let cause = "the promotion zone must leave out a side's first two ranks";
            return Err(blame(&[&settings.promotion_zone.origin, &settings.ranks.origin], cause));
        }
        let mut promotion = PromotionRules {
            is_by_rank: true,
            zone,
            lost_only: settings.lost_only.value,
            blocked: settings.without_vacancy.value == WithoutVacancy::Blocked,
            optional: settings.promotion_optional.value,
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
            for kind in letters.kinds(self, settings, Some("a pawn cannot become"))? {
                promotion.by_side[color.index()] |= 1 << kind.0;
                if !promotion.pieces.contains(&kind) {
                    promotion.pieces.push(kind);
                }
            }
            let by_rank = own_ranks(size, color, |rank| rank + zone > size.ranks);
            let squares =
                sides::squares(self, color, "promotion.squares", regions)?.map_or(by_rank, |given| given.0);
            promotion.squares[color.index()] = squares;
            promotion.is_by_rank &= squares == by_rank;
        }
        self.promotion = promotion;
        Ok(())
    }
}
