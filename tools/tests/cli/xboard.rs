//! The XBoard protocol, as an engine and as a referee. `checks/xboard.py` uses the real program.

use crate::{BINARY, Desk};

fn talk(desk: &Desk, call: &str, commands: &str) -> String {
    desk.typed(call, &format!("\u{feff}\r\nxboard\nprotover 2\nnew\n{}\n", commands.replace(", ", "\n")))
}

#[test]
fn it_defines_russian_and_marks_what_betza_cannot_say() {
    let said = talk(
        &Desk::new(),
        "",
        "variant russian, force, usermove c2c4, usermove e8e6, lift c1, c1c2, e6e5, c2c3, ping 7",
    );
    for line in [
        "9x9+0_fairy rnbqkqbnr/ppppppppp/9/9/9/9/9/PPPPPPPPP/RNBQKQBNR w KQkq - 0 1\n",
        "piece B& BmW\n",
        "highlight 9/9/9/9/9/9/9/2Y6/9\n",
        "): c2c3\npong 7\n",
    ] {
        assert!(said.contains(line), "{line}\n{said}");
    }
    assert!(
        said.contains("variants=\"normal,russian,") && said.matches("Illegal move").count() == 1,
        "{said}"
    );
}

#[test]
fn it_plays_before_it_answers_a_ping_and_claims_the_result() {
    let said =
        talk(&Desk::new(), "", "post, sd 3, force, f2f3, e7e5, playother, g2g4, ping 1, remove, undo, bogus");
    assert!(
        said.contains(" 100001 ") && said.contains("move d8h4\n0-1 {Black wins by checkmate}\npong 1\n"),
        "{said}"
    );
    assert!(said.ends_with("pong 1\nError (unknown command): bogus\n"), "{said}");
}

#[test]
fn force_ends_a_search_without_a_move_and_a_bad_position_takes_none() {
    let said = talk(
        &Desk::new(),
        "",
        "st 1000, go, force, ping 1, analyze, e2e4, ping 2, exit, setboard 8/8 w, usermove e2e4",
    );
    assert!(!said.contains("\nmove ") && said.contains("pong 1\n") && said.contains("pong 2\n"), "{said}");
    assert!(
        said.contains("tellusererror Illegal position") && said.ends_with("no position): e2e4\n"),
        "{said}"
    );
}

#[test]
fn a_users_file_is_offered_and_ten_ranks_count_from_zero() {
    let desk = Desk::new();
    desk.write("mine.toml", "parent = 'grand'\npawn.sideways = true");
    let said = talk(&desk, "xboard --variant mine.toml", "variant mine, force, e2e4, e7e5, e4d4, lift d7");
    assert!(said.contains("normal,mine,") && said.contains(" 10x10+0_fairy "), "{said}");
    assert!(
        said.ends_with("highlight 10/10/4Y5/3Y6/3Y6/10/10/10/10/10\n") && !said.contains("Illegal"),
        "{said}"
    );
}

#[test]
fn a_match_over_xboard_has_the_games_of_one_over_uci() {
    let desk = Desk::new();
    for (variant, protocol) in
        ["russian", "grand", "fischerandom"].into_iter().flat_map(|v| [(v, "uci"), (v, "xboard")])
    {
        desk.ok(&format!(
            "match --variant {variant} --engine builtin --engine '{BINARY}' --option 2:protocol={protocol} \
             --games 2 --nodes 200 --max-plies 80 --out {variant}-{protocol}"
        ));
        let column = |protocol, name| desk.column(&format!("{variant}-{protocol}/games.csv"), name);
        assert!(column(protocol, "note").iter().all(String::is_empty));
        assert!(
            protocol == "uci"
                || ["moves", "scores"].iter().all(|name| column("uci", name) == column("xboard", name))
        );
    }
}

#[cfg(unix)]
#[test]
fn an_engine_that_refuses_uci_is_asked_in_xboard_and_may_resign() {
    let desk = Desk::new();
    let script = "while read c rest; do case $c in uci) echo 'Error (unknown command): uci';; \
                  protover) echo 'feature myname=\"Meek 1\" done=1';; go) echo resign;; esac; done";
    desk.write("meek.sh", script);
    let call = "match --variant chess --engine builtin --engine 'sh meek.sh' --games 2";
    desk.ok(&format!("{call} --tc 10+1 --out run"));
    assert_eq!(desk.column("run/games.csv", "result"), ["1-0", "0-1"]);
    assert_eq!(desk.rows("run/games.csv")[0]["black"], "Meek 1");
    desk.fails(1, &format!("{call} --nodes 100 --out other"), "cannot be held to a number of nodes");
}

#[test]
fn a_match_over_usi_or_ucci_has_the_games_of_one_over_uci() {
    let desk = Desk::new();
    for (variant, protocol) in [("shogi", "usi"), ("xiangqi", "ucci")] {
        let moves = ["uci", protocol].map(|protocol| {
            desk.ok(&format!(
                "match --variant {variant} --engine builtin --engine '{BINARY}' --option 2:protocol={protocol} \
                 --games 2 --nodes 30 --max-plies 40 --out {variant}-{protocol}"
            ));
            let column = |name| desk.column(&format!("{variant}-{protocol}/games.csv"), name);
            assert!(column("note").iter().all(String::is_empty));
            column("moves")
        });
        assert_eq!(moves[0], moves[1]);
    }
}
