//! A variant's settings, checked against each other and typed.

use super::VariantError;
use super::settings::Settings;
use crate::betza::{Movement, WAZIR, reflections};
use crate::board::{Kind, MAX_KINDS, Size};
use crate::text::quote;
use crate::{Color, Square, fen};

/// Leaves room for the pawn, the king and the bishop that can still shift.
const MOST_PIECES: usize = MAX_KINDS - 3;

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
}

#[derive(Clone, Debug)]
pub struct KindRules {
    pub letter: char,
    pub name: String,
    pub betza: String,
    /// Empty for the pawn, whose moves depend on where it stands.
    pub movement: Movement,
}

#[derive(Clone, Copy, Debug)]
pub struct Shift {
    pub unspent: Kind,
    pub spent: Kind,
    /// One shift spends the right of every bishop of its side.
    pub shared: bool,
    pub captures: bool,
}

/// Ranks count from 1, from the pawn's own side.
#[derive(Clone, Debug)]
pub struct PawnRules {
    pub double_step_ranks: Vec<u8>,
    pub en_passant: bool,
    pub sideways: bool,
    pub backward: bool,
    pub veteran_rank: u8,
    pub veteran_captures_all: bool,
    /// Whether the start position has a pawn on its own first rank.
    pub starts_on_first_rank: bool,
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

/// The result for the side that gives stalemate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stalemate {
    Draw,
    Win,
    Loss,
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
        let size = Size { files: settings.number("board.files"), ranks: settings.number("board.ranks") };
        let mut kinds = kinds(settings)?;
        let shift = shift(settings, &mut kinds)?;
        let mut rules = Rules {
            size,
            kinds,
            shift,
            pawn: pawn_rules(settings, size)?,
            promotion: PromotionRules {
                pieces: Vec::new(),
                zone: settings.number("promotion.zone"),
                lost_only: settings.flag("promotion.lost_only"),
                blocked: settings.text("promotion.without_vacancy") == "blocked",
                optional: settings.flag("promotion.optional"),
            },
            castles: [None; 4],
            castling_banned_plies: settings.number("castling.banned_plies"),
            self_capture: settings.flag("self_capture"),
            stalemate: match settings.text("end.stalemate") {
                "win" => Stalemate::Win,
                "loss" => Stalemate::Loss,
                _ => Stalemate::Draw,
            },
            clock_limit: match settings.number::<u16>("end.move_rule") {
                0 => u16::MAX,
                moves => 2 * moves,
            },
            repetitions: settings.number("end.repetitions"),
            start_counts: [[0; 16]; 2],
        };
        if rules.repetitions == 1 {
            return Err(
                settings.blame(&["end.repetitions"], "end.repetitions must be 2 or more, or 0 for no limit")
            );
        }
        rules.add_promotion_pieces(settings)?;
        let start = rules.add_start(settings)?;
        Ok((rules, start))
    }

    fn add_promotion_pieces(&mut self, settings: &Settings) -> Result<(), VariantError> {
        if self.promotion.zone + 2 > self.size.ranks {
            let cause = "the promotion zone must leave out a side's first two ranks";
            return Err(settings.blame(&["promotion.zone", "board.ranks"], cause));
        }
        for letter in settings.text("promotion.pieces").to_uppercase().chars().filter(|c| !", ".contains(*c))
        {
            let fail = |why| {
                let keys = ["promotion.pieces", &format!("pieces.{letter}.moves")];
                Err(settings.blame(&keys, format!("promotion.pieces has {letter:?}, which {why}")))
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
        let mut fields: Vec<&str> = settings.text("start").split_whitespace().collect();
        let men = fen::read_placement(self, fields.first().unwrap_or(&""))
            .map_err(|error| start_error(settings, &error.to_string()))?;
        for &(square, color, kind) in &men {
            let counted_as = self.kind_of(self.letter(kind)).unwrap_or(kind);
            self.start_counts[color.index()][counted_as.index()] += 1;
            self.pawn.starts_on_first_rank |= kind == Kind::PAWN && self.size.own_rank(color, square) == 0;
        }
        let steps: i32 = settings.number("castling.king_steps");
        if steps > 0 {
            self.add_castles(&men, steps)
                .map_err(|cause| settings.blame(&["castling.king_steps", "start"], cause))?;
        }
        let every_right =
            fen::castling_field((0..4).filter(|&r| self.castles[r].is_some()).map(|r| 1 << r).sum());
        if fields.len() == 1 {
            fields.push("w");
        }
        if fields.len() == 2 {
            fields.push(&every_right);
        } else if steps == 0 && settings.set_later("castling.king_steps", "start") {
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
    let pieces: Vec<String> = settings.piece_letters().iter().map(|l| format!("pieces.{l}.moves")).collect();
    let mut keys = vec!["start", "board.files", "board.ranks"];
    keys.extend(pieces.iter().map(String::as_str));
    settings.blame(&keys, format!("bad start position: {cause}"))
}

fn kinds(settings: &Settings) -> Result<Vec<KindRules>, VariantError> {
    let fixed = |letter, name: &str, betza: &str| KindRules {
        letter,
        name: name.into(),
        betza: betza.into(),
        movement: Movement::parse(betza).unwrap_or_default(),
    };
    let mut kinds = vec![fixed('P', "pawn", ""), fixed('K', "king", "K")];
    let mut keys = Vec::new();
    for letter in settings.piece_letters() {
        let (moves_key, name_key) = (format!("pieces.{letter}.moves"), format!("pieces.{letter}.name"));
        let fail = |cause: &str| settings.blame(&[&moves_key, &name_key], format!("piece {letter}: {cause}"));
        let (betza, name) = (settings.text(&moves_key).trim(), settings.text(&name_key).trim());
        match letter {
            'P' | 'K' => return Err(fail("the pawn and the king cannot be redefined")),
            'O' | 'X' => return Err(fail("the letters O and X have other meanings in SAN")),
            _ if betza.eq_ignore_ascii_case("none") => continue,
            _ if name.len() > 40 || name.contains(char::is_control) => {
                return Err(fail("a name is one line of at most 40 bytes"));
            }
            _ => {}
        }
        let movement = Movement::parse(betza).map_err(|why| fail(&format!("{}: {why}", quote(betza))))?;
        let betza = betza.replace(char::is_whitespace, " ");
        let name = if name.is_empty() { format!("piece {letter}") } else { name.into() };
        kinds.push(KindRules { letter, name, betza, movement });
        keys.push(moves_key);
    }
    if keys.len() > MOST_PIECES {
        let cause = format!(
            "too many pieces: {} kinds besides the pawn and king, and the limit is {MOST_PIECES}",
            keys.len()
        );
        return Err(settings.blame(&keys.iter().rev().map(String::as_str).collect::<Vec<_>>(), cause));
    }
    Ok(kinds)
}

/// Adds the bishop that can still shift as a kind of its own.
fn shift(settings: &Settings, kinds: &mut Vec<KindRules>) -> Result<Option<Shift>, VariantError> {
    let (mode, captures) = (settings.text("bishop.shift"), settings.flag("bishop.shift_captures"));
    let Some(spent) = kinds.iter().position(|kind| kind.letter == 'B').filter(|_| mode != "none") else {
        return Ok(None);
    };
    let bishop = kinds[spent].clone();
    let overlaps = |step| {
        bishop.movement.quiet.contains_key(step) || (captures && bishop.movement.capture.contains_key(step))
    };
    if reflections(WAZIR).iter().any(overlaps) {
        let cause = "piece B already steps orthogonally, so its shift would be ambiguous; set bishop.shift = \"none\"";
        return Err(settings.blame(&["pieces.B.moves", "bishop.shift", "bishop.shift_captures"], cause));
    }
    kinds.push(bishop);
    let unspent = Kind(kinds.len() as u8 - 1);
    Ok(Some(Shift { unspent, spent: Kind(spent as u8), shared: mode == "once-per-side", captures }))
}

fn pawn_rules(settings: &Settings, size: Size) -> Result<PawnRules, VariantError> {
    let pawn = PawnRules {
        double_step_ranks: settings.ranks("pawn.double_step_ranks"),
        en_passant: settings.flag("pawn.en_passant"),
        sideways: settings.flag("pawn.sideways"),
        backward: settings.flag("pawn.backward"),
        veteran_rank: settings.number("pawn.veteran_rank"),
        veteran_captures_all: settings.text("pawn.veteran_captures") == "all",
        starts_on_first_rank: false,
    };
    if pawn.veteran_rank != 0 && !(3..=size.ranks).contains(&pawn.veteran_rank) {
        let cause = format!("pawn.veteran_rank must be from 3 to {}, or 0 for no veterans", size.ranks);
        return Err(settings.blame(&["pawn.veteran_rank", "board.ranks"], cause));
    }
    if let Some(rank) = pawn.double_step_ranks.iter().find(|&&rank| rank + 2 > size.ranks) {
        let cause = format!("a double step from rank {rank} would leave the board");
        return Err(settings.blame(&["pawn.double_step_ranks", "board.ranks"], cause));
    }
    Ok(pawn)
}
