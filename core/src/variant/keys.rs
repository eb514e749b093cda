//! The keys of a variant file. A new one is a line of the table here, which makes it a switch too.

use std::collections::BTreeMap;

use super::region::{Region, region};
use super::setting::{Origin, PieceKeys, Setting};
use super::value::{Landing, Raw, Value, choice, flag, landing, number, one_of, ranks, some, text, words};
use crate::betza::Format;
use crate::rules::{BareKing, Counting, Outcome, Passing, RepetitionLoser, Walling};

choice!(ShiftRule { None = "none", Each = "each", OncePerSide = "once-per-side", Conversion = "conversion" });
choice!(VeteranCaptures { All = "all", Diagonal = "diagonal" });
choice!(WithoutVacancy { Wait = "wait", Blocked = "blocked" });
choice!(PerpetualCheck { Draws = "draws", Loses = "loses" });
words!(Outcome { Draw = "draw", Win = "win", Loss = "loss" });
words!(BareKing { PlaysOn = "plays-on", Loses = "loses", LosesAfterReply = "loses-after-reply", Draws = "draws", Wins = "wins" });
words!(Passing { Never = "never", Always = "always", WhenStuck = "when-stuck" });
words!(RepetitionLoser { None = "none", Mover = "mover", Opponent = "opponent", White = "white", Black = "black" });
choice!(DrawOdds { None = "none", White = "white", Black = "black" });
words!(Counting { None = "none", Makruk = "makruk", Cambodian = "cambodian", Asean = "asean" });
choice!(KingCount { One = "one", Any = "any" });
choice!(Extinct { Loses = "loses", Wins = "wins" });
choice!(ExtinctFirst { Mover = "mover", Opponent = "opponent" });
words!(Walling { None = "none", Duck = "duck", Anywhere = "anywhere", Arrow = "arrow", Trail = "trail" });

/// A rule's value, as TOML.
pub struct Written {
    pub key: &'static str,
    pub value: String,
    /// Whether it has a value at all.
    pub exists: bool,
    /// Whether it is a sparse key at its default.
    pub is_omitted: bool,
}

/// Each line is a field, its type, its key, its reader and its default. The keys that stand `apart` are
/// no rules, or a resolved file writes them in a way of its own. A `sparse` key is left out of resolved files
/// and identities while it has its default, so that adding one changes neither for any variant that exists.
macro_rules! keys {
    (
        apart { $($apart:tt)* }
        rules { $($field:ident: $type:ty = $key:literal, $read:expr, $default:expr;)* }
        sparse { $($sparse:ident: $sparse_type:ty = $sparse_key:literal, $sparse_read:expr, $usual:expr;)* }
    ) => {
        keys!(@all $($apart)* $($field: $type = $key, $read, $default;)*
            $($sparse: $sparse_type = $sparse_key, $sparse_read, $usual;)*);

        impl Settings {
            /// Every rule but the start position and the pieces.
            pub fn written(&self) -> Vec<Written> {
                fn written<T: Value>(key: &'static str, value: &T, usual: Option<T>) -> Written {
                    let is_omitted = usual.is_some_and(|usual| usual.to_toml() == value.to_toml());
                    Written { key, value: value.to_toml(), exists: value.exists(), is_omitted }
                }
                vec![
                    $(written($key, &self.$field.value, None),)*
                    $(written($sparse_key, &self.$sparse.value, Some($usual)),)*
                ]
            }
        }
    };
    (@all $($field:ident: $type:ty = $key:literal, $read:expr, $default:expr;)*) => {
        /// The value of every key, from one file or switch or from several laid over each other.
        #[derive(Clone)]
        pub struct Settings {
            $(pub $field: Setting<$type>,)*
            pub pieces: BTreeMap<char, PieceKeys>,
            /// The format of one file or switch, if it is stated.
            pub format: Option<Format>,
            /// How many files and switches have been laid over the defaults.
            pub layers: usize,
        }

        impl Settings {
            pub const KEYS: &[&str] = &[$($key,)*];

            pub fn defaults(format: Option<Format>) -> Settings {
                Settings { $($field: Setting::new($default),)* pieces: BTreeMap::new(), format, layers: 0 }
            }

            /// `None` if there is no such key.
            pub(super) fn set_key(&mut self, key: &str, raw: Raw, at: &Origin) -> Option<Result<(), String>> {
                match key {
                    $($key => Some(self.$field.set(key, $read(raw), at)),)*
                    _ => None,
                }
            }

            pub(super) fn overlay_keys(&mut self, layer: &Settings) {
                $(self.$field.overlay(&layer.$field, self.layers);)*
            }
        }
    };
}

