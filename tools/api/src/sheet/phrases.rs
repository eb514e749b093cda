//! Squares, sides and pieces as a sentence has them.

use symchess_core::board::{Bitboard, PieceType, Rules, TypeSet, U256};
use symchess_core::{Color, Square, Variant};

use crate::variant::types_in_play;
use crate::words::{listed, piece_name, type_names};

const NUMBERS: [&str; 13] =
    ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
const ORDINALS: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];

pub fn number(count: usize) -> String {
    NUMBERS.get(count).map_or_else(|| count.to_string(), ToString::to_string)
}

/// `place` counts from 1.
pub fn ordinal(place: usize) -> String {
    let ending = match (place % 100, place % 10) {
        (11..=13, _) | (_, 0 | 4..) => "th",
        (_, last) => ["st", "nd", "rd"][last - 1],
    };
    ORDINALS.get(place.wrapping_sub(1)).map_or_else(|| format!("{place}{ending}"), ToString::to_string)
}

pub fn plural(noun: &str) -> String {
    match noun {
        _ if noun.starts_with("piece ") => noun.replacen("piece", "pieces", 1),
        "man" => "men".into(),
        "goose" => "geese".into(),
        "wolf" => "wolves".into(),
        _ if noun.ends_with(['s', 'x', 'z']) || noun.ends_with("ch") || noun.ends_with("sh") => {
            format!("{noun}es")
        }
        _ => format!("{noun}s"),
    }
}

/// Such as `one rook` or `two rooks`.
pub fn some(count: usize, noun: &str) -> String {
    format!("{} {}", number(count), if count == 1 { noun.into() } else { plural(noun) })
}

/// Such as `an amazon`.
pub fn a(noun: &str) -> String {
    let has_vowel = noun.starts_with(['a', 'e', 'i', 'o', 'A', 'E', 'I', 'O']);
    format!("{} {noun}", if has_vowel { "an" } else { "a" })
}

pub fn capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The sentences whose conditions hold.
pub fn those<const N: usize>(sentences: [(bool, String); N]) -> Vec<String> {
    sentences.into_iter().filter(|sentence| sentence.0).map(|sentence| sentence.1).collect()
}

pub struct Words<'a> {
    pub variant: &'a Variant,
    pub rules: &'a Rules,
    /// The types that a game can have. No sentence names another.
    pub in_play: TypeSet,
}

impl<'a> Words<'a> {
    pub fn new(variant: &'a Variant) -> Words<'a> {
        Words { variant, rules: variant.rules(), in_play: types_in_play(variant) }
    }

    pub fn name(&self, piece_type: PieceType) -> String {
        piece_name(self.variant, self.rules.letter(piece_type))
    }

    /// What the variant calls its K.
    pub fn king(&self) -> String {
        self.rules.type_of('K').map_or("king".into(), |king| self.name(king))
    }

    pub fn has_pawns(&self) -> bool {
        self.in_play.has(PieceType::PAWN)
    }

    /// Such as `a rook or knight`, or `any piece`.
    pub fn any_of(&self, types: TypeSet) -> String {
        let (types, is_several) = (types & self.in_play, self.in_play.types().count() > 1);
        if types == self.in_play && is_several {
            "any piece".into()
        } else {
            a(&listed(&type_names(self.variant, types), "or"))
        }
    }

    /// Such as `one king, two rooks and eight pawns`.
    pub fn counted(&self, letters: impl Iterator<Item = char>) -> String {
        let mut letters = Vec::from_iter(letters);
        letters.sort_by_key(|&letter| (letter == 'P', "KQRBN".find(letter).unwrap_or(5), letter));
        let groups = letters
            .chunk_by(|a, b| a == b)
            .map(|alike| some(alike.len(), &piece_name(self.variant, alike[0])));
        listed(&Vec::from_iter(groups), "and")
    }

    /// One sentence if both sides have the same `values`, and else one for each.
    pub fn for_sides<T: PartialEq>(
        &self,
        values: [T; 2],
        say: impl Fn(&str, &T) -> Option<String>,
    ) -> Vec<String> {
        if values[0] == values[1] {
            return Vec::from_iter(say("Each side", &values[0]));
        }
        ["White", "Black"].into_iter().zip(&values).filter_map(|(who, value)| say(who, value)).collect()
    }

    fn board(&self) -> impl Iterator<Item = Square> {
        self.variant.squares().filter(|&square| !self.variant.is_hole(square))
    }

    /// The ranks that make up `region`, from 1 for that of `color`, if it has no other squares.
    pub fn whole_ranks(&self, region: U256, color: Color) -> Option<Vec<usize>> {
        let rank = |square| usize::from(self.variant.relative_rank(color, square)) + 1;
        let mut ranks = Vec::from_iter(self.board().filter(|&square| region.has(square)).map(rank));
        ranks.sort_unstable();
        ranks.dedup();
        (!ranks.is_empty() && self.board().all(|square| region.has(square) == ranks.contains(&rank(square))))
            .then_some(ranks)
    }

    /// Such as `d4 or e4`, where `last` is `or`. A block is named by its corners.
    pub fn squares(&self, region: U256, last: &str) -> String {
        let (variant, all) = (self.variant, Vec::from_iter(region.squares()));
        let names = Vec::from_iter(all.iter().map(|&square| variant.square_name(square)));
        if let [first, _, _, _, .., end] = all[..] {
            let (files, ranks) = (
                variant.file_of(first)..=variant.file_of(end),
                variant.rank_of(first)..=variant.rank_of(end),
            );
            let is_inside =
                |square| files.contains(&variant.file_of(square)) && ranks.contains(&variant.rank_of(square));
            if variant.squares().all(|square| region.has(square) == is_inside(square)) {
                let which = if last == "or" { "a square" } else { "the squares" };
                return format!("{which} from {} to {}", names[0], names[names.len() - 1]);
            }
        }
        listed(&names, last)
    }

    /// Such as `its sixth or seventh rank`.
    pub fn ranks(&self, ranks: &[usize]) -> String {
        let last = usize::from(self.variant.ranks());
        let name = |&rank: &usize| if rank == last { "last".into() } else { ordinal(rank) };
        match ranks {
            _ if ranks.len() == last => "any rank".into(),
            [first, _, .., end] if end - first + 1 == ranks.len() => {
                format!("a rank from its {} to its {}", name(first), name(end))
            }
            _ => format!("its {} rank", listed(&Vec::from_iter(ranks.iter().map(name)), "or")),
        }
    }

    /// A region that each side has its own of, such as `its last rank`, or `a8 (for White) or h1 (for Black)`.
    pub fn regions(&self, regions: [U256; 2]) -> String {
        let [white, black] = Color::BOTH.map(|color| {
            let region = regions[color.index()];
            let ranks = self.whole_ranks(region, color);
            ranks.map_or_else(|| self.squares(region & !self.rules.holes, "or"), |ranks| self.ranks(&ranks))
        });
        match (white.is_empty(), black.is_empty()) {
            (true, true) => "no square".into(),
            _ if white == black => white,
            (_, true) => format!("{white} (for White alone)"),
            (true, _) => format!("{black} (for Black alone)"),
            _ => format!("{white} (for White), or {black} (for Black)"),
        }
    }
}
