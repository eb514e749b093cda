//! From Fairy-Stockfish's keys to ours. The result is a variant file whose parent is chess.

use super::betza::{as_played, foreign_move, split_initial};
use super::draft::{Draft, of_side};
use super::keys::{ANY, FIRST_CUSTOM, KING, PAWN, TYPES, Type, type_named};

use super::{Entry, Fault};
use crate::Color;
use crate::bitboard::U256;
use crate::board::Size;
use crate::rules::FAST_PIECE_TYPES;
use crate::text::quote;
use crate::variant::region::Region;
use crate::variant::sides::side_key;
use crate::variant::value::Value;

/// A piece that turns over, as in shogi.
#[derive(Clone)]
pub struct PromotedSide {
    pub base: Type,
    /// The type that it moves as, which other pieces may have too.
    pub kind: Type,
    /// That type's letter if it is free, and else a new one.
    pub letter: char,
}

pub struct Translation<'a> {
    pub draft: &'a Draft,
    pub size: Size,
    /// The first field of the start position, with any pieces in hand.
    pub placement: &'a str,
    pub promoted_sides: Vec<PromotedSide>,
    /// Each line of the file, and the line that it came from.
    lines: Vec<(String, Entry)>,
    faults: Vec<Fault>,
}

impl<'a> Translation<'a> {
    pub fn new(name: &str, draft: &'a Draft) -> Result<Self, Vec<Fault>> {
        let faults: Vec<Fault> = draft.faults.iter().chain(draft.lacking.values()).cloned().collect();
        if draft.is_orphan {
            return Err(faults);
        }
        let placement = draft.get("startFen").value.split_whitespace().next().unwrap_or("");
        let placement = placement.trim_end_matches("[]").trim_end_matches("[-]");
        let mut this = Translation {
            draft,
            size: Size { files: 8, ranks: 8 },
            placement,
            promoted_sides: Vec::new(),
            lines: Vec::new(),
            faults,
        };
        for (key, value) in
            [("format", "2".into()), ("name", name.to_owned().to_toml()), ("parent", "\"chess\"".into())]
        {
            this.put(key, value, &Entry::default());
        }
        this.size = Size { files: this.file("maxFile") + 1, ranks: this.number("maxRank", 1, 10) as u8 };
        this.put_unless("board.files", this.size.files, 8, "maxFile");
        this.put_unless("board.ranks", this.size.ranks, 8, "maxRank");
        this.find_promoted_sides();
        this.pieces();
        this.put_promoted_sides();
        this.pawns();
        this.start();
        this.drops();
        this.effects();
        this.endings();
        this.verdicts();
        if this.faults.is_empty() { Ok(this) } else { Err(this.faults) }
    }

    pub fn text(&self) -> String {
        self.lines.iter().map(|line| format!("{}\n", line.0)).collect()
    }

    /// `line` counts from 1.
    pub fn source(&self, line: usize) -> Option<&Entry> {
        self.lines.get(line - 1).map(|line| &line.1)
    }

    pub fn put(&mut self, key: &str, toml: String, source: &Entry) {
        self.lines.push((format!("{key} = {toml}"), source.clone()));
    }

    /// Leaves out a value that chess has anyway.
    pub fn put_unless<T: Value + PartialEq>(&mut self, key: &str, value: T, in_chess: T, source: &str) {
        if value != in_chess {
            self.put(key, value.to_toml(), self.draft.get(source));
        }
    }

    /// One key where the sides agree, and else one for each.
    pub fn put_letters(&mut self, key: &str, source: &str) {
        let [white, black] = Color::BOTH.map(|color| self.draft.set(source, color));
        let keys = if white.0 == black.0 {
            vec![key.into()]
        } else {
            Color::BOTH.map(|color| side_key(color, key)).into()
        };
        for (key, (types, entry)) in keys.iter().zip([white, black]) {
            self.put(key, self.draft.letters(&types).to_toml(), entry);
        }
    }

    pub fn put_squares(&mut self, key: &str, squares: [U256; 2], source: &str) {
        for color in Color::BOTH {
            let region = Region::of(self.size, squares[color.index()]);
            self.put(&side_key(color, key), region.to_toml(), self.draft.get(&of_side(source, color)));
        }
    }

