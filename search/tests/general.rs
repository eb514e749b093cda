//! The general network, baked for variants that it has and has not seen.

use symchess_core::Variant;
use symchess_search::Weights;
use symchess_search::training::General;

#[test]
fn it_is_baked_for_every_built_in_variant() {
    for name in Variant::builtin_names() {
        let variant = Variant::builtin(name).unwrap();
        let weights = Weights::general(&variant);
        let saved = Weights::from_safetensors(&variant, &weights.to_safetensors().unwrap()).unwrap();
        assert_eq!(saved.evaluate(&variant.start()), weights.evaluate(&variant.start()), "{name}");
        assert!(weights.evaluate(&variant.start()).abs() < 600, "{name}");
    }
}

#[test]
fn a_new_piece_with_more_moves_is_worth_more() {
    let worth = |moves: &str| {
        let variant = Variant::builtin(&format!("chess+pieces.Z={moves}")).unwrap();
        let position = variant.position("r1bq1rk1/ppp2ppp/2n2n2/3p4/3P4/2NZ1N2/PPP2PPP/R1BQ1RK1 w").unwrap();
        Weights::general(&variant).evaluate(&position)
    };
    let values = ["fF", "FD", "FDZ", "BDZ", "QDZ"].map(worth);
    assert!(values.is_sorted() && values[0] > 0, "{values:?}");
}

/// Weak games of these are mostly drawn, which must not make the network careless of material.
#[test]
fn a_rook_is_worth_three_pawns_of_chess_in_a_slow_game() {
    for name in ["makruk", "shatranj", "janggicasual", "xiangqi"] {
        let variant = Variant::builtin(name).unwrap();
        let without_rook = variant.position(&variant.start().fen().replacen("rn", "1n", 1)).unwrap();
        let lead = Weights::general(&variant).evaluate(&without_rook);
        assert!(lead > 300, "{name}: {lead}");
    }
}

#[test]
fn letters_do_not_matter() {
    let start = "start=rzbqkbzr/pppppppp/8/8/8/8/PPPPPPPP/RZBQKBZR";
    let text = format!(
        "parent = 'chess'\npieces = {{ N = 'none', Z = 'N' }}\npromotion.pieces = 'QRBZ'\n{}'",
        start.replace('=', " = '")
    );
    let (renamed, chess) =
        (Variant::from_toml("renamed", &text).unwrap(), Variant::builtin("chess").unwrap());
    let evaluate =
        |variant: &Variant, fen: &str| Weights::general(variant).evaluate(&variant.position(fen).unwrap());
    assert_eq!(
        evaluate(&renamed, "r1bq1rk1/pp3ppp/2z5/3p4/8/5Z2/PPP2PPP/2KR1B1R b"),
        evaluate(&chess, "r1bq1rk1/pp3ppp/2n5/3p4/8/5N2/PPP2PPP/2KR1B1R b")
    );
}

/// Its only weights are those of one unit: a bias of a half, and an output of 400 centipawns for the mover.
/// Besides, 80 steps go to every piece that leaps as far as 6 squares on average.
#[test]
fn a_file_of_format_1_evaluates_as_documented() {
    let (bytes, chess) = (include_bytes!("general-format-1.safetensors"), Variant::builtin("chess").unwrap());
    let (general, untuned) = (Weights::from_safetensors(&chess, bytes).unwrap(), Weights::untuned(&chess));
    let gain = |fen| {
        let position = chess.position(fen).unwrap();
        general.evaluate(&position) - untuned.evaluate(&position)
    };
    assert_eq!(gain("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w"), 100);
    // A knight reaches 5.25 squares, so it gets 8.75 centipawns.
    assert_eq!(gain("r1bqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w"), 109);
    let read = General::from_safetensors(bytes).unwrap();
    assert_eq!(General::from_safetensors(&read.to_safetensors()), Ok(read));
}
