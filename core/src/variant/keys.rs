//! The keys of a variant file. A new one is a line of the table here, which makes it a switch too.

use std::collections::BTreeMap;

use super::settings::{Origin, PieceKeys, Setting};
use super::value::{Raw, Value, choice, flag, number, one_of, ranks, text};
use crate::betza::Format;

choice!(ShiftRule { None = "none", Each = "each", OncePerSide = "once-per-side" });
choice!(VeteranCaptures { All = "all", Diagonal = "diagonal" });
choice!(WithoutVacancy { Wait = "wait", Blocked = "blocked" });
choice!(
    /// The result for the side that gives stalemate.
    Stalemate { Draw = "draw", Win = "win", Loss = "loss" }
);

/// When a resolved file has a key.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shown {
    /// The key is no rule, or the file writes it in a way of its own.
    Apart,
    Always,
    /// For a new key: a variant that does not use it then keeps the text that its runs have stored.
    #[allow(dead_code)]
    UnlessDefault,
}

/// A rule's value, as TOML.
pub struct Written {
    pub key: &'static str,
    pub value: String,
    /// Whether a resolved file has it.
    pub shown: bool,
}

/// Each line is a field, its type, its key, its reader and its default.
macro_rules! keys {
    ($($shown:ident { $($field:ident: $type:ty = $key:literal, $read:expr, $default:expr;)* })*) => {
        /// The value of every key, from one file or switch or from several laid over each other.
        #[derive(Clone)]
        pub struct Settings {
            $($(pub $field: Setting<$type>,)*)*
            pub pieces: BTreeMap<char, PieceKeys>,
            /// The format of the last file, which the switches after it share.
            pub format: Format,
            /// How many files and switches have been laid over the defaults.
            pub layers: usize,
        }

        impl Settings {
            pub const KEYS: &[&str] = &[$($($key,)*)*];

            pub fn defaults(format: Format) -> Settings {
                Settings { $($($field: Setting::new($default),)*)* pieces: BTreeMap::new(), format, layers: 0 }
            }

            /// `None` if there is no such key.
            pub(super) fn set_key(&mut self, key: &str, raw: Raw, at: &Origin) -> Option<Result<(), String>> {
                match key {
                    $($($key => Some(self.$field.set(key, $read(raw), at)),)*)*
                    _ => None,
                }
            }

            pub(super) fn overlay_keys(&mut self, layer: &Settings) {
                $($(self.$field.overlay(&layer.$field, self.layers);)*)*
            }

            /// Every rule but the start position and the pieces.
            pub fn written(&self) -> Vec<Written> {
                let (defaults, mut written) = (Settings::defaults(self.format), Vec::new());
                $($(if Shown::$shown != Shown::Apart {
                    let shown = Shown::$shown == Shown::Always || self.$field.value != defaults.$field.value;
                    written.push(Written { key: $key, value: self.$field.value.to_toml(), shown });
                })*)*
                written
            }
        }
    };
}

keys! {
    Apart {
        name: String = "name", text, String::new();
        description: String = "description", text, String::new();
        parent: String = "parent", text, String::new();
        start: String = "start", text, String::new();
    }
    Always {
        self_capture: bool = "self_capture", flag, false;
        files: u8 = "board.files", number(5, 12), 0;
        ranks: u8 = "board.ranks", number(5, 10), 0;
        shift: ShiftRule = "bishop.shift", one_of, ShiftRule::None;
        shift_captures: bool = "bishop.shift_captures", flag, false;
        double_step_ranks: Vec<u8> = "pawn.double_step_ranks", ranks, vec![2];
        en_passant: bool = "pawn.en_passant", flag, true;
        sideways: bool = "pawn.sideways", flag, false;
        backward: bool = "pawn.backward", flag, false;
        veteran_rank: u8 = "pawn.veteran_rank", number(0, 10), 0;
        veteran_captures: VeteranCaptures = "pawn.veteran_captures", one_of, VeteranCaptures::All;
        promotion_pieces: String = "promotion.pieces", text, String::new();
        promotion_zone: u8 = "promotion.zone", number(1, 8), 1;
        lost_only: bool = "promotion.lost_only", flag, false;
        without_vacancy: WithoutVacancy = "promotion.without_vacancy", one_of, WithoutVacancy::Wait;
        promotion_optional: bool = "promotion.optional", flag, false;
        king_steps: u8 = "castling.king_steps", number(0, 10), 0;
        banned_plies: u32 = "castling.banned_plies", number(0, 1000), 0;
        stalemate: Stalemate = "end.stalemate", one_of, Stalemate::Draw;
        move_rule: u16 = "end.move_rule", number(0, 1000), 50;
        repetitions: u8 = "end.repetitions", number(0, 100), 3;
    }
    UnlessDefault {}
}
