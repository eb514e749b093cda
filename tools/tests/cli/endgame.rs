//! `symchess endgame`, and playing with its tables.

use std::fs;

use crate::Desk;

const ROOK: &str = "--variant chess --tables t --fen '8/8/8/8/8/2k5/1R6/K7 w - - 0 1'";

#[test]
fn a_folder_lists_every_variants_tables_and_answers_for_them() {
    let desk = Desk::new();
    desk.ok("endgame build --men 3 --variant chess --tables t");
    desk.ok("endgame build krvk --variant russian+end.move_rule=10 --tables t");
    let rows = desk.rows("t/tables.csv");
    let rooks = Vec::from_iter(rows.iter().filter(|row| row["material"] == "KRvK"));
    assert_eq!(rows.len(), 8);
    assert_eq!(
        ["positions", "wins", "longest_mate"].map(|column| &rooks[0][column]),
        ["175168", "175168", "16"]
    );
    assert_eq!(rooks[1]["longest_mate"], "18");
    let page = desk.read("t/tables.html");
    assert!(page.contains("mate in 18, cut short") && page.contains("KRvK: mate in 16\""));

    desk.write("p.epd", "\u{feff}k7/8/1K6/8/8/8/8/7R w - - id \"a\";\r\n\r\nk7/8/1K6/8/8/8/8/7R b - -\r\nk6R/8/1K6/8/8/8/8/8 b\r\n");
    assert_eq!(
        desk.ok("endgame probe --variant chess --tables t --epd p.epd"),
        "win 1 h1h8\nloss 1 a8b8\nloss 0 (none)\n"
    );
    // Castling and the start are nothing to the tables.
    assert!(
        desk.ok("endgame probe --variant chess960 --tables t --fen 'k7/8/8/8/8/8/P7/K7 w'")
            .starts_with("draw ")
    );
    desk.write("p.epd", "k7/8/1K6/8/8/8/8/7R w\nk7/8/1K6/8/8/8/8/6RR w\n");
    desk.fails(
        1,
        "endgame probe --variant chess --tables t --epd p.epd",
        "p.epd, line 2: t/chess/KRRvK.table is missing",
    );
    desk.fails(1, "endgame verify --variant gardner --tables t", "no tables with the rules of gardner");
    assert_eq!(desk.ok("endgame verify --variant chess --tables t").matches("are right").count(), 6);
}

#[test]
fn a_damaged_table_is_refused_and_then_built_again() {
    let desk = Desk::new();
    desk.ok("endgame build KRvK --variant chess --tables t");
    let whole = fs::read(desk.path("t/chess/KRvK.table")).unwrap();
    desk.write("t/chess/KRvK.table", &whole[..whole.len() - 1]);
    desk.fails(1, &format!("endgame probe {ROOK}"), "KRvK.table: the table is damaged");
    assert!(desk.ok("endgame build KRvK --variant chess --tables t --threads 1").contains("built again"));
    assert!(fs::read(desk.path("t/chess/KRvK.table")).unwrap() == whole);
    desk.write("t/chess/KQvK.table", &whole);
    desk.fails(1, "endgame verify --variant chess --tables t", "KQvK.table: it holds the table of KRvK");
}

#[test]
fn the_list_ignores_copies_and_follows_a_new_move_rule() {
    let desk = Desk::new();
    desk.write("mine.toml", "parent = 'gardner'");
    desk.ok("endgame build KRvK --variant mine.toml --tables t");
    let page = || fs::read_to_string(desk.path("t/tables.html")).unwrap();
    assert!(!page().contains("cuts it short"));
    desk.write("t/mine/KRvK (copy).table", fs::read(desk.path("t/mine/KRvK.table")).unwrap());
    desk.write("t/mine/._KRvK.table", "a side file");
    desk.write("mine.toml", "parent = 'gardner'\nend.move_rule = 3");
    desk.ok("endgame build KQvK --variant mine.toml --tables t");
    assert_eq!((desk.rows("t/tables.csv").len(), page().matches("cuts it short").count()), (3, 2));
}

#[test]
fn what_cannot_be_built_is_refused_before_any_work() {
    let desk = Desk::new();
    desk.fails(2, "endgame build --men 7 --variant grand --tables t", "GB of memory");
    desk.fails(2, "endgame build KRvK --variant 3check --tables t", "cannot serve 3check");
    desk.fails(2, "endgame build KXvK --tables t", "KXvK");
    assert!(!desk.path("t").exists());
    desk.write("mine.toml", "parent = 'gardner'");
    desk.ok("endgame build KRvK --variant mine.toml --tables t");
    desk.write("mine.toml", "parent = 'gardner+end.stalemate=win'");
    desk.fails(1, "endgame build KRvK --variant mine.toml --tables t", "other rules: end.stalemate");
}

#[test]
fn the_engine_mates_by_the_shortest_way_and_a_run_records_its_tables() {
    let desk = Desk::new();
    desk.ok("endgame build KRvK --variant chess --tables t");
    let fen = &desk.column("t/tables.csv", "longest_fen")[1];
    let said =
        desk.typed("uci", &format!("setoption name TablesPath value t\nposition fen {fen}\ngo nodes 1\n"));
    assert!(said.contains("score mate 16 "), "{said}");
    // The tables are reached by taking the knight.
    let said = desk.typed("uci --tables t", "position fen 8/8/8/4k3/8/8/n7/R6K w - - 0 1\ngo depth 2\n");
    assert!(said.contains("score mate") && said.contains("bestmove a1a2"), "{said}");

    desk.write("book.epd", fen);
    let run = "selfplay --variant chess --games 1 --nodes 1 --book book.epd --random-plies 0 --out run";
    desk.ok(&format!("{run} --tables t"));
    assert_eq!(desk.column("run/games.csv", "moves")[0].split(' ').count(), 31);
    assert!(desk.read("run/run.json").contains("\"tables\""));
    desk.fails(1, run, "tables");
    desk.fails(1, "balance --games 2 --tables t", "no tables with the rules of russian");
}

#[test]
fn tables_of_format_1_still_answer() {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/tables-format-1");
    let (desk, place) = (Desk::new(), format!("--variant gardner --tables '{sample}'"));
    assert_eq!(desk.ok(&format!("endgame verify {place}")).matches("are right").count(), 2);
    assert_eq!(desk.ok(&format!("endgame probe {place} --fen 'k4/5/1K3/5/4R w'")), "win 1 e1e5\n");
}
