//! Translating what a section says about one piece besides its moves: regions, limits on drops, and points.

use super::betza::as_played;
use super::keys::{KING, Type, type_name, type_named};
use super::translate::Translation;
use crate::Color;
use crate::bitboard::{Bitboard, U256};
use crate::variant::pieces::STILL;
use crate::variant::region::{Region, for_side, own_ranks};
use crate::variant::value::Value;

/// Each type's points in a count of janggi, and in judging a chase of xiangqi.
pub const POINTS: [(&str, [u8; 2]); 9] = [
    ("rook", [13, 9]),
    ("janggiCannon", [7, 0]),
    ("horse", [5, 4]),
    ("janggiElephant", [3, 0]),
    ("wazir", [3, 0]),
    ("soldier", [2, 1]),
    ("cannon", [0, 4]),
    ("elephant", [0, 2]),
    ("fers", [0, 2]),
];
/// The moves that each type has along `diagonalLines`.
pub const DIAGONAL_MOVES: [(&str, &str); 4] =
    [("wazir", "F"), ("soldier", "fF"), ("rook", "B"), ("janggiCannon", "pB")];

impl Translation<'_> {
    fn has_river(&mut self, kind: Type) -> bool {
        Some(kind) == type_named("soldier") && self.number("soldierPromotionRank", 1, 10) > 1
    }

    /// The moves that a type has everywhere.
    pub fn moves_of(&mut self, kind: Type, moves: &str) -> String {
        match moves {
            "" => STILL.into(),
            _ if self.has_river(kind) => "fW".into(),
            _ => as_played(moves),
        }
    }

    /// White's squares, from each side's. A side that is not among the `users` has no say.
    pub fn reflected(&self, squares: [U256; 2], users: [bool; 2]) -> Option<U256> {
        let black = for_side(self.size, Color::Black, squares[1]);
        match users {
            [true, true] => (squares[0] == black).then_some(black),
            [false, true] => Some(black),
            _ => Some(squares[0]),
        }
    }

    /// The squares that a type keeps to, for each side.
    pub fn mobility(&mut self, kind: Type) -> [U256; 2] {
        let everywhere = own_ranks(self.size, Color::White, |_| true);
        [0, 1].map(|side| {
            let Some(entry) = self.draft.mobility.get(&(kind, side)) else { return everywhere };
            let region = Region::parse(&entry.value).unwrap_or_else(|expected| {
                self.refuse(entry, format!("it must be {expected}"));
                Region::default()
            });
            if region == Region::default() { everywhere } else { region.within(self.size) }
        })
    }

    /// The fields of the piece with this `letter`, which moves as `kind`.
    pub fn roles(&mut self, kind: Type, letter: char) -> Vec<String> {
        let (draft, size, name) = (self.draft, self.size, type_name(kind));
        let (mut fields, squares) = (Vec::new(), |set| Region::of(size, set).to_toml());
        let (regions, owners) = (self.mobility(kind), Color::BOTH.map(|color| self.is_owned(color, kind)));
        match self.reflected(regions, owners) {
            Some(region) if region.count() as usize == size.area() => {}
            Some(region) => fields.push(format!("squares = {}", squares(region))),
            None => {
                let entry = draft.mobility.get(&(kind, 1)).or(draft.mobility.get(&(kind, 0)));
                self.refuse(
                    entry.unwrap_or(&draft.pieces[&kind].entry),
                    "Black's region must be the reflection of White's",
                );
            }
        }
        if let Some((moves, within)) = self.local_moves(kind) {
            fields.push(format!("local_moves = \"{moves}\", local_squares = {}", squares(within)));
        }
        let side = self.promoted_sides.iter().find(|side| draft.pieces[&side.base].letter == letter);
        fields.extend(side.map(|side| format!("promoted = \"{}\"", side.letter)));
        fields.extend((name == "janggiCannon").then(|| "shuns_own_kind = true".into()));
        fields.extend(
            Some(self.points(&name)).filter(|&points| points > 0).map(|points| format!("points = {points}")),
        );
        if !self.flag("pieceDrops") {
            return fields;
        }
        match self.drops_per_file(kind) {
            // The pawn's squares are said together with its other ones.
            Some(0) if letter != 'P' => fields.push("drop_squares = \"none\"".into()),
            Some(0) | None => {}
            Some(most) => fields.push(format!("drops_per_file = {most}")),
        }
        if name == "shogiPawn" && self.flag("shogiPawnDropMateIllegal") && self.has_true_king() {
            fields.push("drop_may_mate = false".into());
        }
        if name == "rook" && self.flag("sittuyinRookDrop") && self.drops_per_file(kind) != Some(0) {
            let first_rank = own_ranks(size, Color::White, |rank| rank == 1);
            fields.push(format!("drop_squares = {}", squares(self.drop_region() & regions[0] & first_rank)));
        }
        fields
    }

    pub fn drops_per_file(&mut self, kind: Type) -> Option<u32> {
        self.shared_set("dropNoDoubled").0.contains(&kind).then(|| self.number("dropNoDoubledCount", 0, 10))
    }

    fn local_moves(&mut self, kind: Type) -> Option<(&'static str, U256)> {
        let (draft, size, piece) = (self.draft, self.size, &self.draft.pieces[&kind]);
        let lines =
            self.read("diagonalLines", "squares such as d1 e2", |text| Region::parse(text).ok()).within(size);
        // A section can give its king the moves of a wazir, but only a built-in parent makes it one.
        let is_wazir = kind == KING && piece.moves == "W" && piece.entry.key.starts_with("parent ");
        let name = if is_wazir { "wazir".into() } else { type_name(kind) };
        let diagonal =
            DIAGONAL_MOVES.iter().find(|known| known.0 == name && lines.any()).map(|known| (known.1, lines));
        if diagonal.is_some() && (self.has_river(kind) || lines != for_side(size, Color::Black, lines)) {
            let cause = "they must be alike for both sides, and cannot go with soldierPromotionRank";
            self.refuse(draft.get("diagonalLines"), cause);
        }
        let first = self.number("soldierPromotionRank", 1, 10) as u8;
        let crossed = own_ranks(size, Color::White, |rank| rank >= first);
        diagonal.or((self.has_river(kind) && crossed.any()).then_some(("sW", crossed)))
    }

    fn points(&mut self, name: &str) -> u8 {
        let is = |key, word: &str| self.draft.get(key).value.eq_ignore_ascii_case(word);
        let listed = POINTS.iter().find(|known| known.0 == name).map_or([0; 2], |known| known.1);
        match () {
            _ if is("materialCounting", "unweighted") => 1,
            _ if is("materialCounting", "janggi") => listed[0],
            _ if is("chasingRule", "axf") => listed[1],
            _ => 0,
        }
    }
}
