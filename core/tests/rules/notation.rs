//! SAN, PGN and EPD as people and programs write them.

use serde_json::json;
use symchess_core::pgn::{self, PgnError, PgnGame};
use symchess_core::{Epd, GameResult, Variant};

use crate::{input_case, played, position};

pub fn read(variant: &str, bytes: &[u8]) -> Vec<Result<PgnGame, PgnError>> {
    pgn::Reader::new(&Variant::builtin(variant).unwrap(), bytes).collect()
}

pub fn main_line(read: &PgnGame) -> String {
    read.game.moves().iter().map(|&mv| read.game.start().uci(mv)).collect::<Vec<_>>().join(" ")
}

#[test]
fn pgn_cases() {
    for id in ["zero-castling", "promotion-no-equals", "bom", "crlf", "nested-variations", "missing-result"] {
        let (text, expected) = input_case(&format!("pgn-{id}"));
        let games: Vec<PgnGame> =
            read("chess", text.as_str().unwrap().as_bytes()).into_iter().map(Result::unwrap).collect();
        assert_eq!(json!(games.iter().map(main_line).collect::<Vec<_>>()), expected["mainlines"], "{id}");
        assert_eq!(
            json!(games.iter().map(|g| g.result.as_str()).collect::<Vec<_>>()),
            expected["results"],
            "{id}"
        );
        if let Some(written) = expected.get("written") {
            let mut sans = Vec::new();
            games[0].game.replay(|position, mv| sans.push(position.san(mv)));
            assert_eq!(&json!(sans), written);
        }
        if let Some(event) = expected.get("event") {
            assert_eq!(games[0].tag("event"), event.as_str());
        }
    }
}

#[test]
fn a_pinned_knight_needs_no_disambiguation() {
    let pinned = position("chess", input_case("pgn-pinned-knight").0["fen"].as_str().unwrap());
    let mv = pinned.parse_move("Nf3").unwrap();
    assert_eq!((pinned.uci(mv).as_str(), pinned.san(mv).as_str()), ("h2f3", "Nf3"));
    assert_eq!(pinned.parse_move("Nhf3"), Ok(mv));
    assert!(pinned.parse_move("Ndf3").unwrap_err().to_string().starts_with("illegal"));
}

#[test]
fn loose_spellings_of_a_move_are_read() {
    let start = Variant::builtin("chess").unwrap().start();
    for text in ["Nf3", "nf3", "NF3", "Ng1-f3", "g1f3", "G1F3", "g1-f3", "Nf3!?", " Nf3 "] {
        assert_eq!(start.uci(start.parse_move(text).unwrap()), "g1f3", "{text}");
    }
    assert_eq!(start.uci(start.parse_move("B2B4").unwrap()), "b2b4");
}

#[test]
fn modern_chess_castles_by_the_name_of_the_wing() {
    let castled = |turn: &str, text| {
        let position = position("modern", &format!("r3k3r/9/9/9/9/9/9/9/R3K3R {turn} KQkq"));
        position.uci(position.parse_move(text).unwrap())
    };
    assert_eq!([castled("w", "0-M-0"), castled("w", "0-Q-0")], ["e1c1", "e1g1"]);
    assert_eq!([castled("b", "0-M-0"), castled("b", "O-Q-O")], ["e9g9", "e9c9"]);
}

