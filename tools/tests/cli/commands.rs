//! `show`, `perft`, `variants`, `balance` and `play`.

use serde_json::{Value, json};

use crate::{Desk, number};

#[test]
fn a_drawing_shows_the_pieces_in_hand() {
    let desk = Desk::new();
    desk.ok("show --variant crazyhouse --fen '4k3/8/8/8/8/8/8/4K3[QQp] w - - 0 1' --svg board.svg");
    let svg = desk.read("board.svg");
    let drawn = |end: &str| svg.lines().find(|line| line.contains(end)).unwrap_or_else(|| panic!("{svg}"));
    assert!(drawn("♟").contains(r##"y="32" font-size="35" fill="#111""##), "{svg}");
    assert!(drawn("♛").contains(r##"y="422" font-size="35" fill="#fff""##), "{svg}");
    assert!(drawn(r##""#fff">2<"##).contains(r#"y="400""#) && svg.contains("0 0 342 430"), "{svg}");
}

#[test]
fn show_prints_json_and_draws_safe_svg() {
    let desk = Desk::new();
    let shown: Value = serde_json::from_str(&desk.ok("show --moves '1. c2c4 e6 2.Bc2' --json")).unwrap();
    assert_eq!(shown["fen"], "rnbqkqbnr/pppp1pppp/9/4p4/9/2P6/9/PPB~PPPPPP/RN1QKQBNR b KQkq - 1 2");
    assert_eq!(shown["status"], "ongoing");
    assert!(shown["moves"].as_array().unwrap().contains(&json!({"uci": "b9c7", "san": "Nc7"})));
    desk.ok("show --variant 'chess+name=<script>' --svg board.svg");
    let svg = desk.read("board.svg");
    assert!(!svg.contains("<script>") && svg.matches('♟').count() == 16);
}

#[test]
fn wrong_calls_name_their_cause() {
    let desk = Desk::new();
    desk.write("file", "");
    desk.fails(2, "show --variant rusian", "did you mean \"russian\"");
    desk.fails(2, "show --fen 8/8/8/8/8/8/8/8", "8 ranks, but the board has 9");
    desk.fails(2, "show --moves 'e4 e4'", "move 2 of --moves");
    desk.fails(2, "balance --variant chess --variant chess", "twice");
    desk.fails(2, "balance --shard 3/2", "I from 1 to N");
    desk.fails(1, "balance --out file", "is a file");
    desk.fails(1, "balance --out .", "not a run folder");
    desk.fails(1, "report absent", "no folder absent");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let (desk, (reader, writer)) = (Desk::new(), std::io::pipe().unwrap());
    drop(reader);
    let output = desk.command("variants").stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn perft_divides_and_checks_suites() {
    let desk = Desk::new();
    let counted = desk.typed("perft --variant chess --depth 3 --divide --threads 2 --hash 1 --out p.csv", "");
    assert!(counted.contains("e2e4: 600\n") && counted.ends_with("\nNodes searched: 8902\n"));
    assert_eq!(desk.rows("p.csv").len(), 21);
    desk.write("suite.epd", "\u{feff}4k3/8/8/8/8/8/8/4K2R w K - 0 1 ;D1 15 ;D2 66\r\n\r\n4k3/8/8/8/8/8/8/4K3 w - - ;d1 5 ;d2 24\r\n");
    desk.ok("perft --variant chess --suite suite.epd --depth 1");
    desk.fails(1, "perft --variant chess --suite suite.epd", "line 3, depth 2: counted 25");
}

#[test]
fn a_shown_variant_is_a_file_and_check_agrees_with_loading() {
    let desk = Desk::new();
    let shown = desk.ok("variants show modern");
    assert!(shown.contains("# M: minister (BN)\n#    * . . . . . *\n#    . * * . * * .\n"), "{shown}");
    desk.write("mine.toml", shown);
    assert!(desk.ok("perft --variant mine.toml --depth 3").contains("15831"));
    desk.write("told.toml", "parent = 'chess'\ndescription = 'My game'\n");
    assert!(desk.ok("variants show told.toml").contains("\ndescription = \"My game\"\n"));
    desk.write("bad.toml", "parent = 'chess'\npieces.N = 'oR'\n");
    assert_eq!(desk.exits(1, "variants check bad.toml"), desk.exits(1, "show --variant bad.toml"));
    desk.fails(1, "variants check bad.toml", "bad.toml, line 2: piece N");
}

#[test]
fn balance_summarises_its_games() {
    let desk = Desk::new();
    let said = desk.ok("balance --variant russian+bishop.shift=none --variant chess --games 12 --nodes 150,300 --max-plies 150 --out run");
    assert!(said.contains("Weights of chess: general") && !said.contains("equal care"), "{said}");
    let (games, summary) = (desk.rows("run/games.csv"), desk.rows("run/summary.csv"));
    assert_eq!((games.len(), summary.len()), (48, 4));
    for arm in &summary {
        let own: Vec<_> = games
            .iter()
            .filter(|game| (&game["variant"], &game["nodes"]) == (&arm["variant"], &arm["nodes"]))
            .collect();
        let [wins, draws, losses, open] = ["1-0", "1/2-1/2", "0-1", "*"]
            .map(|r| own.iter().filter(|game| game["result"] == r).count() as f64);
        assert_eq!(
            ["white_wins", "draws", "black_wins", "unfinished"].map(|column| number(arm, column)),
            [wins, draws, losses, open]
        );
        assert!((number(arm, "white_score") - (wins + draws / 2.0) / (12.0 - open)).abs() < 1e-5);
        assert!(
            (number(arm, "mean_plies") - own.iter().map(|game| number(game, "plies")).sum::<f64>() / 12.0)
                .abs()
                < 1e-5
        );
    }
    assert!(games.iter().all(|game| (game["result"] == "*") == (game["termination"] == "move-limit")));
    let first = &desk.rows("run/comparison.csv")[0];
    assert_eq!((first["baseline"].as_str(), first["metric"].as_str()), ("chess", "white_score"));
    assert!(
        (number(first, "difference") - number(&summary[0], "white_score")
            + number(&summary[2], "white_score"))
        .abs()
            < 1e-5
    );
    let castlings =
        desk.read("run/games.pgn").split_whitespace().filter(|word| word.starts_with("O-O")).count() as f64;
    let usage = desk.rows("run/rule_usage.csv");
    assert_eq!(
        usage.iter().filter(|row| row["rule"] == "castling").map(|row| number(row, "moves")).sum::<f64>(),
        castlings
    );
}

#[test]
fn repeated_games_are_counted_and_warned_of() {
    let desk = Desk::new();
    desk.fails(
        0,
        "balance --variant chess --games 4 --nodes 100 --openings neutral --opening-plies 0 --replicates 1 --out run",
        "only 1 of the 4 games of chess at 100 nodes are distinct. A repeated game is no new evidence, so the intervals are as wide as they would be with 25% of the games",
    );
}

#[test]
fn a_person_plays_undoes_and_saves() {
    let desk = Desk::new();
    let said = desk.typed(
        "play --level 1 --seed 1",
        "e5\ne4\nundo\nfen\nmoves b1\nhint\nd2d4\nsave g.pgn\nresign\nsave g.pgn\n",
    );
    for expected in
        ["cannot reach e5", "RNBQKQBNR w KQkq - 0 1", "From b1: Na3 Nc3", "Try ", "you resigned, 0-1"]
    {
        assert!(said.contains(expected), "{expected} in {said}");
    }
    desk.ok("import g.pgn --out saved");
    assert_eq!(desk.column("saved/games.csv", "result"), ["*", "0-1"]);
    let mated = desk.typed("play --color black --fen 'k8/9/1K7/9/9/9/9/9/8R w'", "Kb9\n");
    assert!(
        mated.contains("1. Ri9#") && mated.contains("checkmate, 1-0") && mated.contains("The game is over")
    );
}

#[test]
fn bench_searches_the_same_tree_as_ever() {
    // A change that is not meant to alter the play must leave these counts alone.
    for (flags, nodes) in
        [("", "45450"), ("--variant 3check --variant shako --variant capablanca --weights linear", "45180")]
    {
        assert_eq!(Desk::new().ok(&format!("bench --depth 7 {flags}")).split(' ').next(), Some(nodes));
    }
}

#[test]
fn a_run_of_each_family_reads_back() {
    let desk = Desk::new();
    for variant in ["crazyhouse", "antichess", "minixiangqi"] {
        desk.ok(&format!("selfplay --variant {variant} --games 2 --nodes 100 --policy 2 --out {variant}"));
        desk.ok(&format!("report {variant} --out {variant}-report"));
    }
    assert!(desk.read("crazyhouse/games.csv").contains("P@"));
    let shown = desk.ok("show --variant crazyhouse --moves 'e4 d5 exd5'");
    assert!(shown.contains("In hand: White P, Black none"), "{shown}");
}

#[test]
fn completions_know_the_commands() {
    let desk = Desk::new();
    assert!(desk.ok("completions bash").contains("--shard"));
}
