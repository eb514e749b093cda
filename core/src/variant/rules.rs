//! A variant's settings, checked against each other.

use super::VariantError;
pub use super::keys::Stalemate;
use super::keys::{ShiftRule, VeteranCaptures, WithoutVacancy};
pub use super::pieces::KindRules;
use super::pieces::kinds;
use super::settings::{Settings, blame};
use crate::betza::{Format, WAZIR, reflections};
use crate::board::{Kind, Size};
use crate::{Color, Square, fen};

#[derive(Clone, Debug)]
pub struct Rules {
    pub size: Size,
    /// The pawn, the king, the pieces by letter, and last the bishop that can still shift.
    pub kinds: Vec<KindRules>,
    pub shift: Option<Shift>,
    pub pawn: PawnRules,
    pub promotion: PromotionRules,
    /// Indexed as the castling rights are.
    pub castles: [Option<CastleSquares>; 4],
    pub castling_banned_plies: u32,
    pub self_capture: bool,
    pub stalemate: Stalemate,
    /// The plies without progress that draw, or `u16::MAX`.
    pub clock_limit: u16,
    /// The occurrences of a position that draw, or 0.
    pub repetitions: u8,
    pub start_counts: [[u8; 16]; 2],
    /// The oldest format that keeps the pieces as their files wrote them.
    pub(crate) format: Format,
}

#[derive(Clone, Copy, Debug)]
pub struct Shift {
    pub unspent: Kind,
    pub spent: Kind,
    /// One shift spends the right of every bishop of its side.
    pub shared: bool,
    pub captures: bool,
}

/// How a variant's pawns move. Ranks count from 1, from the pawn's own side.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PawnRules {
    /// The ranks that a pawn may step twice from, lowest first.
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
}

#[derive(Clone, Debug)]
pub struct PromotionRules {
    pub pieces: Vec<Kind>,
    pub zone: u8,
    pub lost_only: bool,
    pub blocked: bool,
    pub optional: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct CastleSquares {
    pub king_from: Square,
    pub king_to: Square,
    pub rook_from: Square,
    pub rook_to: Square,
}

impl Rules {
    /// Every kind but the pawn and the king.
    pub fn officers(&self) -> impl Iterator<Item = Kind> + use<> {
        (2..self.kinds.len() as u8).map(Kind)
    }

    /// The kind with this capital letter. For a bishop, that is the one without a shift.
    pub fn kind_of(&self, letter: char) -> Option<Kind> {
        self.kinds.iter().position(|kind| kind.letter == letter).map(|index| Kind(index as u8))
    }

    pub fn letter(&self, kind: Kind) -> char {
        self.kinds[kind.index()].letter
    }

    pub fn can_shift(&self, kind: Kind) -> bool {
        self.shift.is_some_and(|shift| shift.unspent == kind)
    }

    /// The rules, and the start position as a FEN that has yet to be validated under them.
    pub(super) fn resolve(settings: &Settings) -> Result<(Rules, String), VariantError> {
        let size = Size { files: settings.files.value, ranks: settings.ranks.value };
        let (mut kinds, format) = kinds(settings)?;
        let shift = shift(settings, &mut kinds)?;
        let mut rules = Rules {
            size,
            kinds,
            shift,
            pawn: pawn_rules(settings, size)?,
            promotion: PromotionRules {
                pieces: Vec::new(),
                zone: settings.promotion_zone.value,
                lost_only: settings.lost_only.value,
                blocked: settings.without_vacancy.value == WithoutVacancy::Blocked,
                optional: settings.promotion_optional.value,
            },
            castles: [None; 4],
            castling_banned_plies: settings.banned_plies.value,
            self_capture: settings.self_capture.value,
            stalemate: settings.stalemate.value,
            clock_limit: match settings.move_rule.value {
                0 => u16::MAX,
                moves => 2 * moves,
            },
            repetitions: settings.repetitions.value,
            start_counts: [[0; 16]; 2],
            format,
        };
        if rules.repetitions == 1 {
            let cause = "end.repetitions must be 2 or more, or 0 for no limit";
            return Err(blame(&[&settings.repetitions.origin], cause));
        }
        rules.add_promotion_pieces(settings)?;
        let start = rules.add_start(settings)?;
        Ok((rules, start))
    }

    fn add_promotion_pieces(&mut self, settings: &Settings) -> Result<(), VariantError> {
        if self.promotion.zone + 2 > self.size.ranks {
            let cause = "the promotion zone must leave out a side's first two ranks";
            return Err(blame(&[&settings.promotion_zone.origin, &settings.ranks.origin], cause));
        }
        for letter in settings.promotion_pieces.value.to_uppercase().chars().filter(|c| !", ".contains(*c)) {
            let fail = |why| {
                let mut origins = vec![&settings.promotion_pieces.origin];
                origins.extend(settings.pieces.get(&letter).map(|piece| &piece.moves.origin));
                Err(blame(&origins, format!("promotion.pieces has {letter:?}, which {why}")))
            };
            match self.kind_of(letter) {
                None => return fail("is not a piece of this variant"),
                Some(Kind::PAWN | Kind::KING) => return fail("a pawn cannot become"),
                Some(kind) if self.promotion.pieces.contains(&kind) => return fail("is there twice"),
                Some(kind) => self.promotion.pieces.push(kind),
            }
        }
        Ok(())
    }

