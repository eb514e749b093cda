//! Which variants tables can serve, and which may share them.

use symchess_core::board::{Counting, PieceType, Tier};
use symchess_core::{Color, Variant};

use crate::Error;

/// The beginnings of the keys that no table depends on. Any other key counts, also one that is yet to come.
const IGNORED_KEYS: [&str; 7] =
    ["start", "shuffle", "castling.", "bishop.swap", "king.first_move", "end.move_rule", "end.repetitions"];

pub fn check_served(variant: &Variant) -> Result<(), Error> {
    let (rules, name) = (variant.rules(), variant.name());
    if rules.tier() == Tier::General {
        let why = match () {
            _ if rules.drops.is_some() => "it has drops",
            _ if !rules.has_king => "it has no king",
            _ if rules.promoting_pieces().any() => "pieces other than pawns promote",
            _ if !rules.mates_follow_from_material() => "it has regions, facing kings or other royal pieces",
            _ => "it has too many piece types",
        };
        return Err(Error::Unsupported(format!("tables cannot serve {name}: {why}")));
    }
    let end = &rules.end;
    let (why, switch) = match () {
        _ if end.checks_to_win > 0 => {
            ("the pieces do not tell how many checks were given", "checks.to_win=0")
        }
        _ if end.counting != Counting::None => {
            ("the pieces do not tell how far a count has run", "end.counting=none")
        }
        _ if end.draw_odds.is_some() => ("a win by draw odds has no distance to mate", "end.draw_odds=none"),
        _ if end.perpetual_check_loses => {
            ("the pieces do not tell who has been checking", "end.perpetual_check=draws")
        }
        _ => return Ok(()),
    };

    Err(Error::Unsupported(format!("tables cannot serve {name}: {why}. They can with +{switch}")))
}

/// The first rule that makes the tables of `made_for` wrong for `variant`.
pub fn difference(made_for: &Variant, variant: &Variant) -> Option<String> {
    let matters = |change: &String| !IGNORED_KEYS.iter().any(|key| change.starts_with(key));
    // What the start position decides besides itself.
    let from_start = |variant: &Variant| {
        let rules = variant.rules();
        let pawns_stand_at = |square| rules.may_stand(Color::White, PieceType::PAWN, square);
        let pawn_squares = variant.squares().filter(|&square| pawns_stand_at(square)).count();
        (rules.holes, pawn_squares, rules.promotion.lost_only.then_some(rules.start_counts))
    };
    made_for.differences(variant).into_iter().find(matters).or_else(|| {
        let changed = from_start(made_for) != from_start(variant);
        changed.then(|| "the start position has other holes, vacancies or pawn ranks".into())
    })
}
