//! Which variants tables can serve, and which may share them.

use symchess_core::board::{Bitboard, Counting, Passing, PieceType, Size, TypeSet, U256, Verdicts, Walling};
use symchess_core::{Color, Gait, Variant};

use crate::Error;

const MAX_PIECE_TYPES: usize = 12;

/// The beginnings of the keys that no table depends on. Any other key counts, also one that is yet to come.
const IGNORED_KEYS: [&str; 9] = [
    "start",
    "shuffle",
    "castling.",
    "white.castling.",
    "black.castling.",
    "bishop.swap",
    "king.first_move",
    "end.move_rule",
    "end.repetitions",
];

pub fn check_size(variant: &Variant) -> Result<(), Error> {
    let (name, Size { files, ranks }) = (variant.name(), Size::LARGEST_SMALL);
    match variant.rules().size.is_large() {
        true => Err(Error::Unsupported(format!(
            "tables cannot serve {name}: its board has more than {files} files or {ranks} ranks"
        ))),
        false => Ok(()),
    }
}

pub fn check_served(variant: &Variant) -> Result<(), Error> {
    check_size(variant)?;
    let (rules, name) = (variant.rules(), variant.name());
    let kings = if rules.has_king { TypeSet::of(PieceType::KING) } else { TypeSet::EMPTY };
    let refusals = [
        (rules.has_gating(), "it has gating"),
        (rules.drops.is_some(), "it has drops"),
        (rules.walls.rule == Walling::Duck, "it has a duck"),
        (rules.captures.petrifying.any(), "its pieces turn to stone"),
        (rules.has_walls(), "its moves place walls"),
        (rules.has_king && rules.royal.has_king != [true; 2], "only one side has a king"),
        (rules.royals().without(kings).any(), "it has other royal pieces than one king a side"),
        (rules.other_pawn_types().any(), "it has several kinds of pawn"),
        (rules.promoting_pieces().any(), "pieces other than pawns promote"),
        (rules.confined().any() || !rules.kings_may_face, "it has regions or facing kings"),
        (rules.has_promoted_sides() || rules.promotion.in_place, "its pieces turn over, or promote in place"),
        (rules.piece_types.iter().any(|piece| piece.has_local_moves()), "its pieces have local moves"),
        (
            rules.piece_types.iter().any(|piece| piece.dead_squares != [U256::EMPTY; 2]),
            "it forbids dead pieces",
        ),
        (rules.piece_types.iter().any(|piece| piece.shuns_own_kind), "its hoppers shun their own kind"),
        (rules.passing != Passing::Never, "it has passes"),
        (rules.turns.are_long(), "its turns have several moves"),
        (rules.shooters().any(), "its pieces capture without moving"),
        (
            rules.piece_types.iter().any(|piece| piece.movement.gaits.contains_key(&Gait::Bent)),
            "its pieces move in several legs",
        ),
        (rules.has_triple_step(), "it has a triple step"),
        (
            rules.end.verdicts != Verdicts::NONE,
            "it has an ending that counts points or rows, guards a goal or looks back at the moves",
        ),
        (rules.piece_types.len() > MAX_PIECE_TYPES, "it has too many piece types"),
    ];
    if let Some((_, why)) = refusals.iter().find(|refusal| refusal.0) {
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
        let vacancies = rules.promotion.lost_only.then_some(rules.start_counts);
        (rules.holes, pawn_squares, vacancies, rules.has_king, rules.end.extinction.types)
    };
    made_for.differences(variant).into_iter().find(matters).or_else(|| {
        let changed = from_start(made_for) != from_start(variant);
        changed.then(|| {
            "the start position has other holes, vacancies, pawn ranks or pieces that can die out".into()
        })
    })
}