#[test]
fn an_illegal_move_is_explained() {
    for (fen, text, reason) in [
        ("k8/9/9/9/9/9/2B~6/9/K7R w", "c3c4", "no shift left"),
        ("k8/9/9/9/9/2p6/2B6/9/K8 w", "c3c4", "shift cannot capture"),
        ("k8/9/9/9/4P4/9/9/9/K8 w", "e5d5", "veteran"),
        ("k8/4P4/9/9/9/9/9/9/K8 w", "e9", "must promote"),
        ("k8/4P4/9/9/9/9/9/9/K8 w", "e9=Q", "never promotes to Q"),
        ("k8/4P4/9/9/9/9/9/9/K1RR5 w", "e9=R", "no vacancy"),
        ("k3r4/9/9/9/9/9/4N4/9/4K4 w", "Nd5", "expose the king"),
        ("k4r3/9/9/9/9/9/9/9/4K3R w K", "O-O", "attacked square"),
        ("8k/9/9/3Pp4/9/9/9/9/K8 w - e7", "de7", "play dxe7"),
        ("8k/9/3P5/3P5/9/9/9/9/K8 w", "de7", "ambiguous"),
    ] {
        let error = position("russian", fen).parse_move(text).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn a_bad_game_spoils_only_itself() {
    let text = b"[Event \"a\"]\n\n1. e4 {open\n\n[Event \"b\"]\n[White \"M\xfcller\"]\n\n1. e4 e5 1-0\n\n\
                 [Event \"c\"]\n\n1. e4\ne5 2. -- Nc6 0-1\n\n[Event \"d\"]\n\n1. d4 (1. e4 *\n[Event \"e\"]\r\r1.c4 *";
    let games = read("chess", text);
    let errors: Vec<String> =
        games.iter().filter_map(|game| Some(game.as_ref().err()?.to_string())).collect();
    assert!(errors[0].starts_with("line 3: a comment is never closed"), "{errors:?}");
    assert!(errors[1].starts_with("line 13: at 2. illegal move \"--\""), "{errors:?}");
    assert!(errors[2].starts_with("line 17: a variation is never closed"), "{errors:?}");
    assert_eq!(games[1].as_ref().unwrap().tag("White"), Some("M\u{fffd}ller"));
    assert_eq!((games.len(), main_line(games[4].as_ref().unwrap()).as_str()), (5, "c2c4"));
}

#[test]
fn oversized_pgn_is_refused() {
    for (text, cause) in
        [("(".repeat(9999), "nest"), ("e".repeat(2 << 20), "1 MiB"), ("\0\n".into(), "not a text")]
    {
        assert!(read("chess", text.as_bytes())[0].as_ref().unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn tags_stay_text() {
    let name = "x\"] [Result \"0-1\"] \\";
    let game = played(position("russian", "8k/9/9/3P5/9/9/9/9/K8 b - - 3 7"), "Kh9 de6");
    let written = pgn::write(&game, GameResult::Draw, &[("White", name)]);
    assert!(written.contains("7... Kh9 8. de6 1/2-1/2"), "{written}");
    let back = read("russian", written.as_bytes()).remove(0).unwrap();
    assert_eq!((back.tag("White"), back.result), (Some(name), GameResult::Draw));
    assert!(read("modern", written.as_bytes())[0].as_ref().unwrap_err().to_string().contains("Variant tag"));
}

#[test]
fn epd_cases() {
    let chess = Variant::builtin("chess").unwrap();
    let (line, expected) = input_case("epd-ep-last-field");
    let position = Epd::parse(&chess, line.as_str().unwrap()).unwrap().position;
    assert_eq!((json!(position.fen()), position.legal_moves().len()), (expected["fen"].clone(), 7));
    let (lines, expected) = input_case("epd-counters");
    for line in lines.as_array().unwrap() {
        let epd = Epd::parse(&chess, line.as_str().unwrap()).unwrap();
        assert_eq!(epd.position.fen(), expected["fen"]);
        assert_eq!(epd.operand("id"), expected["id"].as_str());
    }
}

#[test]
fn a_piece_that_cannot_promote_is_no_rival_of_one_that_does() {
    // Only the bishop on e6 leaves the zone. The names are Fairy-Stockfish's.
    let both = position("euroshogi", "3k4/8/4B3/8/2B5/8/8/3K4[] w - - 0 1");
    for (uci, san) in [("e6d5+", "Bd5=H"), ("c4d5", "Bd5")] {
        let mv = both.parse_move(uci).unwrap();
        assert_eq!((both.san(mv).as_str(), both.parse_move(san)), (san, Ok(mv)));
    }
}
