//! The start position: what the rules take from it, and its shuffled forms.

use super::rules::Rules;
use super::settings::{Settings, blame};
use super::{Variant, VariantError, unmoved};
use crate::board::{Bits, Board, Kind, scramble};
use crate::fen::{self, Man};
use crate::{Color, Position, Square, Status};

/// Most shuffles fit within a few tries.
const MOST_SHUFFLES: u64 = 10_000;

impl Rules {
    /// Derives the holes and the vacancies from the start position, and returns its men.
    pub(super) fn add_men(&mut self, settings: &Settings) -> Result<Vec<Man>, VariantError> {
        let placement = settings.start.value.split_whitespace().next().unwrap_or("");
        let (men, holes) =
            fen::read_placement(self, placement).map_err(|cause| start_error(settings, &cause))?;
        let fail = |why: String| {
            blame(&[&settings.holes.origin, &settings.start.origin], format!("board.holes {why}"))
        };
        self.holes = holes | settings.holes.value.on(self.size).map_err(fail)?;
        for &(square, color, kind) in &men {
            if self.holes.has(square) {
                return Err(fail(format!("has {}, where a man starts", self.size.name(square))));
            }
            let counted_as = self.kind_of(self.letter(kind)).unwrap_or(kind);
            self.start_counts[color.index()][counted_as.index()] += 1;
            self.pawn.starts_on_first_rank |= kind == Kind::PAWN && self.size.own_rank(color, square) == 0;
        }
        Ok(men)
    }

    /// The start position as a FEN that has yet to be validated. A key that is set after `start`
    /// overrules what that says of its rights and checks.
    pub(super) fn start_fen(&self, settings: &Settings) -> String {
        let mut fields: Vec<String> = settings.start.value.split_whitespace().map(Into::into).collect();
        let is_later = |origin: &super::settings::Origin| origin.layer > settings.start.origin.layer;
        let castling: String = (0..4).filter(|&r| self.castles[r].is_some()).map(fen::right_letter).collect();
        let unmoved: String = self.unmoved.homes().map(|home| fen::unmoved_letter(home.0)).collect();
        if fields.len() == 1 {
            fields.push("w".into());
        }
        if fields.len() == 2 {
            fields.push(castling + &unmoved);
        } else if let Some(rights) = fields.get_mut(2).filter(|field| fen::is_castling_field(field)) {
            let wings = [&settings.kingside.origin, &settings.queenside.origin];
            let fewer_castles = wings.into_iter().any(is_later)
                || (castling.is_empty() && is_later(&settings.king_steps.origin));
            let other_men = unmoved::origins(settings).into_iter().any(is_later);
            if fewer_castles || other_men {
                rights.retain(|letter| unmoved.contains(letter) || fen::names_castling(self, letter));
                rights.extend(unmoved.chars().filter(|_| other_men));
            }
        }
        if let Some(rights) = fields.get_mut(2).filter(|rights| rights.is_empty()) {
            rights.push('-');
        }
        if is_later(&settings.checks_to_win.origin) {
            fields.retain(|field| !fen::is_checks_field(field));
        }
        fields.join(" ")
    }

    /// The squares of the pieces on the rank of a side's king.
    fn back_rank(&self, men: &[Man], color: Color) -> Vec<Square> {
        let king =
            men.iter().find(|man| (man.1, man.2) == (color, Kind::KING)).map(|man| self.size.rank(man.0));
        let is_on_it =
            |man: &&Man| man.1 == color && man.2 != Kind::PAWN && Some(self.size.rank(man.0)) == king;
        u128::from_squares(men.iter().filter(is_on_it).map(|man| man.0)).squares().collect()
    }

    pub(super) fn check_shuffle(&self, settings: &Settings, men: &[Man]) -> Result<(), VariantError> {
        let files =
            |color| Vec::from_iter(self.back_rank(men, color).into_iter().map(|at| self.size.file(at)));
        let cause = if !self.shuffle {
            return Ok(());
        } else if files(Color::White) != files(Color::Black) {
            "shuffle moves both sides' pieces alike, so those on the kings' ranks must stand on the same files"
        } else if !self.chess960 && self.castles.iter().any(Option::is_some) {
            "shuffle moves the king and the rooks, so set castling.chess960 = true, or castling.king_steps = 0"
        } else {
            return Ok(());
        };
        Err(blame(&[&settings.shuffle.origin, &settings.start.origin, &settings.chess960.origin], cause))
    }
}

/// A fault of the start position, placed at the last setting that could have caused it.
pub(super) fn start_error(settings: &Settings, cause: &str) -> VariantError {
    let mut origins = vec![&settings.start.origin, &settings.files.origin, &settings.ranks.origin];
    origins.extend(settings.pieces.values().map(|piece| &piece.moves.origin));
    origins.extend([&settings.bare_king.origin, &settings.holes.origin, &settings.checks_allowed.origin]);
    blame(&origins, format!("bad start position: {cause}"))
}

impl Variant {
    /// Whether each game starts from [a shuffle](Variant::shuffled_start) of the start position.
    pub fn is_shuffled(&self) -> bool {
        self.rules().shuffle
    }

    /// The start position of the game that `seed` stands for. Without `shuffle`, that is [`Variant::start`].
    ///
    /// Each order of the pieces on the king's rank is as likely as any other, if it keeps the
    /// castling rights and as many bishops on each colour.
    ///
    /// ```
    /// let chess960 = symchess_core::Variant::builtin("fischerandom")?;
    /// assert_ne!(chess960.shuffled_start(1).fen(), chess960.shuffled_start(2).fen());
    /// # Ok::<(), symchess_core::VariantError>(())
    /// ```
    pub fn shuffled_start(&self, seed: u64) -> Position {
        let tries = if self.is_shuffled() { MOST_SHUFFLES } else { 0 };
        (0..tries)
            .find_map(|n| self.try_shuffle(scramble(scramble(seed) ^ n)))
            .unwrap_or_else(|| self.start())
    }

    fn try_shuffle(&self, mut state: u64) -> Option<Position> {
        let (t, start) = (self.tables(), self.start());
        let old = start.board();
        let mut men: Vec<Man> =
            old.occupied().squares().map(|at| (at, old.color_at(at), old.kind_at(at))).collect();
        let ranks = Color::BOTH.map(|color| t.rules.back_rank(&men, color));
        let mut order: Vec<usize> = (0..ranks[0].len()).collect();
        for last in (1..order.len()).rev() {
            state = scramble(state);
            order.swap(last, (state % (last as u64 + 1)) as usize);
        }
        let dark_bishops = |men: &[Man]| {
            let is_one =
                |man: &&Man| man.1 == Color::White && t.rules.letter(man.2) == 'B' && t.dark.has(man.0);
            men.iter().filter(is_one).count()
        };
        let (wanted, mut board) = (dark_bishops(&men), Board::empty());
        for (square, color, kind) in &mut men {
            let rank = &ranks[color.index()];
            *square = rank.iter().position(|at| at == square).map_or(*square, |place| rank[order[place]]);
            board.put(t, *color, *kind, *square);
        }
        let rights: String =
            (0..4).filter(|right| old.castling >> right & 1 == 1).map(fen::right_letter).collect();
        let (turn, rights) = (['w', 'b'][old.turn().index()], if rights.is_empty() { "-" } else { &rights });
        let position = self.position(&format!("{} {turn} {rights}", fen::placement(t, &board))).ok()?;
        (dark_bishops(&men) == wanted && !position.in_check() && position.status() == Status::Ongoing)
            .then_some(position)
    }
}
