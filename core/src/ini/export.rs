//! Writing a variant as a section. The section is read back, so that no rule can be lost unnoticed.

use std::fmt::Write;

use super::describe::{Purpose, describe, unsayable};
use super::keys::{SETS, SHORTHANDS, VALUES, type_named};
use crate::board::PieceType;
use crate::variant::{Variant, VariantError, names};

/// Only its children have a king that moves along `diagonalLines`.
const PALACE_PARENT: &str = "janggi";

/// The rules that no section can say and that change no move, each with the switch that turns it off.
fn omissions(variant: &Variant) -> Vec<(&'static str, &'static str)> {
    let all = [
        (
            variant.rules().end.verdicts.impasse_points > 0,
            "end.impasse_points=0",
            "no side wins by impasse in this section, since the format has no key for that",
        ),
        (
            variant.is_shuffled(),
            "shuffle=false",
            "this section always starts from startFen, since the format has no key for a shuffle",
        ),
    ];
    all.into_iter().filter_map(|(is_used, switch, note)| is_used.then_some((switch, note))).collect()
}

fn is_default(key: &str, value: &str) -> bool {
    let key = SHORTHANDS.iter().find(|short| short.0 == key).map_or(key, |short| short.1[0]);
    let is_empty_set = value == "-" && SETS.iter().any(|set| set.0 == key && set.1.is_empty());
    is_empty_set || VALUES.contains(&(key, value))
}

fn section(variant: &Variant, name: &str) -> Result<String, VariantError> {
    let mut keys = describe(variant, Purpose::Export);
    let mut text = format!("[{name}]\n");
    if variant.rules().piece(PieceType::KING).has_local_moves() {
        text = format!("[{name}:{PALACE_PARENT}]\n");
        let inherited = describe(&Variant::builtin(PALACE_PARENT)?, Purpose::Parent);
        let is_left = |key: &String| type_named(key).is_some() && keys.iter().all(|own| own.0 != *key);
        let removed = Vec::from_iter(
            inherited.iter().filter(|key| is_left(&key.0)).map(|key| (key.0.clone(), "-".into())),
        );
        keys.retain(|key| !inherited.contains(key));
        keys.extend(removed);
    } else {
        keys.retain(|(key, value)| key == "startFen" || !is_default(key, value));
    }
    for (key, value) in keys {
        let _ = writeln!(text, "{key} = {value}");
    }
    Ok(text)
}

/// The same game in the keys that a section comes to.
fn as_imported(variant: &Variant) -> Variant {
    let respelt = || variant.with_switch("pawn.sideways=false")?.with_switch("pieces.P=mfsWcfF");
    if variant.pawn_rules().sideways {
        respelt().unwrap_or_else(|_| variant.clone())
    } else {
        variant.clone()
    }
}

impl Variant {
    /// What [`Variant::to_ini`] leaves out. None of it changes a move, and the section has each as a comment.
    pub fn left_out_of_ini(&self) -> Vec<&'static str> {
        omissions(self).into_iter().map(|(_, note)| note).collect()
    }

    /// A section for a `variants.ini` of Fairy-Stockfish. The error names the rules that no section can say.
    ///
    /// ```
    /// use symchess_core::Variant;
    ///
    /// let section = Variant::builtin("chess+must_capture=true+name=greedy")?.to_ini()?;
    /// assert!(section.starts_with("[greedy]") && section.contains("mustCapture = true"));
    /// assert!(Variant::builtin("russian")?.to_ini().unwrap_err().to_string().contains("bishop.shift"));
    /// # Ok::<(), symchess_core::VariantError>(())
    /// ```
    pub fn to_ini(&self) -> Result<String, VariantError> {
        let refuse =
            |what: String| VariantError::new(self.name(), format!("a variants.ini cannot say {what}"));
        let said = omissions(self).iter().try_fold(self.clone(), |own, left| own.with_switch(left.0))?;
        let keys = unsayable(&said);
        if !keys.is_empty() {
            return Err(refuse(keys.join(", ")));
        }
        let words = self.name().split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let mut name = Vec::from_iter(words).join("-").to_lowercase();
        // Fairy-Stockfish keeps its own game of a name.
        if name.is_empty() || names::builtin(&name).is_some() || names::out_of_reach(&name).is_some() {
            name = format!("symchess-{name}");
        }
        let mut text = section(&said, &name)?;
        text.extend(self.left_out_of_ini().iter().map(|note| format!("# Note: {note}.\n")));
        let read = super::load("the section", &text, &name).and_then(Variant::compile);
        let read = read
            .map_err(|error| refuse(format!("these rules so that Fairy-Stockfish plays them ({error})")))?;
        let rules = self.rules();
        let has_pawns =
            self.start().fen().split(' ').next().is_some_and(|pieces| pieces.contains(['P', 'p']));
        let is_about_pawns = |change: &String| {
            ["pawn.", "pieces.P", "promotion.", "white.p", "black.p"]
                .iter()
                .any(|key| change.starts_with(key))
        };
        let mut changes = as_imported(&said).differences(&read);
        changes.retain(|change| {
            has_pawns
                || rules.has_promoted_sides()
                || rules.promoting_pieces().any()
                || !is_about_pawns(change)
        });
        match changes.is_empty() {
            true => Ok(text),
            false => {
                Err(refuse(format!("all of these rules. In the nearest section, {}", changes.join("; "))))
            }
        }
    }
}
