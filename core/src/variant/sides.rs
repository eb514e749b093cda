//! Keys that may differ between the sides: `white.KEY` or `black.KEY` comes before `KEY`.

use super::error::VariantError;
use super::region::{Region, for_side};
use super::settings::{Origin, Setting, Settings, blame};
use crate::bitboard::U256;
use crate::piece::{PieceType, TypeSet};
use crate::rules::Rules;
use crate::square::Color;

pub(crate) fn side_key(color: Color, key: &str) -> String {
    format!("{}.{key}", ["white", "black"][color.index()])
}

/// The squares that the keys give `color`, if they are set, and where that was.
pub(super) fn squares<'a>(
    rules: &Rules,
    color: Color,
    key: &str,
    [both, white, black]: [&'a Setting<Option<Region>>; 3],
) -> Result<Option<(U256, &'a Origin)>, VariantError> {
    let own = [white, black][color.index()];
    let (setting, key, reflected_for) = if own.value.is_some() {
        (own, side_key(color, key), Color::White)
    } else {
        (both, key.into(), color)
    };
    let Some(region) = setting.value else { return Ok(None) };
    let squares = region.on(rules.size).map_err(|why| blame(&[&setting.origin], format!("{key} {why}")))?;
    Ok(Some((for_side(rules.size, reflected_for, squares), &setting.origin)))
}

/// Piece letters as a key gave them.
pub(super) struct Letters<'a> {
    pub key: String,
    pub text: &'a str,
    pub origin: &'a Origin,
}

impl<'a> Letters<'a> {
    pub fn new(key: &str, setting: &'a Setting<String>) -> Self {
        Letters { key: key.into(), text: &setting.value, origin: &setting.origin }
    }

    pub fn of_side(
        color: Color,
        key: &str,
        both: &'a Setting<String>,
        sides: [&'a Setting<Option<String>>; 2],
    ) -> Self {
        let Setting { value, origin } = sides[color.index()];
        value.as_ref().map_or(Letters::new(key, both), |text| Letters {
            key: side_key(color, key),
            text,
            origin,
        })
    }

    /// Their piece types in order. `unfit` says why the key cannot have the pawn or the king, if it cannot.
    pub fn piece_types(
        &self,
        rules: &Rules,
        settings: &Settings,
        unfit: Option<&str>,
    ) -> Result<Vec<PieceType>, VariantError> {
        let mut piece_types = Vec::new();
        let text = if self.text.trim().eq_ignore_ascii_case("none") { "" } else { self.text };
        for letter in text.to_uppercase().chars().filter(|c| !", ".contains(*c)) {
            let fail = |why| {
                let mut origins = vec![self.origin];
                origins.extend(settings.pieces.get(&letter).map(|piece| &piece.moves.origin));
                Err(blame(&origins, format!("{} has {letter:?}, which {why}", self.key)))
            };
            match (rules.type_of(letter), unfit) {
                (None, _) => return fail("is not a piece of this variant"),
                (Some(PieceType::PAWN | PieceType::KING), Some(why)) => return fail(why),
                (Some(piece_type), _) if piece_types.contains(&piece_type) => return fail("is there twice"),
                (Some(piece_type), _) => piece_types.push(piece_type),
            }
        }
        Ok(piece_types)
    }
}

impl Rules {
    /// Each type that has the letter of one of `types`, so a bishop with or without its shift.
    pub(super) fn lettered_like(&self, types: &[PieceType]) -> TypeSet {
        self.types_where(|piece| types.iter().any(|&named| self.letter(named) == piece.letter))
    }
}
