//! The signs of a promoted side: `c6c7+` and `c7c8-` in coordinates, and `+P` for the piece itself.

use super::pattern::Pattern;
use super::view::View;
use crate::Move;
use crate::board::Geometry;

/// The move that `text` names if it is two squares and a sign that fits the piece. After SAN, `+` is a check.
pub fn read_signed<G: Geometry>(position: &View<G>, text: &str) -> Option<Move> {
    let (rules, (squares, sign)) =
        (position.variant().rules(), text.split_at_checked(text.len().checked_sub(1)?)?);
    let is_plain = squares.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    if !["+", "-", "="].contains(&sign) || !is_plain {
        return None;
    }
    let pattern =
        Pattern::parse(rules, None, squares).filter(|own| own.letter.is_none() && own.promotion.is_none())?;
    let sign_of = |mv: &Move| match mv.new_type() {
        None => "=",
        Some(new) if rules.piece(new).unpromoted.is_some() => "+",
        Some(_) if mv.promotion().is_none() => "-",
        Some(_) => "",
    };
    position
        .moves_from(pattern.origins(position))
        .into_iter()
        .find(|mv| mv.to() == pattern.to && sign_of(mv) == sign)
}

/// `text` with the promoted side's own letter in place of a leading `+P`.
pub fn with_own_letter<G: Geometry>(position: &View<G>, text: &str) -> Option<String> {
    let (rules, (letter, rest)) = (position.variant().rules(), text.strip_prefix('+')?.split_at_checked(1)?);
    let base = rules.type_of(letter.parse::<char>().ok()?.to_ascii_uppercase())?;
    Some(format!("{}{rest}", rules.letter(rules.piece(base).promoted?)))
}
