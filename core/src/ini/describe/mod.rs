//! A variant in the keys that a section would use.

mod pieces;

use pieces::has_choices;

use super::draft::of_side;
use crate::bitboard::{Bitboard, U256};
use crate::board::{BareKing, Counting, Outcome, Passing, PieceType, RepetitionLoser, Rules, Size, Walling};
use crate::variant::region::{Region, own_ranks};
use crate::variant::value::Value;
use crate::{Color, Variant};

/// There, these keep the castling and the double step of chess, for which they lack the pieces.
const UNUSED_CHESS_RULES: &str = "threekings fox-and-hounds isolation isolation7x7 snailtrail joust amazons";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// A built-in variant as Fairy-Stockfish's game of that name has it.
    Parent,
    /// Our own rules.
    Export,
}

/// The keys of `variant` that no section can say, whatever their values.
pub fn unsayable(variant: &Variant) -> Vec<&'static str> {
    let rules = variant.rules();
    let castles_unlike = |wing: usize| {
        let both = rules.castles[wing].zip(rules.castles[2 + wing]);
        both.is_some_and(|(white, black)| {
            let file = |square| rules.size.file(square);
            file(white.king_from) == file(black.king_from) && file(white.king_to) != file(black.king_to)
        })
    };
    let keys = [
        (rules.size.is_large(), "a board of more than 12 files or 10 ranks"),
        (rules.shift.is_some(), "bishop.shift"),
        (rules.unmoved.swap, "bishop.swap"),
        (rules.pawn.veteran_rank != 0, "pawn.veteran_rank"),
        (rules.pawn.backward, "pawn.backward"),
        (rules.self_capture, "self_capture"),
        (rules.castling_banned_plies > 0, "castling.banned_plies"),
        (rules.shuffle, "shuffle"),
        (rules.unmoved.king_avoids_check, "king.first_move_through_check"),
        (rules.royal.together, "royal.together"),
        (rules.end.verdicts.impasse_points > 0, "end.impasse_points"),
        (rules.turns.grows, "turn.grows"),
        (rules.turns.moves > 1, "turn.moves"),
        (rules.turns.first_moves > 1, "turn.first_moves"),
        (rules.castles_any_distance, "castling.any_distance"),
        ([0, 1].into_iter().any(castles_unlike), "castling that differs by side"),
        (rules.shooters().any(), "captures without moving"),
        (
            rules.piece_types.iter().any(|piece| piece.movement.gaits.contains_key(&crate::Gait::Bent)),
            "moves of several legs",
        ),
    ];
    keys.into_iter().filter_map(|(is_used, key)| is_used.then_some(key)).collect()
}

/// Where captures have effects, Fairy-Stockfish has a pseudo-royal commoner in place of the king.
fn has_true_king(rules: &Rules) -> bool {
    rules.royals().has(PieceType::KING) && !rules.captures.has_casualties()
}

fn region_text(size: Size, squares: U256) -> String {
    if !squares.any() { "-".into() } else { Region::of(size, squares).text() }
}

fn letters_text(letters: &str) -> String {
    if letters.is_empty() { "-".into() } else { letters.to_lowercase() }
}

