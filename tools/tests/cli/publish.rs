//! `publish` and `puzzles`. `tests/browser/site.test.mjs` uses a site itself.

use std::fs;

use serde_json::Value;
use symchess_core::{Epd, Game, Position, Status, Variant, pgn};

use crate::Desk;

fn site_of(desk: &Desk, folder: &str) -> Value {
    let page = desk.read(&format!("{folder}/index.html"));
    serde_json::from_str(page.split_once("id=\"site\">").unwrap().1.split_once("</script>").unwrap().0)
        .unwrap()
}

fn files(desk: &Desk, folder: &str) -> String {
    let names = fs::read_dir(desk.path(folder))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names = Vec::from_iter(names);
    names.sort();
    names.join(" ")
}

/// The moves that mate within `moves` of the mover's, whatever the defence.
fn mates(position: &Position, moves: u32) -> Vec<String> {
    let after = |position: &Position, mv| {
        let mut next = position.clone();
        next.play(mv).unwrap();
        next
    };
    let is_lost = |next: &Position| match next.status() {
        Status::Ongoing if moves > 1 => {
            next.legal_moves().into_iter().all(|reply| !mates(&after(next, reply), moves - 1).is_empty())
        }
        status => status == Status::Checkmate,
    };
    position
        .legal_moves()
        .into_iter()
        .filter(|&mv| is_lost(&after(position, mv)))
        .map(|mv| position.san(mv))
        .collect()
}

#[test]
fn a_known_trap_becomes_a_puzzle_and_a_hanging_queen_does_not() {
    let desk = Desk::new();
    let legal = "1. e4 e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1 6. Bxf7+ Ke7 7. Nd5# 1-0";
    desk.write("games.pgn", format!("{legal}\n\n1. e4 e5 2. Nf3 Qg5 3. Nxg5 Nf6 1-0\n"));
    desk.ok("import games.pgn --out run");
    desk.fails(0, "puzzles run --nodes 30000 --out p.epd", "p.epd has 1 puzzle.");
    desk.ok("puzzles run --nodes 30000 --out p.pgn");
    let chess = Variant::builtin("chess").unwrap();
    let epd = Epd::parse(&chess, desk.read("p.epd").trim()).unwrap();
    assert_eq!((epd.operand("pv"), epd.operand("dm")), (Some("Bxf7+ Ke7 Nd5#"), Some("2")));
    assert_eq!(mates(&epd.position, 2), [epd.operand("bm").unwrap()]);
    let game: Game = pgn::Reader::new(&chess, desk.read("p.pgn").as_bytes()).next().unwrap().unwrap().game;
    assert_eq!((game.start().fen(), game.status()), (epd.position.fen(), Status::Checkmate));

    desk.write("quiet.pgn", "1. e4 e5 1/2-1/2");
    desk.ok("import quiet.pgn --out quiet");
    desk.fails(1, "puzzles quiet --out p.epd", "no position in which just one move wins");
    desk.fails(2, "puzzles run --out p.txt", "must end in .pgn or .epd");
    desk.fails(1, "publish run --variant gardner --out site", "no games with the rules of gardner");
}

#[test]
fn one_command_plays_a_variant_and_publishes_what_it_finds() {
    let desk = Desk::new();
    desk.write("mine.toml", "parent = 'gardner'\ndescription = 'A \"small\" game'\nboard.files = 4\nstart = 'rnbk/pppp/4/PPPP/RNBK'");
    let said =
        desk.ok("publish --variant mine.toml --effort quick --learning 0 --theory-nodes 30000 --out site");
    let all =
        "engine.js games.pgn index.html network.js network.safetensors puzzles.epd puzzles.pgn variant.toml";
    assert_eq!(files(&desk, "site"), all);
    let (study, run) =
        (site_of(&desk, "site")["published"]["study"].clone(), format!("runs/{}", files(&desk, "runs")));
    let summary = &desk.rows(&format!("{run}/summary.csv"))[0];
    assert_eq!(
        study["results"].to_string(),
        format!("[{},{},{}]", summary["white_wins"], summary["draws"], summary["black_wins"])
    );
    assert!(said.contains(study["verdict"][0].as_str().unwrap()) && study["openings"][0]["kind"] == "main");
    assert!(!desk.read("site/index.html").contains(&run), "a site names none of its author's folders");

    // The files are enough to go on with the game elsewhere.
    let file = Variant::from_toml("file", &desk.read("site/variant.toml")).unwrap();
    assert!(file.same_rules(&Variant::builtin("gardner+board.files=4+start=rnbk/pppp/4/PPPP/RNBK").unwrap()));
    assert_eq!(file.description(), "A \"small\" game");
    desk.ok(
        "analyse site/games.pgn --variant site/variant.toml --weights site/network.safetensors --nodes 5",
    );

    desk.ok(&format!("puzzles {run} --count 8 --nodes 100000 --threads 1 --out again.epd"));
    assert_eq!(desk.read("again.epd"), desk.read("site/puzzles.epd"));
}

#[test]
fn a_site_of_format_1_is_replaced_with_all_its_files_and_no_others() {
    let desk = Desk::new();
    fs::create_dir(desk.path("site")).unwrap();
    desk.write(
        "site/index.html",
        r#"<meta name="generator" content="symchess site, format 1: engine.js=0f3ca07a8cc8bf40 games.pgn=0f3ca07a8cc8bf40 puzzles.epd=0" />"#,
    );
    ["engine.js", "games.pgn", "puzzles.epd", "puzzles.pgn"]
        .iter()
        .for_each(|name| desk.write(&format!("site/{name}"), "old"));
    // A page without a hash of its own may have been edited.
    desk.fails(0, "publish --variant gardner --rules-only --out site", "is kept as site/index.edited.html");
    assert_eq!(
        files(&desk, "site"),
        "engine.js index.edited.html index.html network.js network.safetensors puzzles.epd puzzles.pgn variant.toml"
    );
    desk.fails(1, "publish --variant gardner --out site", "puzzles.pgn is not from an earlier `publish`");
    desk.write("site/variant.toml", "# My notes.");
    desk.fails(1, "publish --variant gardner --rules-only --out site", "variant.toml is not from an earlier");
}