    /// Derives the vacancies and the castling squares from the start position.
    fn add_start(&mut self, settings: &Settings) -> Result<String, VariantError> {
        let mut fields: Vec<&str> = settings.start.value.split_whitespace().collect();
        let men = fen::read_placement(self, fields.first().unwrap_or(&""))
            .map_err(|error| start_error(settings, &error.to_string()))?;
        for &(square, color, kind) in &men {
            let counted_as = self.kind_of(self.letter(kind)).unwrap_or(kind);
            self.start_counts[color.index()][counted_as.index()] += 1;
            self.pawn.starts_on_first_rank |= kind == Kind::PAWN && self.size.own_rank(color, square) == 0;
        }
        let steps = i32::from(settings.king_steps.value);
        if steps > 0 {
            self.add_castles(&men, steps)
                .map_err(|cause| blame(&[&settings.king_steps.origin, &settings.start.origin], cause))?;
        }
        let every_right =
            fen::castling_field((0..4).filter(|&r| self.castles[r].is_some()).map(|r| 1 << r).sum());
        if fields.len() == 1 {
            fields.push("w");
        }
        if fields.len() == 2 {
            fields.push(&every_right);
        } else if steps == 0
            && settings.king_steps.origin.layer > settings.start.origin.layer
            && fields.get(2).is_some_and(|field| fen::is_castling_field(field))
        {
            fields[2] = "-";
        }
        Ok(fields.join(" "))
    }

    fn add_castles(&mut self, men: &[(Square, Color, Kind)], steps: i32) -> Result<(), String> {
        if steps == 1 {
            return Err("castling.king_steps cannot be 1: castling would be written as a king's step".into());
        }
        let size = self.size;
        for &(king_from, color, _) in men.iter().filter(|man| man.2 == Kind::KING) {
            for (wing, direction) in [1, -1].into_iter().enumerate() {
                let along = |distance: i32| size.step(king_from, (distance * direction, 0));
                let is_rook =
                    |square| men.iter().any(|m| (m.0, m.1, self.letter(m.2)) == (square, color, 'R'));
                let Some(distance) = (1..12).rev().find(|&d| along(d).is_some_and(is_rook)) else { continue };
                let rook_from = king_from.offset(distance * direction);
                if steps >= distance {
                    return Err(format!(
                        "castling is impossible: {steps} steps would land the king from {} on or past its rook on {}",
                        size.name(king_from),
                        size.name(rook_from)
                    ));
                }
                let king_to = king_from.offset(steps * direction);
                self.castles[2 * color.index() + wing] = Some(CastleSquares {
                    king_from,
                    king_to,
                    rook_from,
                    rook_to: king_to.offset(-direction),
                });
            }
        }
        if self.castles.iter().all(Option::is_none) {
            return Err("castling is impossible: no king starts on a rank with its rook (R); \
                        set castling.king_steps = 0"
                .into());
        }
        Ok(())
    }
}

/// A fault of the start position, placed at the last setting that could have caused it.
pub(super) fn start_error(settings: &Settings, cause: &str) -> VariantError {
    let mut origins = vec![&settings.start.origin, &settings.files.origin, &settings.ranks.origin];
    origins.extend(settings.pieces.values().map(|piece| &piece.moves.origin));
    blame(&origins, format!("bad start position: {cause}"))
}

/// Adds the bishop that can still shift as a kind of its own.
fn shift(settings: &Settings, kinds: &mut Vec<KindRules>) -> Result<Option<Shift>, VariantError> {
    let (mode, captures) = (settings.shift.value, settings.shift_captures.value);
    let Some(spent) = kinds.iter().position(|kind| kind.letter == 'B').filter(|_| mode != ShiftRule::None)
    else {
        return Ok(None);
    };
    let bishop = kinds[spent].clone();
    let overlaps = |step| {
        bishop.movement.quiet.contains_key(step) || (captures && bishop.movement.capture.contains_key(step))
    };
    if reflections(WAZIR).iter().any(overlaps) {
        let cause = "piece B already steps orthogonally, so its shift would be ambiguous; set bishop.shift = \"none\"";
        let moves = &settings.pieces[&'B'].moves;
        return Err(blame(&[&moves.origin, &settings.shift.origin, &settings.shift_captures.origin], cause));
    }
    kinds.push(bishop);
    let unspent = Kind(kinds.len() as u8 - 1);
    Ok(Some(Shift { unspent, spent: Kind(spent as u8), shared: mode == ShiftRule::OncePerSide, captures }))
}

fn pawn_rules(settings: &Settings, size: Size) -> Result<PawnRules, VariantError> {
    let pawn = PawnRules {
        double_step_ranks: settings.double_step_ranks.value.clone(),
        en_passant: settings.en_passant.value,
        sideways: settings.sideways.value,
        backward: settings.backward.value,
        veteran_rank: settings.veteran_rank.value,
        veteran_captures_all: settings.veteran_captures.value == VeteranCaptures::All,
        starts_on_first_rank: false,
    };
    if pawn.veteran_rank != 0 && !(3..=size.ranks).contains(&pawn.veteran_rank) {
        let cause = format!("pawn.veteran_rank must be from 3 to {}, or 0 for no veterans", size.ranks);
        return Err(blame(&[&settings.veteran_rank.origin, &settings.ranks.origin], cause));
    }
    if let Some(rank) = pawn.double_step_ranks.iter().find(|&&rank| rank + 2 > size.ranks) {
        let cause = format!("a double step from rank {rank} would leave the board");
        return Err(blame(&[&settings.double_step_ranks.origin, &settings.ranks.origin], cause));
    }
    Ok(pawn)
}
