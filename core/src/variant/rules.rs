//! A variant's settings, checked against each other.

use super::VariantError;
pub use super::castling::CastleSquares;
use super::endings::EndRules;
use super::keys::ShiftRule;
pub use super::keys::{BareKing, Counting, Outcome, Outcome as Stalemate};
pub use super::pawns::PawnRules;
use super::pawns::PromotionRules;
pub use super::pieces::KindRules;
use super::pieces::kinds;
use super::region::own_ranks;
use super::settings::{Settings, blame};
use super::unmoved::UnmovedRules;
use crate::betza::{Movement, Step, WAZIR, reflections};
use crate::board::{Bits, Kind, MAX_KINDS, Size};
use crate::{Color, Square};

#[derive(Clone, Debug)]
pub struct Rules {
    pub size: Size,
    pub holes: u128,
    /// The pawn, the king, the pieces by letter, and last the bishops that can still shift.
    pub kinds: Vec<KindRules>,
    pub has_other_pawns: bool,
    pub has_other_king: bool,
    pub shift: Option<Shift>,
    pub unmoved: UnmovedRules,
    pub pawn: PawnRules,
    pub promotion: PromotionRules,
    /// Indexed as the castling rights are.
    pub castles: [Option<CastleSquares>; 4],
    /// The kinds that a king castles with, with a bit for each.
    pub partners: u16,
    /// Whether a position says where its king and rooks castle from.
    pub chess960: bool,
    pub castling_banned_plies: u32,
    pub shuffle: bool,
    pub self_capture: bool,
    pub must_capture: bool,
    pub checks_allowed: bool,
    /// For the side that gives it.
    pub stalemate: Outcome,
    pub end: EndRules,
    /// The plies without progress that draw, or `u16::MAX`.
    pub clock_limit: u16,
    /// The occurrences of a position that draw, or 0.
    pub repetitions: u8,
    pub start_counts: [[u8; 16]; 2],
    /// Whether only a `Fairy` geometry can play it.
    pub is_fairy: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Shift {
    pub unspent: Kind,
    pub spent: Kind,
    /// In the conversion, the bishop whose first move must be the shift.
    pub bound: Option<Kind>,
    /// One shift spends the right of every bishop of its side.
    pub shared: bool,
    pub captures: bool,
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
        self.shift.is_some_and(|shift| kind >= shift.unspent && kind != Kind::NONE)
    }

    pub fn must_shift(&self, kind: Kind) -> bool {
        self.shift.is_some_and(|shift| shift.bound == Some(kind))
    }

    /// Where a man of `color` gets by up to `range` of its own `step`, short of the edge and of a hole.
    pub fn walk(
        &self,
        color: Color,
        from: Square,
        (x, y): Step,
        range: u8,
    ) -> impl Iterator<Item = Square> + use<> {
        let (holes, step) = (self.holes, (x * color.sign(), y * color.sign()));
        self.size.walk(from, step).take(range.into()).take_while(move |&square| !holes.has(square))
    }

    /// The rules, and the start position as a FEN that has yet to be validated under them.
    pub(super) fn resolve(settings: &Settings) -> Result<(Rules, String), VariantError> {
        let mut kinds = kinds(settings)?;
        let shift = shift(settings, &mut kinds)?;
        let mut rules = Rules {
            size: Size { files: settings.files.value, ranks: settings.ranks.value },
            holes: 0,
            has_other_pawns: kinds[Kind::PAWN.index()].movement != Movement::default(),
            has_other_king: Movement::parse("K").as_ref() != Ok(&kinds[Kind::KING.index()].movement),
            kinds,
            shift,
            unmoved: UnmovedRules::NONE,
            pawn: PawnRules::default(),
            promotion: PromotionRules::default(),
            castles: [None; 4],
            partners: 0,
            chess960: false,
            castling_banned_plies: settings.banned_plies.value,
            shuffle: settings.shuffle.value,
            self_capture: settings.self_capture.value,
            must_capture: settings.must_capture.value,
            checks_allowed: settings.checks_allowed.value,
            stalemate: settings.stalemate.value,
            end: EndRules::CHESS,
            clock_limit: match settings.move_rule.value {
                0 => u16::MAX,
                moves => 2 * moves,
            },
            repetitions: settings.repetitions.value,
            start_counts: [[0; 16]; 2],
            is_fairy: false,
        };
        rules.add_pawns(settings)?;
        if rules.repetitions == 1 {
            let cause = "end.repetitions must be 2 or more, or 0 for no limit";
            return Err(blame(&[&settings.repetitions.origin], cause));
        }
        rules.add_promotion(settings)?;
        let men = rules.add_men(settings)?;
        rules.add_castles(settings, &men)?;
        rules.check_shuffle(settings, &men)?;
        rules.add_unmoved(settings, &men)?;
        rules.add_endings(settings, &men)?;
        rules.is_fairy = rules.needs_fairy_geometry();
        let start = rules.start_fen(settings);
        Ok((rules, start))
    }

    /// Whether each side's pawns step twice from the same whole ranks.
    pub(crate) fn double_steps_by_rank(&self) -> bool {
        let by_rank = |color| own_ranks(self.size, color, |rank| self.pawn.double_step_ranks.contains(&rank));
        self.pawn.double_step_squares == Color::BOTH.map(by_rank)
    }

    fn needs_fairy_geometry(&self) -> bool {
        self.holes != 0
            || self.has_other_pawns
            || self.has_other_king
            || self.kinds.iter().any(|kind| kind.movement.is_exotic())
            || self.shift.is_some_and(|shift| shift.bound.is_some())
            || self.unmoved.at_start() != 0
            || self.promotion.by_side[0] != self.promotion.by_side[1]
            || self.castles.iter().flatten().any(|castle| !castle.is_orthodox())
            || self.must_capture
            || !self.checks_allowed
            || self.end != EndRules::CHESS
    }
}

/// Adds the bishops that can still shift as kinds of their own.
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
    let mut add = || {
        kinds.push(bishop.clone());
        Kind(kinds.len() as u8 - 1)
    };
    let (unspent, bound) = (add(), (mode == ShiftRule::Conversion).then(add));
    if kinds.len() > MAX_KINDS {
        let cause = format!(
            "too many pieces: the conversion leaves room for {} kinds besides the pawn and king",
            MAX_KINDS - 4
        );
        return Err(blame(&[&settings.shift.origin], cause));
    }
    Ok(Some(Shift {
        unspent,
        spent: Kind(spent as u8),
        bound,
        shared: mode == ShiftRule::OncePerSide,
        captures,
    }))
}