/// Each key and its value.
pub fn describe(variant: &Variant, purpose: Purpose) -> Vec<(String, String)> {
    let (rules, mut keys) = (variant.rules(), Vec::<(String, String)>::new());
    let (size, end, promotion) = (rules.size, &rules.end, &rules.promotion);
    let mut put = |key: &str, value: &dyn ToString| {
        keys.retain(|known| known.0 != key);
        keys.push((key.into(), value.to_string()));
    };
    let for_the_stuck = |outcome| match outcome {
        Outcome::Win => "loss",
        Outcome::Loss => "win",
        Outcome::Draw => "draw",
    };
    put("maxRank", &size.ranks);
    put("maxFile", &size.files);
    put("startFen", &variant.start().fen());
    pieces::describe(variant, purpose, &mut put);
    let keeps_chess_rules =
        purpose == Purpose::Parent && UNUSED_CHESS_RULES.split(' ').any(|name| name == variant.name());
    if has_choices(rules) {
        put("pawnTypes", &"p");
    }
    if !rules.pawn.resets_clock && !rules.pawn.double_step_resets_clock {
        put("nMoveRuleTypes", &"-");
    }
    put("mandatoryPawnPromotion", &!promotion.optional);
    put(
        "immobilityIllegal",
        &(promotion.blocked || rules.piece_types.iter().any(|piece| piece.dead_squares != [U256::EMPTY; 2])),
    );
    put("sittuyinPromotion", &promotion.in_place);
    put("checking", &rules.checks_allowed);
    put("mustCapture", &rules.must_capture);
    // Unless a count takes their place, it has the fifty moves even where the published rules do not.
    let has_fifty =
        purpose == Purpose::Parent && end.counting == Counting::None && !rules.has_promoted_sides();
    let unlimited = if has_fifty { 50 } else { 0 };
    put("nMoveRule", &if rules.clock_limit == u16::MAX { unlimited } else { rules.clock_limit / 2 });
    put("stalemateValue", &for_the_stuck(rules.stalemate));
    put("checkmateValue", &for_the_stuck(end.checkmate));
    put("flagMove", &(end.goal_reply || end.goal_survives));
    put("checkCounting", &(end.checks_to_win > 0));
    put("countingRule", &end.counting.to_toml().trim_matches('"'));
    put("gating", &(end.counting == Counting::Cambodian || rules.has_gating()));
    put("cambodianMoves", &(end.counting == Counting::Cambodian));
    put("castling", &(variant.has_castling() || keeps_chess_rules));
    put("chess960", &rules.chess960);
    for color in Color::BOTH {
        let (side, region) = (color.index(), |squares| region_text(size, squares));
        if has_choices(rules) || rules.has_promoted_sides() {
            put(&of_side("promotionRegion", color), &region(promotion.squares[side]));
            let choices =
                rules.pawn_promotions(color).types().filter(|&own| rules.piece(own).unpromoted.is_none());
            put(&of_side("promotionPieceTypes", color), &letters_text(&rules.letters(choices.collect())));
        } else if purpose == Purpose::Export {
            put(&of_side("promotionRegion", color), &"-");
        }
        put(&of_side("tripleStepRegion", color), &region(variant.pawn_zones(color).triple_step));
        if !keeps_chess_rules {
            put(&of_side("doubleStepRegion", color), &region(rules.pawn.double_step_squares[side]));
        }
        if rules.pawn.safe_passes != [U256::EMPTY; 2] {
            put(&of_side("enPassantRegion", color), &region(own_ranks(size, !color, |rank| rank == 3)));
        }
        let pawns = rules.other_pawn_types().types().chain([PieceType::PAWN]);
        let pawns = rules.letters(pawns.filter(|own| rules.start_counts[side][own.index()] > 0).collect());
        for key in ["promotionPawnTypes", "nMoveRuleTypes"]
            .into_iter()
            .filter(|_| pawns.contains(|letter| letter != 'P'))
        {
            put(&of_side(key, color), &letters_text(&pawns));
        }
        if end.goals[side].squares.any() {
            put(&of_side("flagRegion", color), &region(end.goals[side].squares));
            put(
                &of_side("flagPiece", color),
                &match rules.letters(end.goals[side].piece_types) {
                    _ if end.goals[side].piece_types == rules.types().collect() => "*".into(),
                    letters => letters_text(&letters),
                },
            );
        }
    }
    for (right, castle) in rules.castles.into_iter().enumerate() {
        let Some(castle) = castle else { continue };
        put(["castlingKingsideFile", "castlingQueensideFile"][right % 2], &size.file_letter(castle.king_to));
        put("castlingRank", &(size.own_rank(Color::BOTH[right / 2], castle.king_to) + 1));
        put("castlingRookPieces", &letters_text(&rules.letters(rules.partners)));
        put("castlingKingPiece", &"k");
    }
    put("oppositeCastling", &rules.castling_is_opposite);
    let limit = |own: PieceType| match rules.piece(own).promotion_limit {
        0 if promotion.lost_only && promotion.pieces.contains(&own) => rules.start_counts[0][own.index()],
        limit => limit,
    };
    let limits = rules
        .types()
        .filter(|&own| limit(own) > 0)
        .map(|own| format!("{}:{}", rules.letter(own), limit(own)));
    if let Some(limits) =
        Some(Vec::from_iter(limits).join(" ").to_lowercase()).filter(|text| !text.is_empty())
    {
        put("promotionLimit", &limits);
    }
    if !rules.pawn.en_passant {
        put("enPassantRegion", &"-");
    }
    if let Some(color) = end.draw_odds {
        put("materialCounting", &format!("{color}drawodds").to_lowercase());
    }
    let bare_king = match end.bare_king {
        BareKing::PlaysOn => None,
        BareKing::LosesAfterReply => Some(("loss", "2", "true")),
        BareKing::Loses => Some(("loss", "0", "false")),
        BareKing::Draws => Some(("draw", "0", "false")),
        BareKing::Wins => Some(("win", "0", "false")),
    };
    if let Some((value, theirs, claim)) = bare_king {
        let counts = [("PieceTypes", "*"), ("PieceCount", "1"), ("OpponentPieceCount", theirs)];
        for (key, value) in counts.into_iter().chain([("Value", value), ("Claim", claim)]) {
            put(&format!("extinction{key}"), &value);
        }
    }
    describe_extinction(rules, purpose, &mut put);
    describe_effects(rules, &mut put);
    describe_verdicts(rules, &mut put);
    keys
}