    pub fn refuse(&mut self, entry: &Entry, cause: impl Into<String>) {
        self.faults.push((entry.clone(), cause.into()));
    }

    /// The value of `key`. A bad one is refused, and the default of its type stands in.
    pub fn read<T: Default>(&mut self, key: &str, expected: &str, parse: impl Fn(&str) -> Option<T>) -> T {
        let entry = self.draft.get(key);
        parse(&entry.value.to_lowercase()).unwrap_or_else(|| {
            self.refuse(entry, format!("it must be {expected}, not {}", quote(&entry.value)));
            T::default()
        })
    }

    pub fn flag(&mut self, key: &str) -> bool {
        self.read(key, "true or false", |text| text.parse().ok())
    }

    pub fn number(&mut self, key: &str, low: u32, high: u32) -> u32 {
        let expected = format!("a whole number from {low} to {high}");
        self.read(key, &expected, |text| text.parse().ok().filter(|n| (low..=high).contains(n))).max(low)
    }

    /// From 0.
    pub fn file(&mut self, key: &str) -> u8 {
        self.read(key, "a file from a to l, or from 1 to 12", |text| match text.as_bytes() {
            &[letter @ b'a'..=b'l'] => Some(letter - b'a'),
            _ => text.parse::<u8>().ok().filter(|n| (1..=12).contains(n)).map(|n| n - 1),
        })
    }

    /// Each side's squares, as far as they are on the board.
    pub fn regions(&mut self, key: &str) -> [U256; 2] {
        let expected = "squares such as d4 e4, with *8 for a rank";
        Color::BOTH.map(|color| {
            self.read(&of_side(key, color), expected, |text| Region::parse(text).ok()).within(self.size)
        })
    }

    /// Our word for the value of `key`.
    pub fn word(&mut self, key: &str, words: &[(&str, &str)]) -> String {
        let expected = format!("one of {}", Vec::from_iter(words.iter().map(|word| word.0)).join(", "));
        self.read(key, &expected, |text| words.iter().find(|word| word.0 == text).map(|word| word.1.into()))
    }

    pub fn count_at_start(&self, color: Color, letter: char) -> usize {
        let letter = if color == Color::White { letter } else { letter.to_ascii_lowercase() };
        self.placement.matches(letter).count()
    }

    /// Whether a piece of this type can ever be on the board.
    pub fn is_used(&self, kind: Type) -> bool {
        Color::BOTH.into_iter().any(|color| {
            self.count_at_start(color, self.draft.pieces[&kind].letter) > 0
                || self.draft.set("promotionPieceTypes", color).0.contains(&kind)
        })
    }

    /// Whether `color` can ever have a piece of this type.
    pub fn is_owned(&mut self, color: Color, kind: Type) -> bool {
        self.count_at_start(color, self.draft.pieces[&kind].letter) > 0
            || self.draft.set("promotionPieceTypes", color).0.contains(&kind)
            || (self.is_used(kind) && self.flag("capturesToHand"))
            || self
                .promoted_sides
                .clone()
                .iter()
                .any(|side| side.kind == kind && self.is_owned(color, side.base))
    }

    /// Whether some side has a king that is royal in the usual way.
    pub fn has_true_king(&self) -> bool {
        self.draft.pieces.contains_key(&KING) && self.is_used(KING)
    }

    /// The types in use of a set that is the same for both sides.
    pub fn shared_set(&mut self, key: &str) -> (Vec<Type>, &'a Entry) {
        let [(mut types, entry), black] = Color::BOTH.map(|color| self.draft.set(key, color));
        if types != black.0 {
            self.refuse(
                if entry.line > black.1.line { entry } else { black.1 },
                "this key has no form for one side",
            );
        }
        types.retain(|&kind| kind == ANY || self.is_used(kind));
        (types, entry)
    }

    /// The types that must be kept from attack without being the king.
    pub fn pseudo_royals(&mut self) -> Vec<Type> {
        if self.flag("extinctionPseudoRoyal") {
            self.shared_set("extinctionPieceTypes").0
        } else {
            Vec::new()
        }
    }

