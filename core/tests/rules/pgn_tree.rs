//! Reading a game and writing it again loses nothing.

use symchess_core::Variant;
use symchess_core::pgn::{PgnGame, Reader};

fn games(text: &str) -> Vec<PgnGame> {
    let chess = Variant::builtin("chess").unwrap();
    Reader::new(&chess, text.as_bytes()).keeping_notes().following_tags().map(Result::unwrap).collect()
}

/// The movetext of each game on one line, after the game has been taken apart and built again.
fn saved(text: &str) -> Vec<String> {
    let save = |read: PgnGame| {
        let built = PgnGame::new(read.game.start().clone(), read.main_line(), read.tags, read.result);
        let written = built.unwrap().to_pgn();
        assert_eq!(games(&written)[0].to_pgn(), written);
        written.split_once("\n\n").unwrap().1.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    games(text).into_iter().map(save).collect()
}

#[test]
fn a_tree_is_written_as_it_was_read() {
    for text in [
        "1. e4 e5 2. Nf3 (2. Nf3 Nc6 3. Bb5) 2... d6 3. Bc4 1-0",
        "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 1-0",
        "{White to play} *",
        "(1. e4 e5) *",
        "1. e4 $1 $14 {a} {b} ($142 {or} 1. d4 d5 (1... f5 2. g4 (2. c4)) 2. c4) (1. c4 -- 2. Ke7) 1... e5 0-1",
    ] {
        assert_eq!(saved(text), [text]);
    }
}

#[test]
fn signs_become_glyphs_and_never_moves() {
    for (text, expected) in [
        (
            "1. e4 +/= e5 =/+ 2. Nf3± Nc6+= N 3. Bb5!?N *",
            "1. e4 $14 e5 $15 2. Nf3 $16 Nc6 $14 $146 3. Bb5 $5 $146 *",
        ),
        ("1. e4 f5 2. Qh5+!+− g6□ *", "1. e4 f5 2. Qh5+ $1 $18 g6 $7 *"),
        (
            "1. e4 (1. f4 D e5 → 2. g3 then Qh4++-) *",
            "1. e4 (1. f4 $201 e5 $40 2. g3 {then} 2... Qh4+ $18) *",
        ),
        ("1. ♘f3 ♟\u{fe0e}e5 2. ♘×e5 $999 *", "1. Nf3 e5 2. Nxe5 {$999} *"),
    ] {
        assert_eq!(saved(text), [expected]);
    }
}

#[test]
fn a_comment_stays_with_its_own_game() {
    let text = "1. e4 1-0 {on time}\n\n{next}\n[Event \"b\"]\n\n1. d4 0-1\n{resigned}\n\n{the end}\n";
    assert_eq!(saved(text), ["1. e4 {on time} 1-0", "{next} 1. d4 {resigned} {the end} 0-1"]);
}

#[test]
fn tags_keep_their_values() {
    let written = games("[white \"Ann\"]\n[Result \"0-0\"]\n[Board \"3\"]\n\n1. e4 0-0")[0].to_pgn();
    let back = games(&written).remove(0);
    assert_eq!(
        ["White", "Result", "Board"].map(|name| back.tag(name)),
        [Some("Ann"), Some("0-0"), Some("3")]
    );
}
