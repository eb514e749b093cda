//! What a variant's rules mean for the way that it must be searched.

use symchess_core::board::{Bitboard, Outcome, Passing, PieceType, Rules, Tier, TypeSet, U256, Walling};

/// Nothing is set below the general tier.
#[derive(Clone, Copy)]
pub struct Style {
    /// Pieces are a burden, so that winning one is no gain.
    pub sheds_material: bool,
    /// A side that can capture must, so it cannot stand pat.
    pub forces_captures: bool,
    /// Both of those, so that a series of offers often wins by force.
    pub offers_win: bool,
    /// The game is a fight for the last move, which no exchange settles and no pass proves anything about.
    pub last_move_wins: bool,
    /// Every move is a capture, so none of them is noise to be played out.
    pub only_captures: bool,
    /// One move swings the evaluation by more than in chess.
    pub is_volatile: bool,
    /// Any capture that takes the enemy king or blows it up is legal, and wins.
    pub kings_fall: bool,
    /// Any legal move that takes a runner to its goal wins, with nothing else to it.
    pub arrivals_win: bool,
    /// A move's wall matters only for the reply that it stops, so only such squares are tried.
    pub blocks_replies: bool,
    /// A capture may cost other pieces than its victim, or end the game.
    pub captures_have_effects: bool,
    /// The types whose promoted side has all their moves, so that they have no cause to stay as they are.
    pub always_promote: TypeSet,
}

pub fn sheds_material(rules: &Rules) -> bool {
    let (extinction, mates_win) =
        (rules.end.extinction, rules.royals().any() && rules.end.checkmate == Outcome::Win);
    match extinction.exists() {
        true => extinction.wins && !mates_win,
        false => !rules.royals().any() && rules.stalemate == Outcome::Loss,
    }
}

pub fn last_move_wins(rules: &Rules) -> bool {
    rules.vital_king().is_none() && !rules.royals().any() && rules.stalemate == Outcome::Win
}

/// Whether there is a goal, and no rule that could undo an arrival or change the piece that arrives.
fn is_plain_race(rules: &Rules) -> bool {
    let end = &rules.end;
    let promotes = rules.piece_types.iter().any(|piece| piece.promotes_to != [TypeSet::EMPTY; 2]);
    let moves_two = rules.castles.iter().any(Option::is_some) || rules.unmoved.swap;
    let has_effects = rules.captures.has_casualties() || rules.has_walls() || rules.drops.is_some();
    end.has_goal()
        && end.verdicts.has_plain_goal()
        && rules.passing == Passing::Never
        && !rules.has_promoted_sides()
        && !(end.goal_survives || end.extinction.exists() || rules.royals().any())
        && !(promotes || moves_two || has_effects || rules.shift.is_some())
}

fn loses_nothing_by_promotion(rules: &Rules, piece_type: PieceType) -> bool {
    let (piece, promotion) = (rules.piece(piece_type), &rules.promotion);
    let Some(promoted) = piece.promoted.map(|own| rules.piece(own)) else { return false };
    let (old, new) = (piece.movement.ways(), promoted.movement.ways());
    let is_kept = |way: &(_, _, [u8; 2])| {
        new.iter().any(|own| (own.0, own.1) == (way.0, way.1) && own.2[0] >= way.2[0] && own.2[1] >= way.2[1])
    };
    promotion.optional
        && !(promotion.reversible || promotion.on_capture || sheds_material(rules) || rules.end.has_goal())
        && !(piece.is_regional() || promoted.is_regional() || promoted.promotion_limit > 0)
        && !old.is_empty()
        && old.iter().all(is_kept)
}

impl Style {
    pub const CHESS: Style = Style {
        sheds_material: false,
        forces_captures: false,
        offers_win: false,
        last_move_wins: false,
        only_captures: false,
        is_volatile: false,
        kings_fall: false,
        arrivals_win: false,
        blocks_replies: false,
        captures_have_effects: false,
        always_promote: TypeSet::EMPTY,
    };

    pub fn of(rules: &Rules) -> Style {
        if rules.tier() != Tier::General {
            return Style::CHESS;
        }
        let has_pawns = |side: &[u8; _]| side[PieceType::PAWN.index()] > 0;
        let has_chess_pawns = !rules.has_other_pawns && rules.start_counts.iter().any(has_pawns);
        let ways = || rules.piece_types.iter().flat_map(|piece| piece.movement.ways());
        let [moves, captures] = [0, 1].map(|mode| has_chess_pawns || ways().any(|way| way.2[mode] > 0));
        let (king, extinction) = (TypeSet::of(PieceType::KING), rules.end.extinction);
        let only_kings_count =
            !(rules.royals() | extinction.types[0] | extinction.types[1]).without(king).any()
                && !extinction.of_all
                && !extinction.wins;
        let may_forbid_a_capture = rules.promotion.blocked
            || rules.captures.petrifying.any()
            || rules.captures.mutually_immune.without(king).any()
            || rules.confined().any()
            || rules
                .piece_types
                .iter()
                .any(|piece| piece.dead_squares != [U256::EMPTY; 2] || piece.shuns_own_kind)
            || rules.has_promoted_sides()
            || rules.drops.is_some_and(|drops| drops.compulsory)
            || rules.walls.rule == Walling::Arrow
            || rules.walls.banned.any();
        Style {
            sheds_material: sheds_material(rules),
            forces_captures: rules.must_capture,
            offers_win: rules.must_capture && sheds_material(rules),
            last_move_wins: last_move_wins(rules),
            only_captures: !moves && rules.drops.is_none(),
            is_volatile: rules.captures.explodes || rules.drops.is_some_and(|drops| drops.captured),
            kings_fall: rules.king_is_mortal() && only_kings_count && !may_forbid_a_capture,
            arrivals_win: is_plain_race(rules),
            blocks_replies: rules.walls.rule == Walling::Duck || (rules.walls.rule.is_chosen() && captures),
            captures_have_effects: rules.captures.has_casualties() || extinction.exists(),
            always_promote: rules.types().filter(|&own| loses_nothing_by_promotion(rules, own)).collect(),
        }
    }
}
