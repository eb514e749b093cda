//! Betza's direction letters in the two formats of variant file.

use symchess_core::Variant;

use crate::variant_files::load;

/// Where a piece goes from d4.
fn targets(variant: &Variant, letter: char) -> String {
    let position = variant.position(&format!("7k/8/8/8/3{letter}4/8/8/K7 w")).unwrap();
    let moves = position.legal_moves().into_iter().map(|mv| position.uci(mv));
    let mut targets: Vec<String> = moves.filter_map(|uci| Some(uci.strip_prefix("d4")?.into())).collect();
    targets.sort();
    targets.join(" ")
}

fn chess_with(format: u8, moves: &str) -> Variant {
    Variant::from_toml("v", &format!("format = {format}\nparent = 'chess'\npieces.A = '{moves}'")).unwrap()
}

#[test]
fn format_2_moves_as_fairy_stockfish_does() {
    // From pyffish 0.0.90.
    for (moves, expected) in [
        ("flN", "b5"),
        ("frN", "f5"),
        ("lfN", "c6"),
        ("rbN", "e2"),
        ("hlN", "b3 c6 e2 f5"),
        ("hrN", "b5 c2 e6 f3"),
        ("lhN", "b3 b5 c2 c6"),
        ("fsN", "b5 f5"),
        ("lvN", "c2 c6"),
        ("fvN", "c2 c6 e2 e6"),
        ("fmlN", "b3 b5 c6 e6"),
        ("frbN", "c2 e2 f5"),
        ("flC", "a5"),
        ("fsD", "b4 d6 f4"),
        ("fhW", "d5"),
        ("fsF", "c5 e5"),
        ("flK", "c4 c5"),
        ("fhK", "c4 c5 d5 e4 e5"),
    ] {
        let variant = chess_with(2, moves);
        assert_eq!(targets(&variant, 'A'), expected, "{moves}");
        assert_eq!(variant.warnings(), [""; 0]);
        assert_eq!(targets(&Variant::from_toml("again", &variant.to_toml()).unwrap(), 'A'), expected);
    }
    for moves in ["sfN", "hfN", "hrW"] {
        assert!(
            Variant::from_toml("v", &format!("format = 2\nparent = 'chess'\npieces.A = '{moves}'")).is_err()
        );
    }
}

#[test]
fn format_1_keeps_its_meaning_and_is_written_as_format_2() {
    let old = chess_with(1, "BflN");
    assert!(old.to_toml().starts_with("format = 2\n") && old.to_toml().contains("\"BlfN\""));
    assert!(old.same_rules(&chess_with(2, "BlfN")));
    assert_eq!(targets(&chess_with(1, "flN"), 'A'), "c6");
    assert_eq!(chess_with(2, "fsN").to_toml(), chess_with(1, "fsN").to_toml());
    assert_eq!(old.differences(&chess_with(2, "BflN")), ["pieces.A was \"BlfN\", and is now \"BflN\""]);
}

#[test]
fn a_file_without_a_format_is_refused_where_the_readings_differ() {
    for text in [
        "parent = 'chess'\npieces.A = 'BflN'",
        "parent = 'chess'\npieces.N.first_move = 'flN'",
        "parent = 'chess+pieces.A=flN'",
    ] {
        let error = Variant::from_toml("v", text).unwrap_err().to_string();
        let (two, one) = error.split_once("\"format = 1\"").unwrap();
        assert!(two.contains("\"format = 2\"") && two.contains("to b5") && one.ends_with("to c6"), "{error}");
    }
    // Both formats agree on the first, and only one can read each of the others.
    for (moves, expected) in [("fsN", "b5 f5"), ("sfN", "b5 f5"), ("hlN", "b3 c6 e2 f5")] {
        let variant = Variant::from_toml("v", &format!("parent = 'chess'\npieces.A = '{moves}'")).unwrap();
        assert_eq!(targets(&variant, 'A'), expected);
    }
}

#[test]
fn a_piece_means_what_the_file_that_wrote_it_meant() {
    let one = ("one.toml", "format = 1\nparent = 'chess'\npieces.A = 'flN'");
    let two =
        ("two.toml", "format = 2\nparent = 'one.toml+pieces.D=flN'\npieces.C = 'flN'\npieces.A.name = 'a'");
    let three = ("three.toml", "format = 1\nparent = 'two.toml+pieces.E=flN'");
    for (reference, of_e) in [("three.toml", "c6"), ("two.toml+pieces.E=flN", "b5")] {
        let variant = load(&[(reference, three.1), one, two]).unwrap();
        let again = Variant::from_toml("again", &variant.to_toml()).unwrap();
        for variant in [variant, again] {
            assert_eq!(
                ['A', 'C', 'D', 'E'].map(|letter| targets(&variant, letter)),
                ["c6", "b5", "b5", of_e]
            );
        }
    }
    // A switch outside a file has the standard reading, whatever it follows.
    assert_eq!(targets(&Variant::builtin("chess+pieces.A=flN").unwrap(), 'A'), "b5");
    assert_eq!(targets(&load(&[("one.toml+pieces.C=flN", ""), one]).unwrap(), 'C'), "b5");
}

#[test]
fn the_sample_of_format_2_still_loads() {
    let sample = Variant::from_toml("sample", include_str!("variant-format-2.toml")).unwrap();
    let position = sample.position("5k/6/6/2N3/4Q1/K5 w").unwrap();
    let mut moves: Vec<String> = position.legal_moves().iter().map(|&mv| position.san(mv)).collect();
    moves.retain(|san| !san.starts_with('K'));
    moves.sort();
    assert_eq!(moves.join(" "), "Na2 Nb5 Nd1 Ne4 Qd2 Qe1 Qe3 Qf2");
}
