//! The files that symchess carries inside its binary.

#[cfg(target_family = "wasm")]
mod given;
mod networks;

#[cfg(target_family = "wasm")]
pub use given::{Given, VARIANTS};
pub use networks::{GENERAL_NETWORK, NETWORKS};

macro_rules! embed {
    ($folder:literal: $($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../", $folder, "/", $name, ".toml")))),*]
    };
}

/// The name and TOML text of each built-in variant.
#[cfg(not(target_family = "wasm"))]
pub const VARIANTS: &[(&str, &str)] = embed!("variants":
    "russian", "chess", "modern", "russian-minister", "plain9",
    "chancellor", "capablanca", "grand", "los-alamos",
    "no-castling", "no-castling-10", "pawn-one-square", "stalemate-win", "torpedo",
    "semi-torpedo", "pawn-back", "pawn-sideways", "self-capture",
    "symmetric", "raazuvaa", "chaturanga", "amazon", "georgian", "hoppelpoppel", "newzealand", "gardner",
    "almost", "gothic", "embassy", "centaur", "opulent", "tencubed", "fischerandom", "caparandom",
    "janus", "perfect", "kingofthehill", "racingkings", "3check", "5check", "shatranj", "courier",
    "armageddon", "misere", "makruk", "cambodian", "karouk", "asean", "ai-wok", "nightrider",
    "grasshopper", "shako", "knightmate", "paradigm", "berolina", "legan", "sortofalmost", "chigorin",
    "gustav3", "omicron", "troitzky", "crazyhouse", "antichess", "minixiangqi",
    "giveaway", "suicide", "losers", "codrus", "extinction", "kinglet", "threekings", "horde",
    "breakthrough", "jesonmor", "clobber", "clobber10", "fox-and-hounds", "coregal", "spartan",
    "atomic", "nocheckatomic", "atomar", "petrified",
    "loop", "chessgi", "pocketknight", "placement", "capahouse", "dragon", "seirawan", "shouse",
    "duck", "isolation", "isolation7x7", "snailtrail", "joust", "amazons",
    "shogi", "minishogi", "kyotoshogi", "micro", "dobutsu", "gorogoro", "judkins", "torishogi", "euroshogi",
    "checkshogi", "shoshogi", "yarishogi", "okisakishogi", "wolf",
    "xiangqi", "manchu", "janggi", "janggitraditional", "janggimodern", "janggicasual",
    "sittuyin", "makpong", "shatar",
    "wildebeest", "marseillais", "progressive", "cwda-clobberers", "cwda-nutters", "cwda-rookies",
    "cwda-clobberers-nutters", "cwda-clobberers-rookies", "cwda-nutters-rookies", "omega", "metamachy",
);

/// The variant name and TOML text of each shipped weight file.
pub const WEIGHTS: &[(&str, &str)] =
    embed!("weights": "russian", "chess", "modern", "russian-minister", "plain9");
