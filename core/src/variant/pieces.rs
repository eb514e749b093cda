//! A variant's pieces, each read in the format of the file that wrote it.

use super::VariantError;
use super::settings::{Origin, PieceKeys, Settings, blame};
use crate::betza::Movement;
use crate::board::MAX_KINDS;
use crate::text::quote;

/// Leaves room for the pawn, the king and the bishop that can still shift.
const MOST_PIECES: usize = MAX_KINDS - 3;

const CHESS_PAWN: &str = "mfWcfF";

#[derive(Clone, Debug)]
pub struct KindRules {
    pub letter: char,
    pub name: String,
    /// In the standard notation.
    pub betza: String,
    /// Empty for the pawn of chess, whose moves depend on where it stands.
    pub movement: Movement,
    /// What it may also do to an empty square until it has moved. For a pawn, its double step.
    pub first_move: Movement,
    /// In the standard notation.
    pub first_betza: String,
}

/// `text`, unless that means something other than `movement` in the standard notation.
fn standard(text: &str, movement: &Movement) -> String {
    match Movement::parse(text) {
        Ok(read) if read == *movement => text.replace(char::is_whitespace, " "),
        _ => movement.spell(),
    }
}

impl KindRules {
    fn new(letter: char, name: &str, text: &str, movement: Movement) -> KindRules {
        let (name, betza, first_move) = (name.into(), standard(text, &movement), Movement::default());
        KindRules { letter, name, betza, movement, first_move, first_betza: String::new() }
    }

    pub fn has_first_move(&self) -> bool {
        self.first_move != Movement::default()
    }

    fn read(letter: char, keys: &PieceKeys) -> Result<KindRules, String> {
        let (usual_name, usual_moves) = match letter {
            'P' => ("pawn".into(), CHESS_PAWN),
            'K' => ("king".into(), "K"),
            _ => (format!("piece {letter}"), ""),
        };
        let (name, first) = (keys.name.value.trim(), keys.first_move.value.trim());
        let betza = if keys.moves.is_set() { keys.moves.value.trim() } else { usual_moves };
        if name.len() > 40 || name.contains(char::is_control) {
            return Err("a name is one line of at most 40 bytes".into());
        }
        let parse = |format, text| {
            Movement::parse_stated(format, text).map_err(|why| format!("{}: {why}", quote(text)))
        };
        let name = if name.is_empty() { &usual_name } else { name };
        let mut kind = KindRules::new(letter, name, betza, parse(keys.format, betza)?);
        if !first.is_empty() && !first.eq_ignore_ascii_case("none") {
            kind.first_move = parse(keys.first_format, first)?;
            kind.first_betza = standard(first, &kind.first_move);
            if kind.first_move.ways().iter().any(|&(.., [moves, _])| moves == 0) {
                return Err("a first_move never captures".into());
            }
        }
        if letter == 'K' && kind.movement.is_exotic() {
            return Err("a king may step, leap and slide, but not hop, be lame or ride a leap".into());
        }
        if letter != 'P' && !kind.first_move.only_leaps() {
            return Err("a first_move is made of single leaps, such as fD or fsN".into());
        }
        if letter == 'P'
            && !kind.has_first_move()
            && Movement::parse(CHESS_PAWN).as_ref() == Ok(&kind.movement)
        {
            kind = KindRules::new('P', name, "", Movement::default());
        }
        Ok(kind)
    }
}

pub(super) fn kinds(settings: &Settings) -> Result<Vec<KindRules>, VariantError> {
    let (mut kinds, mut origins, unset) = (Vec::new(), Vec::<&Origin>::new(), PieceKeys::default());
    let others = settings.pieces.keys().copied().filter(|letter| !['P', 'K'].contains(letter));
    for letter in ['P', 'K'].into_iter().chain(others) {
        let keys = settings.pieces.get(&letter).unwrap_or(&unset);
        let places = [&keys.moves.origin, &keys.name.origin, &keys.first_move.origin];
        let fail = |cause: &str| blame(&places, format!("piece {letter}: {cause}"));
        match (letter, keys.moves.value.trim().eq_ignore_ascii_case("none")) {
            ('O' | 'X', _) => return Err(fail("the letters O and X have other meanings in SAN")),
            ('K', true) => return Err(fail("kingless games are not supported")),
            ('P', true) => {
                return Err(fail("for a game without pawns, leave them out of the start position"));
            }
            (_, true) => continue,
            _ => kinds.push(KindRules::read(letter, keys).map_err(|cause| fail(&cause))?),
        }
        if kinds.len() > 2 {
            origins.insert(0, &keys.moves.origin);
        }
    }
    if origins.len() > MOST_PIECES {
        let cause = format!(
            "too many pieces: {} kinds besides the pawn and king, and the limit is {MOST_PIECES}",
            origins.len()
        );
        return Err(blame(&origins, cause));
    }
    Ok(kinds)
}
