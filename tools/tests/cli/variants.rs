//! The rules that chess lacks and `variants.ini`, through every kind of command.

use crate::{Desk, number};

const INI: &str =
    "[hill:chess]\nflagPiece = k\nflagRegion = d4 e4 d5 e5\n\n[house:chess]\ntwoBoards = true\n";

#[test]
fn an_ini_is_imported_section_by_section() {
    let desk = Desk::new();
    desk.write("v.ini", INI);
    let said = desk.ok("variants import v.ini --out mine");
    assert!(said.contains("twoBoards (line 6): these rules for drops") && said.contains("1 of 2"), "{said}");
    assert!(!desk.path("mine/house.toml").exists());
    for variant in ["mine/hill.toml", "v.ini:hill"] {
        let shown = desk.ok(&format!("show --variant {variant} --moves 'e3 a6 Ke2 a5 Kd3 a4 Kd4' --json"));
        assert!(shown.replace(' ', "").contains("\"status\":\"goal\""), "{shown}");
    }
    desk.fails(1, "variants check v.ini:house", "v.ini, line 5");

    desk.ok("variants import v.ini --out mine");
    desk.write("mine/hill.toml", "parent = 'chess'");
    desk.fails(1, "variants import v.ini --out mine", "is there already, and differs");
    desk.write("none.ini", "[house:bughouse]");
    desk.fails(1, "variants import none.ini --out other", "no section of none.ini can be played");
    desk.fails(2, "show --variant bughouse", "two boards");
}

#[test]
fn uci_offers_the_sections_that_it_can_play() {
    let desk = Desk::new();
    desk.write("v.ini", INI);
    let choose = |name| format!("setoption name UCI_Variant value {name}\n");
    let walk = "position startpos moves e2e3 a7a6 e1e2 a6a5 e2d3 a5a4\ngo depth 2\n";
    let input =
        format!("setoption name VariantPath value v.ini\nuci\n{}{}{walk}", choose("house"), choose("hill"));
    let said = desk.typed("uci", &input);
    assert!(said.contains(" var hill") && !said.contains(" var house"), "{said}");
    assert!(said.contains("twoBoards") && said.contains("score mate 1"), "{said}");
}

#[test]
fn a_file_on_the_variant_path_keeps_a_name_that_was_built_in_later() {
    let desk = Desk::new();
    desk.write("amazon.toml", "parent = 'los-alamos'");
    let said =
        desk.typed("uci", "setoption name VariantPath value .\nsetoption name UCI_Variant value amazon\n");
    assert!(
        said.contains("variant amazon files 6") && said.contains("other rules than the built-in"),
        "{said}"
    );
}

#[test]
fn a_file_that_a_built_in_name_hides_gets_a_warning() {
    let desk = Desk::new();
    desk.write("chess.toml", "parent = 'los-alamos'");
    let said =
        desk.typed("uci", "setoption name VariantPath value .\nsetoption name UCI_Variant value chess\n");
    assert!(said.contains("variant chess files 8") && said.contains("set ./chess.toml"), "{said}");
}

#[test]
fn uci_chess960_writes_castling_as_taking_the_rook() {
    let perft = |option: &str, fen: &str| {
        Desk::new().typed(
            "uci",
            &format!("setoption name UCI_Chess960 value {option}\nposition fen {fen}\ngo perft 1\n"),
        )
    };
    let usual = "4k3/8/8/8/8/8/8/4K2R w K - 0 1";
    assert!(perft("false", usual).contains("e1g1") && !perft("false", usual).contains("e1h1"));
    assert!(perft("true", usual).contains("e1h1") && !perft("true", usual).contains("e1g1"));
    assert!(perft("true", "4k3/8/8/8/8/8/8/1R4KR w HB - 0 1").contains("g1b1"));
}

#[test]
fn runs_name_the_new_endings_and_count_the_new_rules() {
    let desk = Desk::new();
    let variants =
        "--variant 3check --variant racingkings --variant grasshopper --variant modern+bishop.swap=true";
    desk.ok(&format!("balance {variants} --games 6 --nodes 50 --max-plies 200 --weights untuned --out run"));
    let row = |file: &str, variant: &str, name: &str| {
        let mut rows = desk.rows(&format!("run/{file}.csv")).into_iter();
        rows.find(|row| row["variant"].starts_with(variant) && row.values().any(|cell| cell == name))
    };
    for (file, variant, name) in [
        ("terminations", "3check", "checks"),
        ("terminations", "racingkings", "goal"),
        ("rule_usage", "3check", "check"),
        ("rule_usage", "grasshopper", "hop"),
    ] {
        assert!(number(&row(file, variant, name).unwrap(), "games") > 0.0, "{name}");
    }
    assert!(row("rule_usage", "modern", "swap").is_some() && row("terminations", "modern", "goal").is_none());
    let games = desk.read("run/games.csv");
    desk.ok("report run");
    assert_eq!(desk.read("run/games.csv"), games);
}