keys! {
    apart {
        name: String = "name", text, String::new();
        description: String = "description", text, String::new();
        parent: String = "parent", text, String::new();
        start: String = "start", text, String::new();
        holes: Region = "board.holes", region, Region::default();
    }
    rules {
        self_capture: bool = "self_capture", flag, false;
        files: u8 = "board.files", number(3, 16), 0;
        ranks: u8 = "board.ranks", number(1, 16), 0;
        shift: ShiftRule = "bishop.shift", one_of, ShiftRule::None;
        shift_captures: bool = "bishop.shift_captures", flag, false;
        double_step_ranks: Vec<u8> = "pawn.double_step_ranks", ranks, vec![2];
        en_passant: bool = "pawn.en_passant", flag, true;
        sideways: bool = "pawn.sideways", flag, false;
        backward: bool = "pawn.backward", flag, false;
        veteran_rank: u8 = "pawn.veteran_rank", number(0, 16), 0;
        veteran_captures: VeteranCaptures = "pawn.veteran_captures", one_of, VeteranCaptures::All;
        promotion_pieces: String = "promotion.pieces", text, String::new();
        promotion_zone: u8 = "promotion.zone", number(1, 14), 1;
        lost_only: bool = "promotion.lost_only", flag, false;
        without_vacancy: WithoutVacancy = "promotion.without_vacancy", one_of, WithoutVacancy::Wait;
        promotion_optional: bool = "promotion.optional", flag, false;
        king_steps: u8 = "castling.king_steps", number(0, 14), 0;
        banned_plies: u32 = "castling.banned_plies", number(0, 1000), 0;
        stalemate: Outcome = "end.stalemate", one_of, Outcome::Draw;
        move_rule: u16 = "end.move_rule", number(0, 1000), 50;
        repetitions: u8 = "end.repetitions", number(0, 100), 3;
        shuffle: bool = "shuffle", flag, false;
        must_capture: bool = "must_capture", flag, false;
        swap: bool = "bishop.swap", flag, false;
        double_squares: Option<Region> = "pawn.double_step_squares", some(region), None;
        promotion_squares: Option<Region> = "promotion.squares", some(region), None;
        kingside: Landing = "castling.kingside", landing, Landing::BySteps;
        queenside: Landing = "castling.queenside", landing, Landing::BySteps;
        partners: String = "castling.partners", text, "R".into();
        chess960: bool = "castling.chess960", flag, false;
        checkmate: Outcome = "end.checkmate", one_of, Outcome::Win;
        bare_king: BareKing = "end.bare_king", one_of, BareKing::PlaysOn;
        draw_odds: DrawOdds = "end.draw_odds", one_of, DrawOdds::None;
        counting: Counting = "end.counting", one_of, Counting::None;
        first_move_lost_to: String = "king.first_move_lost_to", text, String::new();
        checks_allowed: bool = "checks.allowed", flag, true;
        checks_to_win: u8 = "checks.to_win", number(0, 99), 0;
        goal_squares: Option<Region> = "goal.squares", some(region), None;
        goal_pieces: String = "goal.pieces", text, "K".into();
        goal_reply: bool = "goal.reply", flag, false;
        kings_may_face: bool = "king.may_face", flag, true;
        pawn_resets_clock: bool = "pawn.resets_clock", flag, true;
        perpetual_check: PerpetualCheck = "end.perpetual_check", one_of, PerpetualCheck::Draws;
        drops: bool = "drops.allowed", flag, false;
        drop_captured: bool = "drops.captured", flag, true;
        drop_demote: bool = "drops.demote", flag, true;
        white_double_squares: Option<Region> = "white.pawn.double_step_squares", some(region), None;
        white_promotion_pieces: Option<String> = "white.promotion.pieces", some(text), None;
        white_promotion_squares: Option<Region> = "white.promotion.squares", some(region), None;
        white_goal_squares: Option<Region> = "white.goal.squares", some(region), None;
        white_goal_pieces: Option<String> = "white.goal.pieces", some(text), None;
        black_double_squares: Option<Region> = "black.pawn.double_step_squares", some(region), None;
        black_promotion_pieces: Option<String> = "black.promotion.pieces", some(text), None;
        black_promotion_squares: Option<Region> = "black.promotion.squares", some(region), None;
        black_goal_squares: Option<Region> = "black.goal.squares", some(region), None;
        black_goal_pieces: Option<String> = "black.goal.pieces", some(text), None;
    }
    sparse {
        king_count: KingCount = "king.count", one_of, KingCount::One;
        royal_last: u8 = "royal.last", number(0, 120), 0;
        duple_check: bool = "royal.duple_check", flag, false;
        en_passant_ranks: Option<Vec<u8>> = "pawn.en_passant_ranks", some(ranks), None;
        castling_by_drop: bool = "castling.by_drop", flag, false;
        goal_survives: bool = "goal.must_survive", flag, false;
        stalemate_by_count: bool = "end.stalemate_by_count", flag, false;
        extinct_pieces: String = "extinction.pieces", text, String::new();
        extinct_count: u8 = "extinction.count", number(0, 120), 0;
        extinct_side: Extinct = "extinction.result", one_of, Extinct::Loses;
        extinct_first: ExtinctFirst = "extinction.first", one_of, ExtinctFirst::Mover;
        explodes: bool = "capture.explodes", flag, false;
        blast_spares: String = "capture.blast_spares", text, "P".into();
        blast_immune: String = "capture.blast_immune", text, String::new();
        petrifies: String = "capture.petrifies", text, String::new();
        mutually_immune: String = "capture.mutually_immune", text, String::new();
        drop_squares: Option<Region> = "drops.squares", some(region), None;
        gating: bool = "drops.gating", flag, false;
        must_drop: bool = "drops.compulsory", flag, false;
        opposite_bishops: bool = "drops.opposite_bishops", flag, false;
        walling: Walling = "walls.rule", one_of, Walling::None;
        walls_banned: Region = "walls.never_on", region, Region::default();
        passing: Passing = "pass", one_of, Passing::Never;
        no_dead_pieces: bool = "no_dead_pieces", flag, false;
        promotion_on_capture: bool = "promotion.on_capture", flag, false;
        promotion_reversible: bool = "promotion.reversible", flag, false;
        promotion_in_place: bool = "promotion.in_place", flag, false;
        drop_promoted: bool = "drops.promoted", flag, false;
        drop_may_check: bool = "drops.may_check", flag, true;
        royal_together: bool = "royal.together", flag, false;
        king_may_flee: bool = "king.may_flee", flag, true;
        repetition_loser: RepetitionLoser = "end.repetition_loser", one_of, RepetitionLoser::None;
        perpetual_chase: PerpetualCheck = "end.perpetual_chase", one_of, PerpetualCheck::Draws;
        shuttling_loses: bool = "end.shuttling_loses", flag, false;
        bikjang: bool = "end.bikjang", flag, false;
        by_points: bool = "end.by_points", flag, false;
        white_lead: u8 = "end.white_lead", number(0, 100), 0;
        impasse_points: u8 = "end.impasse_points", number(0, 250), 0;
        mate_needs: String = "end.mate_needs", text, String::new();
        mate_never_by: String = "end.mate_never_by", text, String::new();
        connect: u8 = "end.connect", number(0, 16), 0;
        connect_diagonally: bool = "end.connect_diagonally", flag, true;
        triple_step_ranks: Vec<u8> = "pawn.triple_step_ranks", ranks, Vec::new();
        en_passant_promotes: bool = "pawn.en_passant_promotes", flag, true;
        double_step_resets_clock: bool = "pawn.double_step_resets_clock", flag, false;
        opposite_castling: bool = "castling.opposite_wings", flag, false;
        goal_must_be_safe: bool = "goal.must_be_safe", flag, false;
        goal_count: u8 = "goal.count", number(1, 120), 1;
        goal_may_be_blocked: bool = "goal.may_be_blocked", flag, false;
        any_distance: bool = "castling.any_distance", flag, false;
        white_kingside: Option<Landing> = "white.castling.kingside", some(landing), None;
        white_queenside: Option<Landing> = "white.castling.queenside", some(landing), None;
        black_kingside: Option<Landing> = "black.castling.kingside", some(landing), None;
        black_queenside: Option<Landing> = "black.castling.queenside", some(landing), None;
        turn_moves: u8 = "turn.moves", number(1, 9), 1;
        first_turn_moves: u8 = "turn.first_moves", number(1, 9), 1;
        turn_grows: bool = "turn.grows", flag, false;
        shuffle_squares: Option<Region> = "shuffle_squares", some(region), None;
        leaps_through_check: bool = "king.first_move_through_check", flag, true;
    }
}

