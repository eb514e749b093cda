//! Keys that may differ between the sides: `white.KEY` or `black.KEY` comes before `KEY`.

use super::VariantError;
use super::region::{Region, for_side};
use super::rules::Rules;
use super::settings::{Origin, Setting, Settings, blame};
use crate::Color;
use crate::board::Kind;

pub(super) fn side_key(color: Color, key: &str) -> String {
    format!("{}.{key}", ["white", "black"][color.index()])
}

/// The squares that the keys give `color`, if they are set, and where that was.
pub(super) fn squares<'a>(
    rules: &Rules,
    color: Color,
    key: &str,
    [both, white, black]: [&'a Setting<Option<Region>>; 3],
) -> Result<Option<(u128, &'a Origin)>, VariantError> {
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

    /// Their kinds in order. `unfit` says why the key cannot have the pawn or the king, if it cannot.
    pub fn kinds(
        &self,
        rules: &Rules,
        settings: &Settings,
        unfit: Option<&str>,
    ) -> Result<Vec<Kind>, VariantError> {
        let mut kinds = Vec::new();
        let text = if self.text.trim().eq_ignore_ascii_case("none") { "" } else { self.text };
        for letter in text.to_uppercase().chars().filter(|c| !", ".contains(*c)) {
            let fail = |why| {
                let mut origins = vec![self.origin];
                origins.extend(settings.pieces.get(&letter).map(|piece| &piece.moves.origin));
                Err(blame(&origins, format!("{} has {letter:?}, which {why}", self.key)))
            };
            match (rules.kind_of(letter), unfit) {
                (None, _) => return fail("is not a piece of this variant"),
                (Some(Kind::PAWN | Kind::KING), Some(why)) => return fail(why),
                (Some(kind), _) if kinds.contains(&kind) => return fail("is there twice"),
                (Some(kind), _) => kinds.push(kind),
            }
        }
        Ok(kinds)
    }
}

impl Rules {
    /// A bit for each kind that has the letter of one of `kinds`, so a bishop's with or without its shift.
    pub(super) fn kind_bits(&self, kinds: &[Kind]) -> u16 {
        let is_named =
            |index: &usize| kinds.iter().any(|&kind| self.letter(kind) == self.kinds[*index].letter);
        (0..self.kinds.len()).filter(is_named).map(|index| 1 << index).sum()
    }

    /// The letters of the kinds that have their bit in `kinds`, each once and in alphabetical order.
    pub(crate) fn letters(&self, kinds: u16) -> String {
        let has = |letter: &char| {
            (0..).zip(&self.kinds).any(|(at, kind)| kinds >> at & 1 == 1 && kind.letter == *letter)
        };
        ('A'..='Z').filter(has).collect()
    }
}
