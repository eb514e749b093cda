//! Whether a `Variant` tag agrees with the variant that a game is read as.

use crate::variant::names;
use crate::{Variant, VariantError};

/// The built-in variants that have one with a shuffled start.
const SHUFFLED: [(&str, &str); 2] = [("chess", "fischerandom"), ("capablanca", "caparandom")];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Same,
    Other,
    Unknown,
}

/// The variant that a tag names. Servers add 960 to the name of a game whose start they shuffle.
pub fn named(tag: &str) -> Result<Variant, VariantError> {
    Variant::builtin(tag).or_else(|error| {
        let base = tag.strip_suffix("960").and_then(names::builtin).ok_or(error)?.0;
        match SHUFFLED.iter().find(|pair| pair.0 == base) {
            Some(pair) => Variant::builtin(pair.1),
            None => Variant::builtin(&format!("{base}+castling.chess960=true")),
        }
    })
}

/// The shuffled relative of `variant`, if only that can read `fen`.
pub fn shuffled_for(variant: &Variant, fen: &str) -> Option<Variant> {
    let (_, name) =
        SHUFFLED.iter().find(|pair| pair.0 == variant.name() && variant.position(fen).is_err())?;
    Variant::builtin(name).ok().filter(|shuffled| shuffled.position(fen).is_ok())
}

pub fn judge(variant: &Variant, tag: &str) -> Verdict {
    let is_own_name = !tag.contains('+') && names::plain(tag) == names::plain(variant.name());
    if ["", "?", "-"].contains(&tag) || tag.eq_ignore_ascii_case(variant.name()) || is_own_name {
        return Verdict::Same;
    }
    let is_built_in = || {
        let mut ancestors = variant.ancestors().iter().filter_map(|name| Variant::builtin(name).ok());
        ancestors.any(|ancestor| ancestor.same_rules(variant))
    };
    match named(tag) {
        Ok(named) if named.same_rules(variant) => Verdict::Same,
        Ok(_) => Verdict::Other,
        Err(_) if names::out_of_reach(tag).is_some() => Verdict::Other,
        Err(_) if names::is_known_elsewhere(tag) && is_built_in() => Verdict::Other,
        Err(_) => Verdict::Unknown,
    }
}