    fn pieces(&mut self) {
        let draft = self.draft;
        let has_leaps = self.flag("cambodianMoves");
        let gates = self.flag("seirawanGating");
        if self.flag("gating") != (has_leaps || gates) || (has_leaps && (gates || self.flag("castling"))) {
            let cause =
                "gating goes with either seirawanGating or cambodianMoves, and the latter without castling";
            self.refuse(draft.get(if has_leaps { "cambodianMoves" } else { "gating" }), cause);
        }
        let (royals, pawn_types) = (self.pseudo_royals(), self.other_pawn_types());
        if let Some(king) = draft.pieces.get(&KING).filter(|king| king.letter != 'K' && self.has_true_king())
        {
            self.refuse(&king.entry, "the king's letter must be k");
        }
        // A piece that no game can have need not cost the variant its fast geometry.
        let is_roomy = draft.pieces.len() < FAST_PIECE_TYPES && self.promoted_sides.is_empty();
        let mut pieces = draft.pieces.clone();
        pieces.retain(|&kind, piece| {
            piece.letter != 'P'
                && (self.is_used(kind)
                    || self.promoted_sides.iter().any(|side| side.letter == piece.letter)
                    || (is_roomy
                        && kind != PAWN
                        && piece.letter != 'K'
                        && kind != KING
                        && !piece.moves.is_empty()))
        });
        let has_walls = self.placement.contains('*')
            || !draft.get("wallingRule").value.eq_ignore_ascii_case("none")
            || !self.shared_set("petrifyOnCaptureTypes").0.is_empty();
        for (&kind, piece) in &pieces {
            let (letter, first_move) = match kind {
                KING => ('K', "fsN"),
                _ => (piece.letter, if type_named("fers") == Some(kind) { "fD" } else { "" }),
            };
            let is_pawn = pawn_types.contains(&kind);
            let [moves, initial] =
                if is_pawn { split_initial(&piece.moves) } else { [piece.moves.clone(), String::new()] };
            match foreign_move(&moves, has_walls) {
                _ if kind == PAWN => self.refuse(&piece.entry, "the pawn's letter must be p"),
                Some(cause) => self.refuse(&piece.entry, cause),
                None => {}
            }
            let mut fields = vec![format!("moves = {}", self.moves_of(kind, &moves).to_toml())];
            fields.extend((kind < FIRST_CUSTOM).then(|| format!("name = \"{}\"", TYPES[kind].0)));
            fields.extend(
                (has_leaps && !first_move.is_empty()).then(|| format!("first_move = \"{first_move}\"")),
            );
            fields.extend(
                (!initial.is_empty()).then(|| format!("first_move = {}", as_played(&initial).to_toml())),
            );
            fields.extend(is_pawn.then(|| "pawn = true".into()));
            let is_royal = kind == KING || royals.contains(&kind);
            fields.extend((is_royal != (letter == 'K')).then(|| format!("royal = {is_royal}")));
            fields.extend(self.roles(kind, letter));
            let is_in_chess =
                ["knight", "bishop", "rook", "queen", "king"].map(type_named).contains(&Some(kind));
            let limit = self.promotion_limit(kind);
            if !is_in_chess
                || limit.is_some()
                || piece.moves != letter.to_string()
                || fields.len() > 1 + usize::from(kind != KING)
            {
                fields.extend(limit.map(|limit| format!("promotion_limit = {limit}")));
                self.put(&format!("pieces.{letter}"), format!("{{ {} }}", fields.join(", ")), &piece.entry);
            }
        }
        let sides = self.promoted_sides.clone();
        for letter in ['B', 'K', 'N', 'Q', 'R']
            .into_iter()
            .filter(|&letter| pieces.values().all(|piece| piece.letter != letter))
            .filter(|&letter| sides.iter().all(|side| side.letter != letter))
        {
            self.put(&format!("pieces.{letter}"), "\"none\"".into(), &Entry::default());
        }
        if let Some(rook) = type_named("rook").and_then(|rook| pieces.get(&rook)).filter(|_| has_leaps) {
            self.put(
                "king.first_move_lost_to",
                rook.letter.to_string().to_toml(),
                draft.get("cambodianMoves"),
            );
        }
    }
}
