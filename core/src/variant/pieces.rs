//! A variant's pieces, each read in the format of the file that wrote it.

use super::VariantError;
use super::settings::{Origin, PieceKeys, Settings, blame};
use crate::betza::{Format, Movement};
use crate::board::MAX_KINDS;
use crate::text::quote;

/// Leaves room for the pawn, the king and the bishop that can still shift.
const MOST_PIECES: usize = MAX_KINDS - 3;

const CHESS_PAWN: &str = "mfWcfF";

#[derive(Clone, Debug)]
pub struct KindRules {
    pub letter: char,
    pub name: String,
    /// In the notation of format 1.
    pub betza: String,
    /// In the notation of the variant's format.
    pub written: String,
    /// Empty for the pawn of chess, whose moves depend on where it stands.
    pub movement: Movement,
    /// What it may also do to an empty square until it has moved. For a pawn, its double step.
    pub first_move: Movement,
    first_written: String,
}

/// `text`, unless that means something other than `movement` in `format`.
fn text_in(format: Format, text: &str, movement: &Movement) -> String {
    match Movement::parse_in(format, text) {
        Ok(read) if read == *movement => text.into(),
        _ => movement.spell(format),
    }
}

impl KindRules {
    fn new(letter: char, name: &str, text: &str, movement: Movement, format: Format) -> KindRules {
        let betza = if format == Format::Two { text_in(Format::One, text, &movement) } else { text.into() };
        let (name, written, first_move) = (name.into(), text.into(), Movement::default());
        KindRules { letter, name, betza, written, movement, first_move, first_written: String::new() }
    }

    pub fn has_first_move(&self) -> bool {
        self.first_move != Movement::default()
    }

    pub(crate) fn first_move_in(&self, format: Format) -> String {
        text_in(format, &self.first_written, &self.first_move)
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
        let parse =
            |format, text| Movement::parse_in(format, text).map_err(|why| format!("{}: {why}", quote(text)));
        let (name, text) =
            (if name.is_empty() { &usual_name } else { name }, betza.replace(char::is_whitespace, " "));
        let mut kind = KindRules::new(letter, name, &text, parse(keys.format, betza)?, keys.format);
        if !first.is_empty() && !first.eq_ignore_ascii_case("none") {
            kind.first_move = parse(keys.first_format, first)?;
            kind.first_written = first.replace(char::is_whitespace, " ");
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
            kind = KindRules::new('P', name, "", Movement::default(), Format::One);
        }
        Ok(kind)
    }
}

/// The kinds, and the format that their `written` is in.
pub(super) fn kinds(settings: &Settings) -> Result<(Vec<KindRules>, Format), VariantError> {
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
    if kinds.iter().all(|kind| kind.written == kind.betza) {
        return Ok((kinds, Format::One));
    }
    for kind in &mut kinds {
        kind.written = text_in(Format::Two, &kind.written, &kind.movement);
    }
    Ok((kinds, Format::Two))
}

/// A warning for each piece of format 1 whose text means something else to other programs.
pub(super) fn warnings(settings: &Settings) -> Vec<String> {
    let warning = |(letter, piece): (&char, &PieceKeys)| {
        let text = piece.moves.value.trim();
        let movement = Movement::parse(text).ok().filter(|_| piece.format == Format::One)?;
        (Movement::parse_in(Format::Two, text).as_ref() != Ok(&movement)).then(|| {
            format!(
                "{}: piece {letter}: {} keeps its meaning of format 1, which is not Fairy-Stockfish's; \
                 there, and in a file with format = 2, this piece is \"{}\"",
                piece.moves.origin.place,
                quote(text),
                movement.spell(Format::Two)
            )
        })
    };
    settings.pieces.iter().filter_map(warning).collect()
}