type Put<'a> = &'a mut dyn FnMut(&str, &dyn ToString);

fn describe_verdicts(rules: &Rules, put: Put) {
    let verdicts = &rules.end.verdicts;
    for (key, is_set) in [
        ("flyingGeneral", !rules.kings_may_face),
        ("makpongRule", rules.royal.may_not_flee),
        ("bikjangRule", verdicts.bikjang),
        ("perpetualCheckIllegal", rules.end.perpetual_check_loses),
        ("moveRepetitionIllegal", verdicts.shuttling_loses),
        ("pass", rules.passing == Passing::Always),
        ("passOnStalemate", rules.passing == Passing::WhenStuck),
        ("shatarMateRule", verdicts.mate_needs.any()),
        ("flagPieceSafe", verdicts.goal_must_be_safe),
        ("flagPieceBlockedWin", verdicts.goal_may_be_blocked),
        ("connectDiagonal", verdicts.connect_diagonally),
        (
            "nFoldValueAbsolute",
            [RepetitionLoser::White, RepetitionLoser::Black].contains(&verdicts.repetition_loser),
        ),
    ] {
        put(key, &is_set);
    }
    let value = match verdicts.repetition_loser {
        RepetitionLoser::None => "draw",
        RepetitionLoser::Mover | RepetitionLoser::Black => "win",
        RepetitionLoser::Opponent | RepetitionLoser::White => "loss",
    };
    put("nFoldValue", &value);
    put("nFoldRule", &rules.repetitions);
    put("flagPieceCount", &verdicts.goal_count);
    put("connectN", &verdicts.connect);
    put("chasingRule", &if verdicts.perpetual_chase_loses { "axf" } else { "none" });
    if verdicts.by_points {
        put("materialCounting", &if verdicts.white_lead > 0 { "janggi" } else { "unweighted" });
    } else if rules.end.draw_odds.is_none() {
        put("materialCounting", &"none");
    }
}

