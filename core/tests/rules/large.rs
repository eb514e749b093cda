//! Boards of more than 12 files or 10 ranks, and the two games that are played on them.

use std::collections::BTreeSet;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use symchess_core::{MoveIndex, Perft, Position, Variant};

use crate::properties::play_along;
use crate::reference::{Plain, Spec};
use crate::{played, position};

fn plain_count(plain: &Plain, depth: u8) -> u64 {
    plain.moves().values().map(|next| if depth == 1 { 1 } else { plain_count(next, depth - 1) }).sum()
}

/// White's pieces on f1, g1, f2 and g2.
fn middle(position: &Position) -> String {
    let letter = |name| position.piece_at(position.variant().parse_square(name).unwrap()).unwrap().letter;
    ["f1", "g1", "f2", "g2"].map(letter).into_iter().collect()
}

/// Where the piece on `from` may go.
fn targets(position: &Position, from: &str) -> String {
    let moves = position.legal_moves().into_iter().map(|mv| position.uci(mv));
    Vec::from_iter(BTreeSet::from_iter(moves.filter_map(|mv| mv.strip_prefix(from).map(String::from))))
        .join(" ")
}

#[test]
fn omega_has_the_counts_of_sjaak_and_of_the_reference() {
    let (start, spec) = (Variant::builtin("omega").unwrap().start(), Spec::omega());
    assert_eq!([1, 2, 3, 4].map(|depth| Perft::new().count(&start, depth)), [40, 1600, 67_202, 2_819_484]);
    assert_eq!(plain_count(&Plain::start(&spec), 3), 67_202);
    play_along(&spec, &start, &mut ChaCha8Rng::seed_from_u64(1), |_| ());
}

#[test]
fn metamachy_has_the_counts_of_the_reference() {
    let variant = Variant::builtin("metamachy").unwrap();
    assert_eq!(
        Perft::new().count(&variant.start(), 2),
        plain_count(&Plain::start(&Spec::metamachy("QKLG")), 2)
    );
    // The reference's count too, which it needs ten seconds for.
    assert_eq!(Perft::new().count(&variant.start(), 3), 233_126);
    let mut starts = (0..).map(|seed| variant.shuffled_start(seed));
    let start = starts.find(|start| middle(start).starts_with("GLK")).unwrap();
    play_along(&Spec::metamachy("GLKQ"), &start, &mut ChaCha8Rng::seed_from_u64(2), |_| ());
}

#[test]
fn metamachy_starts_from_twelve_set_ups_and_their_mirror_images() {
    let variant = Variant::builtin("metamachy").unwrap();
    let mut seen = BTreeSet::new();
    for start in (0..200).map(|seed| variant.shuffled_start(seed)) {
        assert_eq!(start.fen(), Plain::start(&Spec::metamachy(&middle(&start))).fen());
        seen.insert(middle(&start));
    }
    assert_eq!(seen.len(), 24);
}

#[test]
fn the_king_of_metamachy_jumps_only_past_a_safe_square() {
    let against =
        |eighth: &str| position("metamachy", &format!("k11/12/12/12/{eighth}/12/12/12/12/12/5K6/12 w F"));
    let (steps, left) = ("f1 f3 g1 g2 g3", "d1 d2 d3 d4 e1 e2 e3 e4");
    let sorted = |parts: &[&str]| Vec::from_iter(BTreeSet::from_iter(parts.join(" ").split(' '))).join(" ");
    assert_eq!(targets(&against("12"), "f2"), sorted(&[steps, left, "f4 g4 h1 h2 h3 h4"]));
    // A rook on the e-file bars all the way beyond it, and a bishop on the way to g3 leaves a way to g4 and h3.
    assert_eq!(targets(&against("4r7"), "f2"), sorted(&[steps, "f4 g4 h1 h2 h3 h4"]));
    assert_eq!(targets(&against("1b10"), "f2"), sorted(&["f1 f3 g1 g2", left, "g4 h1 h3"]));
    assert_eq!(targets(&against("5r6"), "f2"), "e1 e2 e3 g1 g2 g3");
    assert!(against("4r7").parse_move("Kd2").unwrap_err().to_string().contains("over an attacked square"));
    let moved = played(against("12"), "Kf1 Kb12");
    assert_eq!(targets(moved.position(), "f1"), "e1 e2 f2 g1 g2");
}

#[test]
fn a_pawn_takes_a_prince_en_passant_and_a_prince_promotes() {
    let start = || position("metamachy", "k11/12/11I/12/12/3p8/12/4I7/12/12/12/K11 w");
    let game = played(start(), "Ie7 dxe6 Il12=L");
    assert_eq!(game.position().fen(), "k10L/12/12/12/12/12/4p7/12/12/12/12/K11 b - - 0 2");
    assert_eq!(targets(played(start(), "Ie6").position(), "d7"), "d5 d6 e6");
}

#[test]
fn the_last_square_of_the_largest_board_is_like_any_other() {
    let fen = format!("14rk/{}K14R b", "16/".repeat(14));
    let start =
        Variant::builtin(&format!("no-castling+board.files=16+board.ranks=16+start={fen}")).unwrap().start();
    assert_eq!((targets(&start, "p16"), start.variant().squares().count()), ("o15".into(), 256));
    let game = played(start, "Ko15 Rp16 Rxp16");
    assert_eq!(game.position().fen(), format!("15r/14k1/{}K15 w - - 0 3", "16/".repeat(13)));

    let fen = format!("8k6r/{}15P/8K6R b Kk", "16/".repeat(13));
    let switches = format!("board.files=16+board.ranks=16+castling.kingside=p+start={fen}");
    let start = Variant::builtin(&format!("chess+{switches}")).unwrap().start();
    let castling = start.parse_move("O-O").unwrap();
    assert!(MoveIndex::new(start.variant()).of_move(&start, castling).is_some());
    assert!(played(start, "O-O").position().fen().starts_with("14rk/"));
}

#[test]
fn what_a_large_board_cannot_have_is_refused_by_name() {
    for (switches, cause) in [
        (
            "walls.rule=anywhere+pawn.triple_step_ranks=none",
            "walls.rule needs a board of at most 12 files and 10 ranks",
        ),
        ("end.shuttling_loses=true", "end.shuttling_loses needs a board"),
        ("board.files=17", "from 3 to 16"),
        ("shuffle=true+shuffle_squares=c2 c4", "on each of its shuffle_squares"),
        ("pieces.K.first_move=C+king.first_move_through_check=false", "at most two squares"),
    ] {
        let error = Variant::builtin(&format!("omega+{switches}")).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let wide = "no-castling+board.files=13+board.ranks=4+start=k12/13/13/1R10K+pieces.R=";
    assert!(Variant::builtin(&format!("{wide}R11")).unwrap_err().to_string().contains("at most 10"));
    assert!(
        Variant::builtin(&format!("{wide}R")).unwrap().to_ini().unwrap_err().to_string().contains("12 files")
    );
    let [chess, spelt] = ["chess", "chess+pieces.R=R11"].map(|name| Variant::builtin(name).unwrap());
    assert!(chess.same_rules(&spelt));
}
