//! A variant's rules in plain sentences and diagrams.
//!
//! The rule records are taken apart without `..`, so a new rule does not compile until it has a sentence.

mod endings;
mod phrases;
mod pieces;
mod promotion;
mod scenes;
mod special;
mod turns;
mod verdicts;
mod ways;

use phrases::Words;
pub use scenes::Scene;
use serde::{Deserialize, Serialize};
use symchess_core::board::{Bitboard, Rules, U256};
use symchess_core::{Color, Variant};
use xxhash_rust::xxh3::xxh3_64;

use crate::environment::Environment;
use crate::error::Result;
use crate::position::{self, Piece};
use crate::variant::{Choice, Description, description};

/// A built-in variant with more new sentences than this is not explained by its parent.
const MAX_CHANGES: usize = 20;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Sheet {
    pub variant: Description,
    /// A hash of its name and its rules.
    pub mark: String,
    pub start: Vec<Piece>,
    pub walls: Vec<String>,
    pub fen: String,
    pub chapters: Vec<Chapter>,
    pub scenes: Vec<Scene>,
    /// The nearest built-in variant that it descends from, and what differs.
    pub parent: Option<(String, Changes)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    Winning,
    Setup,
    Piece,
    Special,
    Draws,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Chapter {
    pub topic: Topic,
    /// Empty for the only chapter of a topic. Scenes name their chapter by it.
    pub title: String,
    /// The piece that it is about.
    pub letter: Option<char>,
    pub sentences: Vec<String>,
}

/// The sentences that hold for only one of two variants.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Changes {
    pub added: Vec<String>,
    pub dropped: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Versions {
    pub earlier: Choice,
    pub later: Choice,
}

/// Every rule of a variant. Each sentence can be read alone, since a comparison takes it out of its place.
pub fn chapters(variant: &Variant) -> Vec<Chapter> {
    let Rules {
        size: _,
        holes,
        // `pieces::chapters` reads each.
        piece_types: _,
        // These three say how the pieces are stored, and the pieces' own records say how they move.
        has_king: _,
        has_other_pawns: _,
        has_other_king: _,
        royal,
        kings_may_face,
        shift,
        // Its `swap`, `king_loses_to` and `king_avoids_check` are rules, and the rest follows from the start position.
        unmoved,
        pawn,
        promotion,
        drops,
        captures,
        walls,
        castles,
        partners,
        chess960,
        castling_by_drop,
        castling_is_opposite,
        castles_any_distance,
        castling_banned_plies,
        shuffle,
        shuffle_squares,
        self_capture,
        must_capture,
        passing,
        turns,
        checks_allowed,
        stalemate,
        end,
        clock_limit,
        repetitions,
        start_counts: _,
    } = variant.rules();
    let words = &Words::new(variant);
    let chapter =
        |topic, title: &str, sentences| Chapter { topic, title: title.into(), letter: None, sentences };
    let (winning, draws) = endings::sentences(words, end, *stalemate, *clock_limit, *repetitions);
    let castling = special::Castling {
        castles,
        partners: *partners,
        chess960: *chess960,
        by_drop: *castling_by_drop,
        is_opposite: *castling_is_opposite,
        any_distance: *castles_any_distance,
        banned_plies: *castling_banned_plies,
    };
    let special = [
        ("Turns", turns::long_turns(*turns)),
        ("Passing", turns::passes(words, *passing)),
        ("Check", special::check(words, royal, *kings_may_face, *checks_allowed)),
        (scenes::CAPTURES, special::captures(words, captures, *must_capture, *self_capture)),
        (scenes::CASTLING, special::castling(words, castling)),
        (scenes::EN_PASSANT, special::en_passant(words, pawn)),
        (scenes::PROMOTION, promotion::sentences(words, promotion)),
        (scenes::SHIFT, special::shift(words, shift)),
        (scenes::SWAP, special::swap(words, unmoved.swap)),
        (scenes::FIRST_LEAP, special::first_leaps(words, unmoved.king_loses_to, unmoved.king_avoids_check)),
        (scenes::HANDS, special::drops(words, drops)),
        (scenes::walls_title(variant), special::walls(words, walls)),
    ];
    let mut all = vec![
        chapter(Topic::Winning, "", winning),
        chapter(Topic::Setup, "", setup(words, *holes, shuffle.then_some(*shuffle_squares))),
    ];
    all.extend(pieces::chapters(words));
    all.extend(special.map(|(title, sentences)| chapter(Topic::Special, title, sentences)));
    all.push(chapter(Topic::Draws, "", draws));
    all.retain(|chapter| !chapter.sentences.is_empty());
    all
}

fn setup(words: &Words, holes: U256, shuffled: Option<U256>) -> Vec<String> {
    let (variant, start) = (words.variant, words.variant.start());
    let mut all = vec![format!("The board has {} files and {} ranks.", variant.files(), variant.ranks())];
    if holes.any() {
        all.push(format!(
            "The board lacks {}. A slide stops at such a gap, and a leap passes over it.",
            words.squares(holes, "and")
        ));
    }
    let armies = Color::BOTH.map(|color| words.counted(start.men(color).map(|(_, piece)| piece.letter)));
    all.extend(
        words.for_sides(armies, |who, army| (!army.is_empty()).then(|| format!("{who} starts with {army}."))),
    );
    let hands = Color::BOTH.map(|color| words.counted(start.hand(color).map(|piece| piece.letter)));
    all.extend(words.for_sides(hands, |who, hand| {
        (!hand.is_empty()).then(|| format!("{who} starts with {hand} in hand."))
    }));
    all.extend(shuffled.map(|squares| match squares.any() {
        true => format!(
            "Before each game White's pieces on {} are shuffled, and Black's are placed as their reflection.",
            words.squares(squares, "and")
        ),
        false => "Before each game the back rank is shuffled, alike for both sides. The shuffle keeps the castling \
                  rights, and the number of bishops on each colour."
            .into(),
    }));
    all.push(format!("{} moves first, and then the sides take turns.", start.turn()));
    let but = if (words.rules.shooters() & words.in_play).any() {
        ", unless it captures without moving"
    } else {
        ""
    };
    all.push(format!(
        "A piece cannot pass over another, unless it leaps or hops. It captures by landing on an enemy piece{but}."
    ));
    all
}

impl Changes {
    pub fn between(earlier: &Variant, later: &Variant) -> Changes {
        let [was, is] = [earlier, later].map(|variant| {
            Vec::from_iter(chapters(variant).into_iter().flat_map(|chapter| chapter.sentences))
        });
        let only_in = |ours: &[String], theirs: &[String]| {
            ours.iter().filter(|own| !theirs.contains(own)).cloned().collect()
        };
        let mut changes = Changes { added: only_in(&is, &was), dropped: only_in(&was, &is) };
        let [old, new] = [earlier, later].map(|variant| variant.start().fen());
        let is_told =
            changes.added.iter().any(|own| own.starts_with("The board") || own.contains(" starts with "));
        if old.split([' ', '[']).next() != new.split([' ', '[']).next() && !is_told {
            changes.added.insert(0, "The pieces start on other squares.".into());
        }
        changes
    }
}

impl Sheet {
    pub fn of(variant: &Variant) -> Sheet {
        let relatives = variant.ancestors().iter().filter_map(|name| Variant::builtin(name).ok());
        let parent = relatives.into_iter().find(|parent| !parent.same_rules(variant));
        let parent = parent.map(|parent| (parent.name().into(), Changes::between(&parent, variant)));
        // A built-in file may have a parent only to save lines, as shogi has minishogi.
        let is_built_in = Variant::builtin_names().any(|name| name == variant.name());
        let parent = parent.filter(|(_, changes)| !is_built_in || changes.added.len() <= MAX_CHANGES);
        let (start, chapters) = (variant.start(), chapters(variant));
        Sheet {
            variant: description(variant),
            mark: format!(
                "{:016x}",
                xxh3_64(format!("{} {}", variant.name(), variant.identity()).as_bytes())
            ),
            start: position::pieces(&start),
            walls: start.walls().map(|square| variant.square_name(square)).collect(),
            fen: start.fen(),
            scenes: scenes::find(variant, &chapters),
            chapters,
            parent,
        }
    }
}

pub fn sheet(environment: &dyn Environment, choice: Choice) -> Result<Sheet> {
    Ok(Sheet::of(&choice.load(environment)?))
}

pub fn compare(environment: &dyn Environment, versions: Versions) -> Result<Changes> {
    Ok(Changes::between(&versions.earlier.load(environment)?, &versions.later.load(environment)?))
}
