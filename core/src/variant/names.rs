//! What other programs call variants.

/// The names of XBoard, Sjaak II and the chess servers that spelling alone does not match to ours.
const ALIASES: [(&str, &str); 7] = [
    ("normal", "chess"),
    ("standard", "chess"),
    ("orthodox", "chess"),
    ("fide", "chess"),
    ("fromposition", "chess"),
    ("nocastle", "no-castling"),
    ("russiansymmetrical", "russian"),
];

/// Games with rules that no variant file can give, as [`plain`] spells them.
const OUT_OF_REACH: &str = "3check threecheck 5check fivecheck antichess giveaway suicide losers losing \
    atomic nocheckatomic atomar chess960 960 fischerandom fischerrandom frc caparandom capablancarandom \
    wildcastle crazyhouse bughouse capahouse chessgi loop pocketknight placement seirawan shouse horde \
    kingofthehill koth racingkings kriegspiel twokings threekings duck extinction kinglet codrus coregal \
    cylinder spartan knightmate berolina legan grasshopper nightrider shako makruk makpong cambodian karouk \
    asean aiwok sittuyin shatranj shatar courier armageddon misere xiangqi minixiangqi janggi shogi minishogi";

/// Other games that are not built in, though a user's file may play one under a name of its own.
const NOT_BUILT_IN: &str = "almost amazon centaur chaturanga chigorin embassy falcon gardner georgian gothic \
    great gustav3 hoppelpoppel janus newzealand omicron opulent paradigm perfect raazuvaa sortofalmost super \
    tencubed troitzky twilight";

/// A name without what programs disagree on: letter case, signs, spaces and a last word "chess".
pub fn plain(name: &str) -> String {
    let plain: String = name.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
    plain.strip_suffix("chess").filter(|stem| !["", "anti"].contains(stem)).unwrap_or(&plain).into()
}

/// The name and text of the built-in variant that `name` means, in any program's spelling.
pub fn builtin(name: &str) -> Option<(&'static str, &'static str)> {
    let name = plain(name);
    let alias = ALIASES.iter().find(|alias| alias.0 == name).map(|alias| alias.1);
    symchess_data::VARIANTS.iter().copied().find(|&(ours, _)| Some(ours) == alias || plain(ours) == name)
}

fn is_listed(list: &str, name: &str) -> bool {
    let name = plain(name);
    list.split(' ').any(|listed| listed == name)
}

pub fn is_out_of_reach(name: &str) -> bool {
    is_listed(OUT_OF_REACH, name)
}

pub fn is_known_elsewhere(name: &str) -> bool {
    is_listed(NOT_BUILT_IN, name)
}
