//! A variant with every key decided: as a file, and as a meaning to compare with another's.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::castling::Landing;
use super::keys::{ShiftRule, Written};
use super::region::Region;
use super::rules::{KindRules, Rules};
use super::settings::{Setting, Settings};
use super::value::Value;
use crate::betza::{Gait, Movement, Ranges};
use crate::board::Kind;

pub struct Resolved {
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
    let (pawn, king) = (&rules.kinds[Kind::PAWN.index()], &rules.kinds[Kind::KING.index()]);
    let is_other_king = rules.has_other_king || king.has_first_move();
    let others = [rules.has_other_pawns.then_some(pawn), is_other_king.then_some(king)].into_iter().flatten();
    others
        .chain(rules.officers().filter(|&kind| !rules.can_shift(kind)).map(|kind| &rules.kinds[kind.index()]))
}

/// For a pawn, that is its double steps, whether or not its key names them.
fn first_move_in_effect(rules: &Rules, piece: &KindRules) -> Option<Movement> {
    if piece.letter != 'P' {
        let quiet = piece.first_move.quiet.clone();
        return (!quiet.is_empty()).then(|| Movement { quiet, ..Movement::default() });
    }
    let leaps: Ranges = rules.pawn.double_steps.iter().map(|&(x, y)| ((2 * x, 2 * y), 1)).collect();
    (!leaps.is_empty())
        .then(|| Movement { gaits: [(Gait::Lame, [leaps, Ranges::new()])].into(), ..Movement::default() })
}

impl Resolved {
    pub fn new(settings: &Settings, rules: &Rules, start: &str) -> Resolved {
        let mut body = format!("start = \"{start}\"\n");
        write_tables(&mut body, settings.written());
        body.push_str("\n[pieces]\n");
        for piece @ KindRules { letter, name, betza, .. } in pieces(rules) {
            let first = piece.has_first_move().then(|| format!(", first_move = \"{}\"", piece.first_betza));
            let (name, first) = (name.to_toml(), first.unwrap_or_default());
            let _ = writeln!(body, "{letter} = {{ name = {name}, moves = \"{betza}\"{first} }}");
        }

        let mut meaning = vec![Rule { key: "start".into(), meaning: start.into(), shown: start.into() }];
        for (rule, meant) in settings.written().into_iter().zip(in_effect(settings, rules).written()) {
            meaning.push(Rule { key: rule.key.into(), meaning: meant.value, shown: rule.value });
        }
        meaning.extend(pieces(rules).map(|piece| Rule {
            key: format!("pieces.{}", piece.letter),
            meaning: piece.movement.spell(),
            shown: piece.betza.to_toml(),
        }));
        meaning.extend(pieces(rules).filter_map(|piece| {
            let meaning = first_move_in_effect(rules, piece)?.spell();
            Some(Rule {
                key: format!("pieces.{}.first_move", piece.letter),
                shown: meaning.to_toml(),
                meaning,
            })
        }));
        Resolved { body, meaning }
    }

    pub fn to_toml(&self, name: &str) -> String {
        format!("format = 2\nname = {}\n{}", toml::Value::from(name), self.body)
    }

    pub fn means_the_same(&self, other: &Resolved) -> bool {
        let same = |(a, b): (&Rule, &Rule)| a.meaning == b.meaning && a.key == b.key;
        self.meaning.len() == other.meaning.len() && self.meaning.iter().zip(&other.meaning).all(same)
    }

    /// Each key and its meaning.
    pub fn meanings(&self) -> impl Iterator<Item = (&str, &str)> {
        self.meaning.iter().map(|rule| (rule.key.as_str(), rule.meaning.as_str()))
    }

    pub fn differences(&self, now: &Resolved) -> Vec<String> {
        let mut seen = BTreeSet::new();
        let keys = self.meaning.iter().chain(&now.meaning).map(|rule| &rule.key);
        let difference = |key: &String| {
            let rules = [self, now].map(|side| side.meaning.iter().find(|rule| rule.key == *key));
            let [was, is] = rules.map(|rule| rule.map_or("none", |rule| &rule.shown));
            let [meant, means] = rules.map(|rule| rule.map(|rule| &rule.meaning));
            // A key for both sides has its meaning in each side's own, which a file need not set.
            let (was, is) = match (was == is, meant, means) {
                (true, Some(meant), Some(means)) => (meant.as_str(), means.as_str()),
                _ => (was, is),
            };
            (meant != means).then(|| format!("{key} was {was}, and is now {is}"))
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
    let (promotion, goals) = (&rules.promotion, rules.end.goals);
    let letters = |kinds| Setting::new(rules.letters(kinds));
    let unless = |is_general: bool, sides: [u128; 2]| {
        sides.map(|squares| Setting::new((!is_general).then(|| Region::of(rules.size, squares))))
    };
    meant.promotion_pieces = letters(promotion.by_side[0] | promotion.by_side[1]);
    [meant.white_promotion_pieces, meant.black_promotion_pieces] = promotion.by_side.map(|kinds| {
        Setting::new((promotion.by_side[0] != promotion.by_side[1]).then(|| rules.letters(kinds)))
    });
    [meant.white_promotion_squares, meant.black_promotion_squares] =
        unless(promotion.is_by_rank, promotion.squares);
    [meant.white_double_squares, meant.black_double_squares] =
        unless(rules.double_steps_by_rank(), rules.pawn.double_step_squares);
    [meant.white_goal_squares, meant.black_goal_squares] =
        unless(!rules.end.has_goal(), goals.map(|goal| goal.squares));
    [meant.white_goal_pieces, meant.black_goal_pieces] = goals.map(|goal| {
        Setting::new((goal.kinds & !(1 << Kind::KING.0) != 0).then(|| rules.letters(goal.kinds)))
    });
    (meant.promotion_squares, meant.double_squares) = (defaults.promotion_squares, defaults.double_squares);
    (meant.goal_squares, meant.goal_pieces) = (defaults.goal_squares, defaults.goal_pieces);
    meant.double_step_ranks.value.clone_from(&rules.pawn.double_step_ranks);
    (meant.goal_reply.value, meant.chess960.value) = (rules.end.goal_reply, rules.chess960);
    (meant.first_move_lost_to, meant.partners) =
        (letters(rules.unmoved.king_loses_to), letters(rules.partners));
    if rules.shift.is_none() {
        (meant.shift.value, meant.shift_captures) = (ShiftRule::None, defaults.shift_captures);
    }
    if rules.pawn.veteran_rank == 0 {
        meant.veteran_captures = defaults.veteran_captures;
    }
    if rules.pawn.double_step_ranks.is_empty() {
        meant.en_passant = defaults.en_passant;
    }
    if rules.castles.iter().all(Option::is_none) {
        (meant.banned_plies, meant.partners, meant.king_steps) =
            (defaults.banned_plies, defaults.partners, defaults.king_steps);
        (meant.kingside.value, meant.queenside.value) = (Landing::BySteps, Landing::BySteps);
    } else if ![settings.kingside.value, settings.queenside.value].contains(&Landing::BySteps) {
        meant.king_steps = defaults.king_steps;
    }
    meant
}
