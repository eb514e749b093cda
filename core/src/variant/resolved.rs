//! A variant with every key decided: as a file, and as a meaning to compare with another's.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::keys::{KingCount, PerpetualCheck, ShiftRule, Written};
use super::region::Region;
use super::settings::{Setting, Settings};
use super::value::{Landing, Value};
use crate::betza::{Gait, Movement, Ranges};
use crate::bitboard::{Bitboard, U256};
use crate::piece::{PieceType, TypeSet};
use crate::rules::{CaptureRules, PieceRules, Rules};
use crate::square::Color;

pub struct Resolved {
    /// The file's text after its format, name and description.
    body: String,
    meaning: Vec<Rule>,
}

struct Rule {
    key: String,
    /// The same for every spelling of one value.
    meaning: String,
    /// The value as a message gives it.
    shown: String,
    /// Whether it is a sparse key at its default.
    is_omitted: bool,
}

fn pieces(rules: &Rules) -> impl Iterator<Item = &PieceRules> {
    let (pawn, king) = (rules.piece(PieceType::PAWN), rules.piece(PieceType::KING));
    let is_other_king = rules.has_other_king || king.has_first_move();
    let others = [rules.has_other_pawns.then_some(pawn), is_other_king.then_some(king)].into_iter().flatten();
    others.chain(
        rules
            .non_pawns()
            .filter(|&piece_type| !rules.can_shift(piece_type))
            .map(|piece_type| rules.piece(piece_type)),
    )
}

