//! The shared case files, and the endings that each variant changes.

use std::collections::BTreeMap;

use serde_json::Value;
use symchess_core::{Color, GameResult, Perft, Status, Variant};

use crate::{case_file, input_case, played, position};

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn words(list: &Value) -> String {
    list.as_array().unwrap().iter().map(text).collect::<Vec<_>>().join(" ")
}

#[test]
fn perft_tables() {
    let files = ["perft.tsv", "perft-family.tsv", "perft-fairy.tsv"].map(case_file);
    for row in files.iter().flat_map(|file| file.lines().skip(1)) {
        let fields: Vec<&str> = row.split('\t').collect();
        let start = position(fields[0], fields[1]);
        for (depth, expected) in (1..).zip(fields[2].split(' ')) {
            assert_eq!(Perft::new().count(&start, depth).to_string(), expected, "depth {depth} of {row}");
        }
    }
}

#[test]
fn perft_of_the_swap_and_the_conversion() {
    for row in case_file("perft-bishops.tsv").lines().skip(1) {
        let fields: Vec<&str> = row.split('\t').collect();
        let game = played(Variant::builtin(fields[0]).unwrap().start(), fields[1]);
        // The FEN must hold the whole state.
        let read = position(fields[0], &game.position().fen());
        assert_eq!(read.key(), game.position().key(), "{row}");
        for (depth, expected) in (1..).zip(fields[2].split(' ')) {
            assert_eq!(Perft::new().count(&read, depth).to_string(), expected, "depth {depth} of {row}");
        }
    }
}

#[test]
fn hashed_parallel_perft_gives_the_published_count() {
    let start = Variant::builtin("chess").unwrap().start();
    assert_eq!(Perft::new().hash_megabytes(1).parallel().count(&start, 6), 119_060_324);
}

#[test]
fn awkward_positions() {
    for line in case_file("rules.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let game = played(position(text(&case["variant"]), text(&case["fen"])), text(&case["play"]));
        let (now, why) = (game.position(), &case["why"]);
        assert_eq!(now.fen(), case["final_fen"], "{why}");
        assert_eq!(game.status().as_str(), case["status"], "{why}");
        let legal: BTreeMap<String, String> =
            now.legal_moves().iter().map(|&mv| (now.uci(mv), now.san(mv))).collect();
        assert_eq!(serde_json::to_value(&legal).unwrap(), case["legal"], "{why}");
        for (uci, san) in legal {
            assert_eq!(now.uci(now.parse_move(&san).unwrap()), uci, "{why}");
        }
    }
}

#[test]
fn fen_cases() {
    let (fen, expected) = input_case("fen-missing-fields");
    assert_eq!(position("chess", text(&fen)).fen(), expected["fen"]);
    let (fen, expected) = input_case("fen-over-256-moves-modern");
    assert_eq!(position("modern", text(&fen)).legal_moves().len(), expected["legal_moves"]);
    let (input, expected) = input_case("fen-rook-takes-rook");
    let game = played(position("chess", text(&input["fen"])), &words(&input["moves"]));
    assert_eq!(game.position().fen(), expected["fen"]);
    for id in ["fen-castling-no-rook", "fen-ep-no-victim", "fen-opponent-in-check"] {
        let (fen, expected) = input_case(id);
        let error = Variant::builtin("chess").unwrap().position(text(&fen)).unwrap_err().to_string();
        assert!(error.contains(text(&expected["error"])), "{error}");
    }
}

#[test]
fn draw_cases() {
    let start = |id| position("chess", text(&input_case(id).0["fen"]));
    let id = "draw-repetition-legal-ep";
    assert_eq!(played(start(id), &words(&input_case(id).0["moves"])).status(), Status::Ongoing);
    assert_eq!(played(start("draw-mate-on-ply-100"), "b1b8").status(), Status::Checkmate);
    assert_eq!(played(start("draw-mate-on-ply-100"), "b1b2").status(), Status::FiftyMoves);
    assert_eq!(start("draw-knight-vs-knight").status(), Status::Ongoing);
    assert_eq!(played(start("draw-knight-vs-knight"), "d5c7").result(), GameResult::Win(Color::White));
}

#[test]
fn a_lone_knight_wins_by_stalemate_where_that_wins() {
    let fen = "k7/8/1K6/8/1N6/8/8/8 w";
    assert_eq!(position("chess", fen).status(), Status::InsufficientMaterial);
    assert_eq!(position("stalemate-win", fen).status(), Status::Ongoing);
    assert_eq!(played(position("stalemate-win", fen), "Nc6").result(), GameResult::Win(Color::White));
    assert_eq!(
        played(position("chess+end.stalemate=loss", fen), "Nc6").result(),
        GameResult::Win(Color::Black)
    );
    assert_eq!(position("chess+pieces.N=NW", fen).status(), Status::Ongoing);
}

#[test]
fn castling_is_banned_for_exactly_twenty_plies() {
    let can_castle = |turn: &str| {
        position("no-castling-10", &format!("r3k2r/8/8/8/8/8/8/R3K2R {turn}")).parse_move("O-O").is_ok()
    };
    assert!(!can_castle("b KQkq - 0 10"));
    assert!(can_castle("w KQkq - 0 11"));
    let before_the_ban_ends = position("no-castling-10", "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 9");
    let plain = Perft::new().count(&before_the_ban_ends, 5);
    assert_eq!(Perft::new().hash_megabytes(4).count(&before_the_ban_ends, 5), plain);
}

#[test]
fn limits_of_moves_and_repetitions_can_be_changed() {
    let after =
        |variant: &str, moves: &str| played(Variant::builtin(variant).unwrap().start(), moves).status();
    assert_eq!(after("chess+end.repetitions=2", "Nf3 Nf6 Ng1 Ng8"), Status::Repetition);
    assert_eq!(after("chess+end.repetitions=0", &"Nf3 Nf6 Ng1 Ng8 ".repeat(3)), Status::Ongoing);
    assert_eq!(after("chess+end.move_rule=2", "Nf3 Nf6 Nc3 Nc6"), Status::FiftyMoves);
    assert_eq!(after("pawn-back+end.move_rule=1", "e4 e5"), Status::FiftyMoves);
}