impl Settings {
    /// A general key undoes the finer ones of earlier layers, which would otherwise hide it.
    pub(super) fn undo_finer_keys(&mut self, layer: &Settings) {
        let defaults = Settings::defaults(self.format);
        macro_rules! undo {
            ($($general:ident: $($finer:ident),*;)*) => {
                $(if layer.$general.is_set() { $(self.$finer = defaults.$finer.clone();)* })*
            };
        }
        // A new order of the same pieces would mean nothing if it were shuffled again.
        let [ours, theirs] =
            [&self.start, &layer.start].map(|start| start.value.split(' ').next().unwrap_or_default());
        let sorted = |placement: &str| {
            let mut signs = Vec::from_iter(placement.chars());
            signs.sort_unstable();
            signs
        };
        if layer.start.is_set() && sorted(ours) == sorted(theirs) {
            self.shuffle = defaults.shuffle.clone();
        }
        undo! {
            start: holes;
            king_steps: kingside, queenside, any_distance, white_kingside, white_queenside, black_kingside, black_queenside;
            kingside: white_kingside, black_kingside;
            queenside: white_queenside, black_queenside;
            double_step_ranks: double_squares, white_double_squares, black_double_squares;
            double_squares: white_double_squares, black_double_squares;
            promotion_zone: promotion_squares, white_promotion_squares, black_promotion_squares;
            promotion_squares: white_promotion_squares, black_promotion_squares;
            promotion_pieces: white_promotion_pieces, black_promotion_pieces;
            goal_squares: white_goal_squares, black_goal_squares;
            goal_pieces: white_goal_pieces, black_goal_pieces;
        }
    }
}