/// The keys of a piece besides its moves, where they differ from the default, each with its value.
fn roles(rules: &Rules, piece_type: PieceType) -> Vec<(&'static str, String)> {
    let (piece, squares) = (rules.piece(piece_type), |set| Region::of(rules.size, set).to_toml());
    let promotes = rules.promoting_pieces().has(piece_type) && !piece.is_pawn && piece.promoted.is_none();
    let drops_elsewhere =
        rules.drops.is_some() && piece.drop_region[0] != rules.default_drop_region(Color::White, piece_type);
    let keys = [
        ("royal", (piece.is_royal != (piece.letter == 'K')).then(|| piece.is_royal.to_toml())),
        ("pawn", piece.is_pawn.then(|| true.to_toml())),
        ("promotion_limit", (piece.promotion_limit > 0).then(|| piece.promotion_limit.to_toml())),
        ("promotes_to", promotes.then(|| rules.letters(piece.promotes_to[0]).to_toml())),
        ("squares", piece.region.map(|region| squares(region[0]))),
        ("drop_squares", drops_elsewhere.then(|| squares(piece.drop_region[0]))),
        ("promoted", piece.promoted.map(|promoted| rules.letter(promoted).to_string().to_toml())),
        ("local_moves", piece.has_local_moves().then(|| piece.local_moves.spell().to_toml())),
        ("local_squares", piece.has_local_moves().then(|| squares(piece.local_squares[0]))),
        ("drops_per_file", (piece.drops_per_file > 0).then(|| piece.drops_per_file.to_toml())),
        ("drop_may_mate", piece.drop_may_not_mate.then(|| false.to_toml())),
        ("shuns_own_kind", piece.shuns_own_kind.then(|| true.to_toml())),
        ("points", (piece.points > 0).then(|| piece.points.to_toml())),
    ];
    keys.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

/// The table of pieces.
fn write_pieces(out: &mut String, rules: &Rules) {
    out.push_str("\n[pieces]\n");
    if rules.type_of('K').is_none() {
        out.push_str("K = \"none\"\n");
    }
    for piece_type in rules.types().filter(|&own| !rules.can_shift(own)) {
        let (piece, mut keys) = (rules.piece(piece_type), Vec::new());
        if pieces(rules).any(|own| own.letter == piece.letter) {
            keys.extend([("name", piece.name.to_toml()), ("moves", piece.betza.to_toml())]);
            keys.extend(piece.has_first_move().then(|| ("first_move", piece.first_betza.to_toml())));
        }
        keys.extend(roles(rules, piece_type));
        keys.extend(
            (piece.san_letter != piece.letter).then(|| ("san", piece.san_letter.to_string().to_toml())),
        );
        keys.extend((!piece.characters.is_empty()).then(|| ("characters", piece.characters.to_toml())));
        if !keys.is_empty() {
            let keys = Vec::from_iter(keys.iter().map(|(key, value)| format!("{key} = {value}")));
            let _ = writeln!(out, "{} = {{ {} }}", piece.letter, keys.join(", "));
        }
    }
}

/// For a pawn, that is its double steps, whether or not its key names them.
fn first_move_in_effect(rules: &Rules, piece: &PieceRules) -> Option<Movement> {
    if piece.letter != 'P' {
        let quiet = piece.first_move.quiet.clone();
        return (!quiet.is_empty()).then(|| Movement { quiet, ..Movement::default() });
    }
    let leaps: Ranges = rules.pawn.double_steps.iter().map(|&(x, y)| ((2 * x, 2 * y), 1)).collect();
    (!leaps.is_empty())
        .then(|| Movement { gaits: [(Gait::Lame, [leaps, Ranges::new()])].into(), ..Movement::default() })
}

/// FEN lists a hand in the order of the promotion letters, which is no rule.
fn with_sorted_hands(fen: &str) -> String {
    let Some((open, close)) = fen.find('[').zip(fen.find(']')) else { return fen.into() };
    let mut letters = Vec::from_iter(fen[open + 1..close].chars());
    letters.sort_unstable();
    format!("{}{}{}", &fen[..=open], String::from_iter(letters), &fen[close..])
}

/// The keys that say where the pieces begin, and how they castle from there.
const START_KEYS: [&str; 11] = [
    "start",
    "shuffle",
    "shuffle_squares",
    "castling.chess960",
    "castling.king_steps",
    "castling.kingside",
    "castling.queenside",
    "white.castling.kingside",
    "white.castling.queenside",
    "black.castling.kingside",
    "black.castling.queenside",
];

impl Resolved {
    pub fn new(settings: &Settings, rules: &Rules, start: &str) -> Resolved {
        let mut body = format!("start = \"{start}\"\n");
        // Each piece's own `drop_squares` stands for `drops.squares`.
        write_tables(&mut body, Settings { drop_squares: Setting::new(None), ..settings.clone() }.written());
        write_pieces(&mut body, rules);

        let said = |key, value: String| Rule { key, shown: value.clone(), meaning: value, is_omitted: false };
        let mut meaning =
            vec![Rule { meaning: with_sorted_hands(start), ..said("start".into(), start.into()) }];
        for (rule, meant) in settings.written().into_iter().zip(in_effect(settings, rules).written()) {
            meaning.push(Rule {
                key: rule.key.into(),
                meaning: meant.value,
                shown: rule.value,
                is_omitted: meant.is_omitted,
            });
        }
        meaning.extend(pieces(rules).map(|piece| Rule {
            shown: piece.betza.to_toml(),
            ..said(format!("pieces.{}", piece.letter), piece.movement.spell())
        }));
        meaning.extend(pieces(rules).filter_map(|piece| {
            let meaning = first_move_in_effect(rules, piece)?.spell();
            Some(Rule {
                shown: meaning.to_toml(),
                ..said(format!("pieces.{}.first_move", piece.letter), meaning)
            })
        }));

        meaning.extend(rules.type_of('K').is_none().then(|| said("pieces.K.royal".into(), "false".into())));
        for piece_type in rules.types().filter(|&own| !rules.can_shift(own)) {
            let key = |key| format!("pieces.{}.{key}", rules.letter(piece_type));
            meaning.extend(roles(rules, piece_type).into_iter().map(|(role, value)| said(key(role), value)));
        }
        Resolved { body, meaning }
    }

    pub fn to_toml(&self, name: &str, description: &str) -> String {
        let described = match description {
            "" => String::new(),
            text => format!("description = {}\n", toml::Value::from(text)),
        };
        format!("format = 2\nname = {}\n{described}{}", toml::Value::from(name), self.body)
    }

    pub fn means_the_same(&self, other: &Resolved) -> bool {
        let same = |(a, b): (&Rule, &Rule)| a.meaning == b.meaning && a.key == b.key;
        self.meaning.len() == other.meaning.len() && self.meaning.iter().zip(&other.meaning).all(same)
    }

    pub fn means_the_same_after_the_start(&self, other: &Resolved) -> bool {
        let counts = |rule: &(&str, &str)| !START_KEYS.contains(&rule.0);
        self.meanings().filter(counts).eq(other.meanings().filter(counts))
    }

    /// Each key and its meaning.
    pub fn meanings(&self) -> impl Iterator<Item = (&str, &str)> {
        self.meaning
            .iter()
            .filter(|rule| !rule.is_omitted)
            .map(|rule| (rule.key.as_str(), rule.meaning.as_str()))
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
    rules.retain(|rule| rule.exists && !rule.is_omitted);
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
    sparse_keys_in_effect(&mut meant, &defaults, rules);
    verdicts_in_effect(&mut meant, rules);
    let (promotion, goals) = (&rules.promotion, rules.end.goals);
    let promotions = Color::BOTH.map(|color| rules.pawn_promotions(color));
    let letters = |piece_types| Setting::new(rules.letters(piece_types));
    let unless = |is_general: bool, sides: [U256; 2]| {
        sides.map(|squares| Setting::new((!is_general).then(|| Region::of(rules.size, squares))))
    };
    meant.promotion_pieces = letters(promotions[0] | promotions[1]);
    [meant.white_promotion_pieces, meant.black_promotion_pieces] = promotions.map(|piece_types| {
        Setting::new((promotions[0] != promotions[1]).then(|| rules.letters(piece_types)))
    });
    [meant.white_promotion_squares, meant.black_promotion_squares] =
        unless(promotion.is_by_rank, promotion.squares);
    [meant.white_double_squares, meant.black_double_squares] =
        unless(rules.double_steps_by_rank(), rules.pawn.double_step_squares);
    [meant.white_goal_squares, meant.black_goal_squares] =
        unless(!rules.end.has_goal(), goals.map(|goal| goal.squares));
    [meant.white_goal_pieces, meant.black_goal_pieces] = goals.map(|goal| {
        Setting::new(
            (![TypeSet::EMPTY, TypeSet::of(PieceType::KING)].contains(&goal.piece_types))
                .then(|| rules.letters(goal.piece_types)),
        )
    });
    (meant.promotion_squares, meant.double_squares) = (defaults.promotion_squares, defaults.double_squares);
    (meant.goal_squares, meant.goal_pieces) = (defaults.goal_squares, defaults.goal_pieces);
    meant.double_step_ranks.value.clone_from(&rules.pawn.double_step_ranks);
    (meant.goal_reply.value, meant.chess960.value) = (rules.end.goal_reply, rules.chess960);
    (meant.first_move_lost_to, meant.partners) =
        (letters(rules.unmoved.king_loses_to), letters(rules.partners));
    (meant.drop_captured.value, meant.drop_demote.value) =
        rules.drops.map_or((true, true), |drops| (drops.captured, drops.demote));
    meant.pawn_resets_clock.value |= rules.pawns_retreat(settings);
    if !rules.end.perpetual_check_loses {
        meant.perpetual_check.value = PerpetualCheck::Draws;
    }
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
    } else if let Some(steps) = equal_steps(settings, rules) {
        meant.king_steps.value = steps;
        (meant.kingside.value, meant.queenside.value) = (Landing::BySteps, Landing::BySteps);
    } else if ![settings.kingside.value, settings.queenside.value].contains(&Landing::BySteps) {
        meant.king_steps = defaults.king_steps;
    }
    meant
}

fn sparse_keys_in_effect(meant: &mut Settings, defaults: &Settings, rules: &Rules) {
    let (CaptureRules { explodes, spared, immune, petrifying, mutually_immune }, end) =
        (rules.captures, &rules.end);
    if rules.royal.has_king == [true; 2] || !rules.type_of('K').is_some_and(|king| rules.piece(king).is_royal)
    {
        meant.king_count.value = KingCount::One;
    }
    (meant.royal_last.value, meant.duple_check.value) = (rules.royal.last, rules.royal.duple_check);
    meant.en_passant_ranks.value =
        meant.en_passant_ranks.value.take().filter(|_| rules.pawn.safe_passes != [U256::EMPTY; 2]);
    meant
        .en_passant_ranks
        .value
        .iter_mut()
        .for_each(|ranks| ranks.retain(|rank| rules.pawn.double_step_ranks.contains(rank)));
    (meant.castling_by_drop.value, meant.goal_survives.value) = (rules.castling_by_drop, end.goal_survives);
    meant.stalemate_by_count.value = end.stalemate_by_count;
    meant.extinct_pieces.value = match end.extinction.of_all {
        true => "*".into(),
        false => rules.letters(end.extinction.types[0] | end.extinction.types[1]),
    };
    if !end.extinction.exists() {
        (meant.extinct_count.value, meant.extinct_side.value) = (0, defaults.extinct_side.value);
        meant.extinct_first.value = defaults.extinct_first.value;
    }
    meant.blast_spares.value =
        if explodes { rules.letters(spared.without(immune)) } else { defaults.blast_spares.value.clone() };
    [meant.blast_immune.value, meant.petrifies.value, meant.mutually_immune.value] =
        [immune, petrifying, mutually_immune].map(|types| rules.letters(types));
    // Each piece's own `drop_squares` says what this comes to.
    meant.drop_squares.value = None;
    (meant.must_drop.value, meant.opposite_bishops.value) =
        rules.drops.map_or((false, false), |drops| (drops.compulsory, drops.opposite_bishops));
    meant.walls_banned.value = Region::of(rules.size, rules.walls.banned);
    meant.shuffle_squares.value =
        rules.shuffle_squares.any().then(|| Region::of(rules.size, rules.shuffle_squares));
    meant.leaps_through_check.value = !rules.unmoved.king_avoids_check;
}

fn verdicts_in_effect(meant: &mut Settings, rules: &Rules) {
    let (verdicts, promotion) = (rules.end.verdicts, &rules.promotion);
    (meant.connect_diagonally.value, meant.opposite_castling.value) =
        (verdicts.connect_diagonally, rules.castling_is_opposite);
    meant.any_distance.value = rules.castles_any_distance;
    meant.en_passant_promotes.value = !rules.pawn.en_passant_never_promotes;
    meant.double_step_resets_clock.value = rules.pawn.double_step_resets_clock;
    meant.no_dead_pieces.value = rules.piece_types.iter().any(|piece| piece.dead_squares != [U256::EMPTY; 2]);
    (meant.promotion_on_capture.value, meant.promotion_reversible.value) =
        (promotion.on_capture, promotion.reversible);
    (meant.drop_promoted.value, meant.drop_may_check.value) =
        rules.drops.map_or((false, true), |drops| (drops.promoted, drops.may_check));
    (meant.royal_together.value, meant.repetition_loser.value) =
        (rules.royal.together, verdicts.repetition_loser);
    if !verdicts.perpetual_chase_loses {
        meant.perpetual_chase.value = PerpetualCheck::Draws;
    }
    (meant.white_lead.value, meant.goal_count.value) = (verdicts.white_lead, verdicts.goal_count);
    (meant.goal_must_be_safe.value, meant.goal_may_be_blocked.value) =
        (verdicts.goal_must_be_safe, verdicts.goal_may_be_blocked);
    [meant.mate_needs.value, meant.mate_never_by.value] =
        [verdicts.mate_needs, verdicts.mate_never_by].map(|types| rules.letters(types));
}

/// The king's steps, if the files that are named for both wings lie that far from it.
fn equal_steps(settings: &Settings, rules: &Rules) -> Option<u8> {
    let names_files =
        [&settings.kingside, &settings.queenside].iter().all(|wing| matches!(wing.value, Landing::File(_)));
    let mut steps = rules.castles.iter().flatten().map(|castle| {
        let is_toward_rook = (castle.king_to > castle.king_from) == (castle.rook_from > castle.king_from);
        Some(castle.king_from.0.abs_diff(castle.king_to.0)).filter(|_| is_toward_rook)
    });
    let first = steps.next()??;
    (names_files && first > 1 && steps.all(|own| own == Some(first))).then_some(first)
}
