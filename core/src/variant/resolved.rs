//! A variant with every key decided: as a file, and as a meaning to compare with another's.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::keys::{ShiftRule, Written};
use super::rules::{KindRules, Rules};
use super::settings::Settings;
use super::value::Value;
use crate::betza::Format;

pub struct Resolved {
    format: Format,
    /// The file's text after its format and name.
    body: String,
    meaning: Vec<Rule>,
}

struct Rule {
    key: String,
    /// The same for every spelling of one value.
    meaning: String,
    /// The value as a message gives it.
    shown: String,
}

fn pieces(rules: &Rules) -> impl Iterator<Item = &KindRules> {
    rules.officers().filter(|&kind| !rules.can_shift(kind)).map(|kind| &rules.kinds[kind.index()])
}

impl Resolved {
    pub fn new(settings: &Settings, rules: &Rules, start: &str) -> Resolved {
        let mut body = format!("start = \"{start}\"\n");
        write_tables(&mut body, settings.written());
        body.push_str("\n[pieces]\n");
        for KindRules { letter, name, written, .. } in pieces(rules) {
            let _ = writeln!(body, "{letter} = {{ name = {}, moves = \"{written}\" }}", name.to_toml());
        }

        let mut meaning = vec![Rule { key: "start".into(), meaning: start.into(), shown: start.into() }];
        for (rule, meant) in settings.written().into_iter().zip(in_effect(settings, rules).written()) {
            meaning.push(Rule { key: rule.key.into(), meaning: meant.value, shown: rule.value });
        }
        meaning.extend(pieces(rules).map(|piece| Rule {
            key: format!("pieces.{}", piece.letter),
            meaning: piece.movement.spell(Format::Two),
            shown: piece.written.to_toml(),
        }));
        Resolved { format: rules.format, body, meaning }
    }

    pub fn to_toml(&self, name: &str) -> String {
        format!("format = {}\nname = {}\n{}", self.format as u8, toml::Value::from(name), self.body)
    }

    pub fn means_the_same(&self, other: &Resolved) -> bool {
        let same = |(a, b): (&Rule, &Rule)| a.meaning == b.meaning && a.key == b.key;
        self.meaning.len() == other.meaning.len() && self.meaning.iter().zip(&other.meaning).all(same)
    }

    pub fn differences(&self, now: &Resolved) -> Vec<String> {
        let mut seen = BTreeSet::new();
        let keys = self.meaning.iter().chain(&now.meaning).map(|rule| &rule.key);
        let difference = |key: &String| {
            let rules = [self, now].map(|side| side.meaning.iter().find(|rule| rule.key == *key));
            let [was, is] = rules.map(|rule| rule.map_or("none", |rule| &rule.shown));
            let [meant, means] = rules.map(|rule| rule.map(|rule| &rule.meaning));
            // One text has two meanings in two formats.
            let why = if was == is { ", in another format" } else { "" };
            (meant != means).then(|| format!("{key} was {was}, and is now {is}{why}"))
        };
        keys.filter(|&key| seen.insert(key)).filter_map(difference).collect()
    }
}

fn write_tables(out: &mut String, mut rules: Vec<Written>) {
    let table = |rule: &Written| rule.key.split_once('.').map(|(table, _)| table);
    rules.retain(|rule| rule.shown);
    let tables: Vec<_> = rules.iter().map(table).collect();
    rules.sort_by_key(|rule| table(rule).map(|own| tables.iter().position(|&known| known == Some(own))));
    let mut open = None;
    for rule in &rules {
        if let Some(name) = table(rule).filter(|&name| open != Some(name)) {
            let _ = writeln!(out, "\n[{name}]");
            open = Some(name);
        }
        let _ =
            writeln!(out, "{} = {}", rule.key.split_once('.').map_or(rule.key, |(_, key)| key), rule.value);
    }
}

/// `settings` in one spelling, with each key that has nothing to act on at its default.
fn in_effect(settings: &Settings, rules: &Rules) -> Settings {
    let (mut meant, defaults) = (settings.clone(), Settings::defaults(settings.format));
    let letters: BTreeSet<char> = rules.promotion.pieces.iter().map(|&kind| rules.letter(kind)).collect();
    meant.promotion_pieces.value = letters.into_iter().collect();
    if rules.shift.is_none() {
        (meant.shift.value, meant.shift_captures) = (ShiftRule::None, defaults.shift_captures);
    }
    if rules.pawn.veteran_rank == 0 {
        meant.veteran_captures = defaults.veteran_captures;
    }
    if rules.pawn.double_step_ranks.is_empty() {
        meant.en_passant = defaults.en_passant;
    }
    if settings.king_steps.value == 0 {
        meant.banned_plies = defaults.banned_plies;
    }
    meant
}
