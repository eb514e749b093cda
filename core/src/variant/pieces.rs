//! A variant's pieces, each read in the format of the file that wrote it.

use super::error::VariantError;
use super::royalty::has_kings_place;
use super::settings::{PieceKeys, Settings, blame};
use crate::betza::{Movement, split_initial};
use crate::rules::PieceRules;
use crate::text::quote;

const CHESS_PAWN: &str = "mfWcfF";
/// The moves of a piece that has none.
pub const STILL: &str = "still";

/// `text`, unless that means something other than `movement` in the standard notation.
fn standard(text: &str, movement: &Movement) -> String {
    match Movement::parse(text) {
        Ok(read) if read == *movement => text.replace(char::is_whitespace, " "),
        _ => movement.spell(),
    }
}

impl PieceRules {
    fn new(letter: char, name: &str, text: &str, movement: Movement) -> PieceRules {
        PieceRules {
            letter,
            name: name.into(),
            betza: standard(text, &movement),
            movement,
            ..PieceRules::default()
        }
    }

    fn read(letter: char, keys: &PieceKeys) -> Result<PieceRules, String> {
        let (usual_name, usual_moves) = match letter {
            'P' => ("pawn".into(), CHESS_PAWN),
            'K' => ("king".into(), "K"),
            _ => (format!("piece {letter}"), ""),
        };
        let (name, first) = (keys.name.value.trim(), keys.first_move.value.trim());
        let betza = if keys.moves.is_set() { keys.moves.value.trim() } else { usual_moves };
        let is_named = |text: &str| [STILL, "none"].iter().any(|word| word.eq_ignore_ascii_case(text));
        // XBetza marks a pawn's capture en passant with `e`, which `pawn.en_passant` decides here.
        let [usual, initial] = split_initial(&betza.replace(|c| letter == 'P' && c == 'e', ""));
        let betza = if is_named(betza) { betza } else { usual.trim() };
        let first = match initial.as_str() {
            _ if initial.is_empty() || is_named(betza) => first,
            _ if betza.is_empty() => return Err("it needs other moves than its initial ones".into()),
            _ if !first.is_empty() => return Err("it has both an initial move (i) and a first_move".into()),
            text if Movement::parse(text).is_ok_and(|read| read.ways().iter().any(|way| way.2[1] > 0)) => {
                return Err("an initial move never captures, so write im for i".into());
            }
            text => text,
        };
        if name.len() > 40 || name.contains(char::is_control) {
            return Err("a name is one line of at most 40 bytes".into());
        }
        let parse = |format, text| {
            Movement::parse_stated(format, text).map_err(|why| format!("{}: {why}", quote(text)))
        };
        let name = if name.is_empty() { &usual_name } else { name };
        let mut piece = match betza.eq_ignore_ascii_case(STILL) {
            true => {
                PieceRules { betza: STILL.into(), ..PieceRules::new(letter, name, "", Movement::default()) }
            }
            false => PieceRules::new(letter, name, betza, parse(keys.format, betza)?),
        };
        if !first.is_empty() && !first.eq_ignore_ascii_case("none") {
            piece.first_move =
                parse(if initial.is_empty() { keys.first_format } else { keys.format }, first)?;
            piece.first_betza = standard(first, &piece.first_move);
            if piece.first_move.ways().iter().any(|&(.., [moves, _])| moves == 0) {
                return Err("a first_move never captures".into());
            }
        }
        let is_royal = keys.royal.value.unwrap_or(letter == 'K');
        let is_pawn = keys.pawn.value && letter != 'P';
        if (letter == 'P' || is_pawn) && is_royal {
            return Err("a pawn cannot be royal".into());
        }
        if letter == 'K' && is_royal && piece.movement.is_exotic() {
            return Err("a king may step, leap and slide, but not hop, be lame or ride a leap".into());
        }
        let is_double_step = is_pawn
            && ["fnD", "mfnD"].iter().any(|step| Movement::parse(step).as_ref() == Ok(&piece.first_move));
        if letter != 'P' && !piece.first_move.only_leaps() && !is_double_step {
            return Err("a first_move is made of single leaps, such as fD or fsN".into());
        }
        if letter == 'P'
            && !piece.has_first_move()
            && Movement::parse(CHESS_PAWN).as_ref() == Ok(&piece.movement)
        {
            piece = PieceRules::new('P', name, "", Movement::default());
        }
        let san_letter = match *keys.san.value.trim().as_bytes() {
            [] => letter,
            [san] if san.is_ascii_alphabetic() => char::from(san.to_ascii_uppercase()),
            _ => return Err("san is one letter".into()),
        };
        let characters = keys.characters.value.trim().to_owned();
        if characters.chars().count() > 2 || !characters.chars().all(char::is_alphanumeric) {
            return Err("characters is one letter of any script, or White's and then Black's".into());
        }
        let promotion_limit = keys.promotion_limit.value;
        Ok(PieceRules { is_royal, is_pawn, promotion_limit, san_letter, characters, ..piece })
    }
}

pub(super) fn piece_types(settings: &Settings) -> Result<Vec<PieceRules>, VariantError> {
    let (mut piece_types, unset) = (Vec::new(), PieceKeys::default());
    let others = settings.pieces.keys().copied().filter(|letter| !['P', 'K'].contains(letter));
    for letter in ['P', 'K'].into_iter().chain(others) {
        let keys = settings.pieces.get(&letter).unwrap_or(&unset);
        let places = [
            &keys.moves.origin,
            &keys.name.origin,
            &keys.first_move.origin,
            &keys.royal.origin,
            &keys.pawn.origin,
            &keys.san.origin,
            &keys.characters.origin,
        ];
        let fail = |cause: &str| blame(&places, format!("piece {letter}: {cause}"));
        match (letter, keys.moves.value.trim().eq_ignore_ascii_case("none")) {
            ('P', true) => {
                return Err(fail("for a game without pawns, leave them out of the start position"));
            }
            (_, true) => continue,
            _ => piece_types.push(PieceRules::read(letter, keys).map_err(|cause| fail(&cause))?),
        }
    }
    // Where no K has the king's place, that keeps a record which no piece has.
    if !piece_types.get(1).is_some_and(|king| king.letter == 'K' && has_kings_place(settings, king)) {
        piece_types[1..].sort_by_key(|piece| piece.letter);
        piece_types.insert(1, PieceRules::default());
    }
    Ok(piece_types)
}