#[test]
fn shuffled_games_differ_and_survive_pgn() {
    let desk = Desk::new();
    desk.ok("selfplay --variant fischerandom --games 6 --nodes 30 --format csv --out run");
    let mut starts = desk.column("run/games.csv", "start_fen");
    desk.ok("import run/games.pgn --variant fischerandom --out read");
    assert_eq!(desk.column("read/games.csv", "moves"), desk.column("run/games.csv", "moves"));
    assert_eq!(desk.column("read/games.csv", "start_fen"), starts);
    starts.dedup();
    assert!(starts.len() > 2);
}

#[test]
fn weights_and_networks_learn_the_new_terms() {
    let desk = Desk::new();
    desk.write(
        "v.toml",
        "parent = 'los-alamos'\nchecks.to_win = 4\ngoal.squares = '*5'\npieces.N.first_move = 'fD'",
    );
    desk.ok("selfplay --variant v.toml --weights linear --games 300 --nodes 40 --format csv --out run");
    desk.ok("tune run --weights material --out w.toml");
    let weights = desk.read("w.toml");
    for term in ["checks_left", "goal_distance", "unmoved"] {
        let line = weights.split_once(&format!(".{term}]")).unwrap().1.split_once(']').unwrap().0;
        assert!(line.contains(|c| ('1'..='9').contains(&c)), "{term}{line}");
    }
    desk.ok("train run --weights w.toml --epochs 1 --out n.safetensors");
    desk.ok(
        "selfplay --variant v.toml --games 2 --nodes 40 --weights n.safetensors --format csv --out again",
    );
}

#[test]
fn the_referee_tests_and_plays_the_new_rules() {
    let desk = Desk::new();
    for (number, variant) in ["fischerandom", "karouk", "symmetric"].iter().enumerate() {
        let engines = format!("--engine '{}' --engine builtin", crate::BINARY);
        desk.ok(&format!(
            "match --variant {variant} {engines} --nodes 30 --games 2 --max-plies 60 --out m{number}"
        ));
        let ways = desk.column(&format!("m{number}/games.csv"), "termination");
        assert!(
            ways.iter().all(|way| ["checkmate", "checks", "move-limit", "repetition"].contains(&&**way)),
            "{ways:?}"
        );
    }
}

#[test]
fn a_comma_in_a_move_survives_the_command_line_and_both_protocols() {
    let desk = Desk::new();
    let shown = desk.ok("show --variant duck --moves 'e4,e6, d7d5,d5a3'");
    assert!(shown.contains("rnbqkbnr/ppp1pppp/8/3p4/4P3/*7/PPPP1PPP/RNBQKBNR w"), "{shown}");
    let uci = desk.typed("uci --variant duck", "position startpos moves e2e4,e4e6\ngo depth 2\n");
    let xboard = desk.typed("xboard", "xboard\nnew\nvariant duck\nsd 2\nusermove e2e4,e4e6\nping 1\n");
    for (said, start) in [(uci, "bestmove "), (xboard, "move ")] {
        assert!(said.lines().any(|line| line.starts_with(start) && line.contains(',')), "{said}");
    }
}

#[test]
fn an_export_is_a_section_or_names_the_rule_that_no_section_has() {
    let desk = Desk::new();
    desk.write("v.ini", desk.ok("variants export minishogi+name=small"));
    assert!(desk.ok("perft --variant v.ini:small --depth 3").contains("2512"));
    let said = desk.ok("variants export shogi+name=large");
    let (section, _) = said.split_once("warning: no side wins by impasse").unwrap();
    assert!(section.contains("\n# Note: no side wins by impasse"));
    desk.write("v.ini", section);
    assert!(desk.ok("perft --variant v.ini:large --depth 3").contains("25470"));
    desk.fails(1, "variants export marseillais", "turn.moves");
}

#[test]
fn a_person_makes_the_moves_of_a_long_turn_without_passing() {
    let said = Desk::new()
        .typed("play --variant marseillais --level 1 --weights material", "h3\na3\nundo\nb3\nfen\n");
    assert!(
        said.contains("Your move, 2 of 2.") && said.contains("b3") && !said.contains("illegal"),
        "{said}"
    );
    assert!(said.contains("/P1PPPPP1/RNBQKBNR w"), "{said}");
}

#[test]
fn a_variant_without_chess960_is_still_played_under_that_option() {
    let options = "setoption name UCI_Chess960 value true\nsetoption name UCI_Variant value placement";
    let said = Desk::new().typed("uci", &format!("{options}\nposition startpos\ngo perft 1\n"));
    assert!(said.contains("N@b1") && !said.contains("b1c3"), "{said}");
}

#[test]
fn antichess_reads_a_fen_with_the_castling_rights_of_chess() {
    let fen = "r3k2r/8/8/8/8/8/8/4K3 b kq - 0 1";
    let said = Desk::new().typed("uci --variant antichess", &format!("position fen {fen}\ngo perft 1\n"));
    assert!(said.contains("h8h1") && !said.contains("e8g8"), "{said}");
}