fn describe_extinction(rules: &Rules, purpose: Purpose, put: Put) {
    let extinction = rules.end.extinction;
    let pseudo_royals =
        rules.types_where(|piece| piece.is_royal && !(piece.letter == 'K' && has_true_king(rules)));
    let (types, count, wins) = match rules.royal.last {
        _ if extinction.of_all => ("*".into(), extinction.count, extinction.wins),
        _ if extinction.exists() => (rules.letters(extinction.types[0]), extinction.count, extinction.wins),
        0 if rules.has_king && pseudo_royals.has(PieceType::KING) => ("K".into(), 0, false),
        last if pseudo_royals.any() => {
            (rules.letters(pseudo_royals), last.checked_sub(1).unwrap_or(64), false)
        }
        // Antichess ends by extinction there, and a move later by stalemate here.
        _ if purpose == Purpose::Parent && !rules.royals().any() && rules.stalemate == Outcome::Loss => {
            ("*".into(), 0, true)
        }
        _ => return,
    };
    put("extinctionPieceTypes", &letters_text(&types));
    put("extinctionPieceCount", &count);
    put("extinctionValue", &if wins { "win" } else { "loss" });
    put("extinctionPseudoRoyal", &pseudo_royals.any());
    put("dupleCheck", &rules.royal.duple_check);
    put("stalematePieceCount", &rules.end.stalemate_by_count);
    if rules.type_of('K').is_some() {
        put("castlingKingPiece", &"k");
    }
}

fn describe_effects(rules: &Rules, put: Put) {
    let (size, captures) = (rules.size, rules.captures);
    put("blastOnCapture", &captures.explodes);
    for (key, types) in [
        ("blastImmuneTypes", captures.immune),
        ("mutuallyImmuneTypes", captures.mutually_immune),
        ("petrifyOnCaptureTypes", captures.petrifying),
    ] {
        put(key, &letters_text(&rules.letters(types)));
    }
    let rule = match rules.walls.rule {
        Walling::None => "none",
        Walling::Duck => "duck",
        Walling::Anywhere => "static",
        Walling::Arrow => "arrow",
        Walling::Trail => "past",
    };
    put("wallingRule", &rule);
    if rules.walls.banned.any() {
        // A child may have a larger board.
        let grid = Size::LARGEST_SMALL;
        let banned = Region::of(size, rules.walls.banned).within(grid);
        put("wallingRegion", &Region::of(grid, own_ranks(grid, Color::White, |_| true) & !banned).text());
    }
    let Some(drops) = rules.drops else { return };
    put("pieceDrops", &drops.as_move);
    put("seirawanGating", &drops.gating);
    put("capturesToHand", &drops.captured);
    put("dropLoop", &(drops.captured && !drops.demote));
    put("mustDrop", &drops.compulsory);
    put("dropOppositeColoredBishop", &drops.opposite_bishops);
    put("castlingDroppedPiece", &rules.castling_by_drop);
    put("dropPromoted", &drops.promoted);
    put("dropChecks", &drops.may_check);
    let (pawn, first_rank) =
        (rules.piece(PieceType::PAWN).drop_region[0], own_ranks(size, Color::White, |rank| rank == 1));
    put("firstRankPawnDrops", &(!rules.has_other_pawns && (pawn & first_rank).any()));
    put("promotionZonePawnDrops", &(!rules.has_other_pawns && (pawn & rules.promotion.squares[0]).any()));
    let regions = [0, 1]
        .map(|side| rules.piece_types.iter().fold(rules.holes, |all, piece| all | piece.drop_region[side]));
    for (color, region) in Color::BOTH.into_iter().zip(regions) {
        if region.count() as usize != size.area() {
            put(&of_side("dropRegion", color), &region_text(size, region));
        }
    }
    for piece in rules.types().filter(|&own| rules.can_be_held(own)).map(|own| rules.piece(own)) {
        if piece.drops_per_file > 0
            || (piece.drop_region == [U256::EMPTY; 2] && (regions[0] & !first_rank).any())
        {
            put("dropNoDoubled", &piece.letter.to_ascii_lowercase());
            put("dropNoDoubledCount", &piece.drops_per_file);
        }
        if piece.drop_may_not_mate {
            put("shogiPawnDropMateIllegal", &true);
        }
        if piece.letter == 'R' && piece.drop_region[0] == first_rank && regions[0] != first_rank {
            put("sittuyinRookDrop", &true);
        }
    }
}
