//! Our built-in variants as parents of a section, described in the keys that a section would use.

use super::Entry;
use super::draft::{Draft, of_side};
use super::keys::TYPES;
use crate::betza::Movement;
use crate::board::{BareKing, Counting, Outcome, PieceType, Rules, Tier};
use crate::variant::names;
use crate::variant::region::Region;
use crate::variant::value::Value;
use crate::{Color, Variant};

pub fn draft(name: &str) -> Draft {
    let mut draft = Draft::blank();
    let known = names::builtin(name).and_then(|(name, _)| Variant::builtin(name).ok());
    let has_own_rules = |rules: &Rules| {
        let pawn = &rules.pawn;
        rules.shift.is_some()
            || pawn.veteran_rank != 0
            || pawn.backward
            || rules.self_capture
            || rules.castling_banned_plies > 0
            || rules.tier() == Tier::General
    };
    let cause = match (known, names::out_of_reach(name)) {
        (Some(variant), _) if !has_own_rules(variant.rules()) => {
            draft.apply(&describe(&variant));
            return draft;
        }
        (Some(_), _) => {
            "its rules cannot be read from a variants.ini, so name it as the parent of a TOML file".into()
        }
        (None, Some(need)) => format!("it needs {need}"),
        (None, None) => "it is neither a built-in variant nor an earlier section".into(),
    };
    draft.faults.push((Entry::default(), cause));
    draft.is_orphan = true;
    draft
}

/// The key and value that define each piece.
fn pieces(variant: &Variant) -> Vec<(String, String)> {
    let rules = variant.rules();
    let pawn = rules.piece(PieceType::PAWN);
    let double_step = |&(x, _): &(i32, i32)| ["imflnA", "imfnD", "imfrnA"][(x + 1) as usize];
    let mut customs = Vec::new();
    let mut keys = vec![("king".to_owned(), format!("k:{}", rules.piece(PieceType::KING).betza))];
    if rules.has_other_pawns {
        customs.push(format!(
            "p:{}{}",
            pawn.movement.spell(),
            String::from_iter(rules.pawn.double_steps.iter().map(double_step))
        ));
    } else if rules.pawn.sideways {
        customs.push("p:mfsWcfFimfnD".into());
    } else {
        keys.push(("pawn".into(), "p".into()));
    }
    for piece in variant.pieces().skip(1) {
        match TYPES.iter().find(|known| Movement::parse(known.1).as_ref() == Ok(piece.movement)) {
            Some((name, _)) => keys.push(((*name).into(), piece.letter.into())),
            None => customs.push(format!("{}:{}", piece.letter, piece.movement.spell())),
        }
    }
    // Fairy-Stockfish numbers them by letter in every game but Opulent Chess, whose lion comes last.
    customs.sort_by_key(|custom| custom.starts_with('L'));
    keys.extend((1..).zip(customs).map(|(slot, custom)| (format!("customPiece{slot}"), custom)));
    keys
}

fn describe(variant: &Variant) -> Vec<Entry> {
    let (rules, mut keys) = (variant.rules(), pieces(variant));
    let (size, end, promotion) = (rules.size, &rules.end, &rules.promotion);
    let mut put = |key: &str, value: &dyn ToString| keys.push((key.into(), value.to_string()));
    let for_the_stuck = |outcome| match outcome {
        Outcome::Win => "loss",
        Outcome::Loss => "win",
        Outcome::Draw => "draw",
    };
    put("maxRank", &size.ranks);
    put("maxFile", &size.files);
    put("startFen", &variant.start().fen());
    put("pawnTypes", &"p");
    put("mandatoryPawnPromotion", &!promotion.optional);
    put("immobilityIllegal", &promotion.blocked);
    put("checking", &rules.checks_allowed);
    put("nMoveRule", &if rules.clock_limit == u16::MAX { 0 } else { rules.clock_limit / 2 });
    put("stalemateValue", &for_the_stuck(rules.stalemate));
    put("checkmateValue", &for_the_stuck(end.checkmate));
    put("flagMove", &end.goal_reply);
    put("checkCounting", &(end.checks_to_win > 0));
    put("countingRule", &end.counting.to_toml().trim_matches('"'));
    put("gating", &(end.counting == Counting::Cambodian));
    put("cambodianMoves", &(end.counting == Counting::Cambodian));
    put("castling", &variant.has_castling());
    put("chess960", &rules.chess960);
    for color in Color::BOTH {
        let (side, region) = (color.index(), |squares| Region::of(size, squares).text());
        put(&of_side("promotionRegion", color), &region(promotion.squares[side]));
        put(&of_side("promotionPieceTypes", color), &rules.letters(rules.pawn_promotions(color)));
        put(&of_side("doubleStepRegion", color), &region(rules.pawn.double_step_squares[side]));
        if end.has_goal() {
            put(&of_side("flagRegion", color), &region(end.goals[side].squares));
            put(&of_side("flagPiece", color), &"k");
        }
    }
    if let [Some(short), Some(long), ..] = rules.castles {
        put("castlingKingsideFile", &size.file_letter(short.king_to));
        put("castlingQueensideFile", &size.file_letter(long.king_to));
        put("castlingRank", &(size.rank(short.king_to) + 1));
        put("castlingRookPieces", &rules.letters(rules.partners));
    }
    if promotion.lost_only {
        let limit =
            |&kind: &PieceType| format!("{}:{} ", rules.letter(kind), rules.start_counts[0][kind.index()]);
        put("promotionLimit", &String::from_iter(promotion.pieces.iter().map(limit)));
    }
    if !rules.pawn.en_passant {
        put("enPassantRegion", &"-");
    }
    if let Some(color) = end.draw_odds {
        put("materialCounting", &format!("{color}DrawOdds"));
    }
    if end.bare_king == BareKing::LosesAfterReply {
        let counts = [("PieceTypes", "*"), ("PieceCount", "1"), ("OpponentPieceCount", "2")];
        for (key, value) in counts.into_iter().chain([("Value", "loss"), ("Claim", "true")]) {
            put(&format!("extinction{key}"), &value);
        }
    }
    keys.into_iter().map(|(key, value)| Entry { key, value, ..Entry::default() }).collect()
}
