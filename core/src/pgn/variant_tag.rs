//! Whether a `Variant` tag agrees with the variant that a game is read as.

use crate::Variant;
use crate::variant::names;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Same,
    Other,
    Unknown,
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
    match Variant::builtin(tag) {
        Ok(named) if named.same_rules(variant) => Verdict::Same,
        Ok(_) => Verdict::Other,
        Err(_) if names::out_of_reach(tag).is_some() => Verdict::Other,
        Err(_) if names::is_known_elsewhere(tag) && is_built_in() => Verdict::Other,
        Err(_) => Verdict::Unknown,
    }
}
