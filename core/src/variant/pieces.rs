//! A variant's pieces, each read in the format of the file that wrote it.

use super::VariantError;
use super::settings::{Origin, PieceKeys, Settings, blame};
use crate::betza::{Format, Movement};
use crate::board::MAX_KINDS;
use crate::text::quote;

/// Leaves room for the pawn, the king and the bishop that can still shift.
const MOST_PIECES: usize = MAX_KINDS - 3;

#[derive(Clone, Debug)]
pub struct KindRules {
    pub letter: char,
    pub name: String,
    /// In the notation of format 1.
    pub betza: String,
    /// In the notation of the variant's format.
    pub written: String,
    /// Empty for the pawn, whose moves depend on where it stands.
    pub movement: Movement,
}

impl KindRules {
    fn new(letter: char, name: &str, text: &str, movement: Movement, format: Format) -> KindRules {
        let mut kind =
            KindRules { letter, name: name.into(), betza: text.into(), written: text.into(), movement };
        if format == Format::Two {
            kind.betza = kind.text_in(Format::One);
        }
        kind
    }

    /// The text that its file gave, unless that means something else in `format`.
    fn text_in(&self, format: Format) -> String {
        match Movement::parse_in(format, &self.written) {
            Ok(movement) if movement == self.movement => self.written.clone(),
            _ => self.movement.spell(format),
        }
    }
}

/// The kinds, and the format that their `written` is in.
pub(super) fn kinds(settings: &Settings) -> Result<(Vec<KindRules>, Format), VariantError> {
    let fixed = |letter, name, betza| {
        KindRules::new(letter, name, betza, Movement::parse(betza).unwrap_or_default(), Format::One)
    };
    let mut kinds = vec![fixed('P', "pawn", ""), fixed('K', "king", "K")];
    let mut origins: Vec<&Origin> = Vec::new();
    for (&letter, PieceKeys { moves, name, format }) in &settings.pieces {
        let fail = |cause: &str| blame(&[&moves.origin, &name.origin], format!("piece {letter}: {cause}"));
        let (betza, name) = (moves.value.trim(), name.value.trim());
        match letter {
            'P' | 'K' => return Err(fail("the pawn and the king cannot be redefined")),
            'O' | 'X' => return Err(fail("the letters O and X have other meanings in SAN")),
            _ if betza.eq_ignore_ascii_case("none") => continue,
            _ if name.len() > 40 || name.contains(char::is_control) => {
                return Err(fail("a name is one line of at most 40 bytes"));
            }
            _ => {}
        }
        let movement =
            Movement::parse_in(*format, betza).map_err(|why| fail(&format!("{}: {why}", quote(betza))))?;
        let name = if name.is_empty() { format!("piece {letter}") } else { name.into() };
        kinds.push(KindRules::new(
            letter,
            &name,
            &betza.replace(char::is_whitespace, " "),
            movement,
            *format,
        ));
        origins.insert(0, &moves.origin);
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
        kind.written = kind.text_in(Format::Two);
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
