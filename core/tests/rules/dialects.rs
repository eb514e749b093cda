//! Other programs' files and habits: the cases of `dialects.json`, and their relatives.

use serde_json::{Value, json};
use symchess_core::pgn::{self, PgnGame};
use symchess_core::{Epd, Game, GameResult, Variant};

use crate::notation::{main_line, read};
use crate::{case_file, played, position};

fn case(id: &str) -> Value {
    let cases: Vec<Value> = serde_json::from_str(&case_file("dialects.json")).unwrap();
    cases.into_iter().find(|case| case["id"] == id).unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn good_games(variant: &str, pgn: &str) -> Vec<PgnGame> {
    read(variant, pgn.as_bytes()).into_iter().map(Result::unwrap).collect()
}

/// For each game its moves and warnings, or its error.
fn outcomes(variant: &str, pgn: &str) -> Vec<String> {
    let good =
        |game: PgnGame| game.warnings.iter().fold(main_line(&game), |text, why| format!("{text} ({why})"));
    read(variant, pgn.as_bytes()).into_iter().map(|game| game.map_or_else(|e| e.to_string(), good)).collect()
}

fn outcomes_of_case(id: &str) -> Vec<String> {
    let case = case(id);
    outcomes(text(&case["variant"]), text(&case["input"]))
}

#[test]
fn the_cases_with_main_lines() {
    for id in ["no-tags", "grand-ranks-from-zero", "xboard-castling-nine-files", "result-zero-zero"] {
        let case = case(&format!("pgn-{id}"));
        let games = good_games(text(&case["variant"]), text(&case["input"]));
        assert_eq!(json!(games.iter().map(main_line).collect::<Vec<_>>()), case["expected"]["mainlines"]);
        if let Some(results) = case["expected"].get("results") {
            assert_eq!(&json!(games.iter().map(|game| game.result.as_str()).collect::<Vec<_>>()), results);
        }
    }
}

#[test]
fn the_fen_cases_are_read_as_fen_and_as_epd() {
    for id in
        ["shredder-letters", "shredder-letters-ten-files", "no-castling-field", "no-castling-or-ep-field"]
    {
        let case = case(&format!("fen-{id}"));
        let position = position(text(&case["variant"]), text(&case["input"]));
        assert_eq!(position.fen(), case["expected"]["fen"]);
        if let Some(count) = case["expected"].get("legal_moves") {
            assert_eq!(position.legal_moves().len(), *count);
        }
        let epd = Epd::parse(position.variant(), &format!("{} id \"x\";", text(&case["input"]))).unwrap();
        assert_eq!((epd.position.fen(), epd.operand("id")), (position.fen(), Some("x")));
    }
}

#[test]
fn short_fens_and_their_operations() {
    let pieces = "4k3/8/8/8/3pP3/8/8/4K2R";
    for (variant, short, full, opcode) in [
        ("no-castling", "b e3 0 9 bm Kd7;", "b - e3 0 9", "bm"),
        ("no-castling", "b e3 bm Kd7; fmvn 4;", "b - e3 0 4", "bm"),
        ("no-castling", "b - c3 \"note\";", "b - - 0 1", "c3"),
        ("no-castling", "b - D1 7;", "b - - 0 1", "D1"),
        ("pawn-one-square", "b K 2 9 ;D1 6", "b K - 2 9", "D1"),
        ("pawn-one-square+castling.king_steps=0", "b id \"x\";", "b - - 0 1", "id"),
        ("chess", "b H e3 id \"x\";", "b K e3 0 1", "id"),
    ] {
        let epd = Epd::parse(&Variant::builtin(variant).unwrap(), &format!("{pieces} {short}")).unwrap();
        assert_eq!((epd.position.fen(), &*epd.operations[0].0), (format!("{pieces} {full}"), opcode));
    }
    let chess = Variant::builtin("chess").unwrap();
    for (fields, cause) in
        [("b G - 0 1", "files of rooks"), ("b K e9 0 1", "en passant"), ("b A", "no rook on a1")]
    {
        let error = Epd::parse(&chess, &format!("{pieces} {fields}")).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_king_that_takes_its_rook_castles() {
    let case = case("uci-king-takes-rook");
    let moves = text(&case["input"][0]).split_once("moves").unwrap().1;
    let game = played(Variant::builtin("chess").unwrap().start(), moves);
    assert_eq!(game.position().fen(), case["expected"]["fen"]);

    let open = position("self-capture", "4k3/8/8/8/8/8/8/R3K2R w Q");
    for text in ["e1a1", "O–O–O"] {
        assert_eq!(open.uci(open.parse_move(text).unwrap()), "e1c1");
    }
    assert!(open.parse_move("e1h1").unwrap_err().to_string().contains("already moved"));
    assert!(open.parse_move("Kxa1").unwrap_err().to_string().contains("castling is written O-O-O"));
}

#[test]
fn a_result_must_agree_with_the_board() {
    assert_eq!(
        outcomes_of_case("pgn-result-against-mate"),
        ["line 1: the result is 1-0, but the game ends in checkmate, which is 0-1"]
    );
    let stalemate = "[FEN \"k7/8/1K6/8/8/8/8/6Q1 w\"]\n1. Qh2 1-0";
    assert!(outcomes("chess", stalemate)[0].contains("stalemate, which is 1/2-1/2"));
    assert_eq!(outcomes("stalemate-win", stalemate), ["g1h2"]);
    assert!(outcomes("chess", "[FEN \"k7/8/8/8/8/8/r7/K7 w\"]\n1. Kxa2 0-1")[0].contains("insufficient"));
    // Nobody claimed the draw.
    assert_eq!(good_games("chess", &format!("{} 1-0", "Nf3 Nf6 Ng1 Ng8 ".repeat(2))).len(), 1);
    assert_eq!(outcomes("chess", "[FEN \"k7/8/8/8/8/8/8/KR6 w - - 99 80\"]\n80. Rb2 1-0"), ["b1b2"]);
}

#[test]
fn a_variant_tag_must_agree_with_the_rules() {
    for (id, tag) in [
        ("kingofthehill", "kingofthehill"),
        ("3check", "3check"),
        ("gothic", "gothic"),
        ("standard", "Standard"),
    ] {
        let outcomes = outcomes_of_case(&format!("pgn-variant-{id}"));
        assert!(
            outcomes[0].starts_with(&format!("line 1: the Variant tag says \"{tag}\", not")),
            "{outcomes:?}"
        );
    }
    let outcome = |variant, tag| outcomes(variant, &format!("[Variant \"{tag}\"]\n1. a3 *")).remove(0);
    for (variant, tag) in [
        ("chess", "Standard"),
        ("chess", "From Position"),
        ("chess", "chess+pieces.Q=RB"),
        ("no-castling", "nocastle"),
        ("los-alamos", "Los Alamos Chess"),
        ("pawn-back+name=atomic", "Atomic"),
        ("pawn-back+name=kingofthehill", "King of the Hill"),
    ] {
        assert_eq!(outcome(variant, tag), "a2a3", "{tag}");
    }
    for tag in ["Three-Check", "Chess 960", "Antichess", "pawnback", "chess+self_capture=true"] {
        assert!(outcome("chess", tag).starts_with("line 1: the Variant tag"), "{tag}");
    }
    // The user's own rules may be those that the tag means.
    for (variant, tag) in [("chess", "club rules"), ("capablanca+pawn.sideways=true", "falcon")] {
        assert!(outcome(variant, tag).starts_with(&format!("a2a3 (line 1: the Variant tag says \"{tag}\"")));
    }
}

#[test]
fn openings_may_come_from_another_game() {
    let (torpedo, input) =
        (Variant::builtin("torpedo").unwrap(), case("pgn-variant-standard")["input"].clone());
    let game = pgn::Reader::new(&torpedo, text(&input).as_bytes()).for_openings().next().unwrap().unwrap();
    assert_eq!((main_line(&game).as_str(), game.warnings.len()), ("d2d4 g8f6", 1));
}

#[test]
fn games_do_not_run_together() {
    let games = good_games("chess", text(&case("pgn-only-fen-tags")["input"]));
    let starts: Vec<_> = games.iter().map(|game| (game.line, game.game.start().fen())).collect();
    assert_eq!(
        starts,
        [(1, "7k/8/8/8/8/8/R7/K7 w - - 0 1".into()), (3, "7k/8/8/8/8/8/Q7/K7 b - - 0 1".into())]
    );

    let games =
        good_games("chess", "[Round \"1\"]\n[White \"a\"]\n\n[Round \"2\"]\n[White \"b\"]\n\n1. e4 *");
    let rounds: Vec<_> = games.iter().map(|game| (game.line, game.tag("Round"), game.tags.len())).collect();
    assert_eq!(rounds, [(1, Some("1"), 2), (4, Some("2"), 2)]);

    for (pgn, expected) in [
        ("1. e4\n1. d4\n1.c4 c5 1.b3", &["e2e4", "d2d4", "c2c4 c7c5", "b2b3"][..]),
        ("1. e4 {a}\n1... e5 *\n1. d4\n1. ... d5 *\n1. c4 1. c5", &["e2e4 e7e5", "d2d4 d7d5", "c2c4 c7c5"]),
        ("[White \"a\"]\n\n[Black \"b\"]\n\n1. e4", &["e2e4"]),
        (
            "[Result \"1-0\"]\n[Result \"0-1\"]\n1. e4",
            &["line 2: the Result tag says both \"1-0\" and \"0-1\""],
        ),
        ("3. e4 e5\n2. d4", &["e2e4 e7e5 d2d4 (line 2: the move numbers go back from 3 to 2)"]),
    ] {
        assert_eq!(outcomes("chess", pgn), expected);
    }
}

#[test]
fn a_long_or_damaged_line_spoils_only_its_game() {
    let input = &case("pgn-long-line")["input"];
    let games = input["games"].as_array().unwrap().iter();
    let pgn: String =
        games.map(|game| format!("{}\n\n{}\n\n", text(&input["each_with"]), text(game))).collect();
    let long = pgn.replace("COMMENT", &"x ".repeat(1 << 20));
    assert_eq!(outcomes("chess", &long), ["a2a3", "line 7: the line is longer than 1 MiB", "c2c3", "d2d3"]);
    let damaged = outcomes("chess", &pgn.replace("COMMENT", "\0\0"));
    assert!(damaged[1].starts_with("line 7: the line holds zero bytes") && damaged[2..] == ["c2c3", "d2d3"]);
}

#[test]
fn xboard_habits_are_judged_by_the_whole_game() {
    let either = "1. e4 e6 2. d4 d6 *\n";
    assert!(
        outcomes("grand", either)[0]
            .starts_with("e3e4 e8e6 d3d4 d8d6 (line 1: the ranks are read from 1 to 10")
    );
    assert_eq!(outcomes("grand", &format!("1. e5 e6 *\n{either}"))[1], "e3e4 e8e6 d3d4 d8d6");
    assert!(
        outcomes("grand", &format!("1. e4 e5 *\n{either}"))[1].starts_with("e3e5 e8e7 d3d5 d8d7 (line 2")
    );
    assert!(outcomes("grand", "1. e4 e5 2. Qd9 *")[0].contains("from 0 to 9"));

    let both_wings = |moves| outcomes("modern", &format!("[FEN \"4k4/9/9/9/9/9/9/9/R3K3R w KQ\"]\n{moves}"));
    assert_eq!(both_wings("1. O-O-O Ke8 2. Kb1 *"), ["e1c1 e9e8 c1b1"]);
    assert!(
        both_wings("1. O-O-O Ke8 2. Kh1 *")[0].starts_with("e1g1 e9e8 g1h1 (line 1: O-O-O is read as O-O")
    );
    assert!(outcomes("chess", "[FEN \"4k3/8/8/8/8/8/8/4K2R w K\"]\n1. O-O-O *")[0].contains("illegal move"));
}

#[test]
fn pgn_gives_every_start_but_that_of_chess() {
    for (name, has_fen) in [("chess", false), ("torpedo", false), ("no-castling", true), ("russian", true)] {
        let start = Variant::builtin(name).unwrap().start();
        let tags = format!("[SetUp \"1\"]\n[FEN \"{}\"]", start.fen());
        assert_eq!(
            pgn::write(&Game::new(start), GameResult::Unknown, &[]).contains(&tags),
            has_fen,
            "{name}"
        );
    }
}
