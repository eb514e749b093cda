//! The value of one key, and where it was set.

use super::error::VariantError;
use super::region::{Region, region};
use super::value::{Raw, Read, flag, number, some, text};
use crate::betza::Format;

/// Where a key was set.
#[derive(Clone, Default)]
pub struct Origin {
    /// The file and line, or the switch. Empty for a default.
    pub place: String,
    /// A later layer has a higher number, and a default has 0.
    pub layer: usize,
}

#[derive(Clone, Default)]
pub struct Setting<T> {
    pub value: T,
    pub origin: Origin,
}

/// The keys below `pieces.X`.
#[derive(Clone, Default)]
pub struct PieceKeys {
    pub moves: Setting<String>,
    pub name: Setting<String>,
    pub first_move: Setting<String>,
    pub royal: Setting<Option<bool>>,
    pub pawn: Setting<bool>,
    pub promotion_limit: Setting<u8>,
    pub promotes_to: Setting<String>,
    pub squares: Setting<Option<Region>>,
    pub drop_squares: Setting<Option<Region>>,
    pub promoted: Setting<String>,
    pub local_moves: Setting<String>,
    pub local_squares: Setting<Option<Region>>,
    pub drops_per_file: Setting<u8>,
    pub drop_may_mate: Setting<Option<bool>>,
    pub shuns_own_kind: Setting<bool>,
    pub points: Setting<u8>,
    pub san: Setting<String>,
    pub characters: Setting<String>,
    /// The formats of the files that wrote the moves and the first move, if they are stated.
    pub format: Option<Format>,
    pub first_format: Option<Format>,
}

impl<T: Clone> Setting<T> {
    pub fn new(value: T) -> Self {
        Setting { value, origin: Origin::default() }
    }

    pub fn is_set(&self) -> bool {
        !self.origin.place.is_empty()
    }

    pub(super) fn set(&mut self, key: &str, value: Read<T>, at: &Origin) -> Result<(), String> {
        let value = value.map_err(|expected| format!("{key} must be {expected}"))?;
        if self.is_set() {
            return Err(format!("{key} is set twice"));
        }
        *self = Setting { value, origin: at.clone() };
        Ok(())
    }

    pub(super) fn overlay(&mut self, layer: &Setting<T>, number: usize) {
        if layer.is_set() {
            self.clone_from(layer);
            self.origin.layer = number;
        }
    }
}

/// An error placed at whichever of `origins` was set last, or the first named where they tie.
pub fn blame(origins: &[&Origin], cause: impl Into<String>) -> VariantError {
    let last = origins.iter().rev().max_by_key(|origin| origin.layer);
    VariantError::new(last.map_or("", |origin| &origin.place), cause)
}

impl PieceKeys {
    pub const FIELDS: [&str; 18] = [
        "moves",
        "name",
        "first_move",
        "royal",
        "pawn",
        "promotion_limit",
        "promotes_to",
        "squares",
        "drop_squares",
        "promoted",
        "local_moves",
        "local_squares",
        "drops_per_file",
        "drop_may_mate",
        "shuns_own_kind",
        "points",
        "san",
        "characters",
    ];

    /// `None` if there is no such field. `key` is its full name.
    pub(super) fn set(
        &mut self,
        field: &str,
        key: &str,
        raw: Raw,
        at: &Origin,
    ) -> Option<Result<(), String>> {
        Some(match field {
            "moves" => self.moves.set(key, text(raw), at),
            "name" => self.name.set(key, text(raw), at),
            "first_move" => self.first_move.set(key, text(raw), at),
            "royal" => self.royal.set(key, some(flag)(raw), at),
            "pawn" => self.pawn.set(key, flag(raw), at),
            "promotion_limit" => self.promotion_limit.set(key, number(0, 120)(raw), at),
            "promotes_to" => self.promotes_to.set(key, text(raw), at),
            "squares" => self.squares.set(key, some(region)(raw), at),
            "drop_squares" => self.drop_squares.set(key, some(region)(raw), at),
            "promoted" => self.promoted.set(key, text(raw), at),
            "local_moves" => self.local_moves.set(key, text(raw), at),
            "local_squares" => self.local_squares.set(key, some(region)(raw), at),
            "drops_per_file" => self.drops_per_file.set(key, number(0, 16)(raw), at),
            "drop_may_mate" => self.drop_may_mate.set(key, some(flag)(raw), at),
            "shuns_own_kind" => self.shuns_own_kind.set(key, flag(raw), at),
            "points" => self.points.set(key, number(0, 100)(raw), at),
            "san" => self.san.set(key, text(raw), at),
            "characters" => self.characters.set(key, text(raw), at),
            _ => return None,
        })
    }

    pub(super) fn overlay(&mut self, layer: &PieceKeys, number: usize) {
        // A piece with new moves is no longer what the parent called it, but keeps its part in the game.
        if layer.moves.is_set() {
            (self.name, self.first_move, self.local_moves, self.san, self.characters) = Default::default();
            self.format = layer.format;
        }
        if layer.first_move.is_set() {
            self.first_format = layer.first_format;
        }
        self.moves.overlay(&layer.moves, number);
        self.name.overlay(&layer.name, number);
        self.first_move.overlay(&layer.first_move, number);
        self.royal.overlay(&layer.royal, number);
        self.pawn.overlay(&layer.pawn, number);
        self.promotion_limit.overlay(&layer.promotion_limit, number);
        self.promotes_to.overlay(&layer.promotes_to, number);
        self.squares.overlay(&layer.squares, number);
        self.drop_squares.overlay(&layer.drop_squares, number);
        self.promoted.overlay(&layer.promoted, number);
        self.local_moves.overlay(&layer.local_moves, number);
        self.local_squares.overlay(&layer.local_squares, number);
        self.drops_per_file.overlay(&layer.drops_per_file, number);
        self.drop_may_mate.overlay(&layer.drop_may_mate, number);
        self.shuns_own_kind.overlay(&layer.shuns_own_kind, number);
        self.points.overlay(&layer.points, number);
        self.san.overlay(&layer.san, number);
        self.characters.overlay(&layer.characters, number);
    }
}
