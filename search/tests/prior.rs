//! The move prior: what it sees of a move, and how it orders the search.

use symchess_core::{Game, Position, Variant};
use symchess_search::training::{ENTRIES, FEATURES, Layers, Prior, STAGES, choice};
use symchess_search::{Engine, Limits, Weights};

fn position(variant: &str, fen: &str) -> Position {
    Variant::builtin(variant).unwrap().position(fen).unwrap()
}

fn features(position: &Position, mv: &str) -> Vec<[u16; FEATURES]> {
    let mv = Game::new(position.clone()).play_text(mv).unwrap();
    choice(&Weights::untuned(position.variant()), position, None, mv)
}

/// With no node to spend, a search gives the move that it would have tried first.
fn first_tried(weights: &Weights, position: &Position) -> String {
    let report = Engine::new(weights, 1 << 16, 1).search(&Game::new(position.clone()), &Limits::nodes(0));
    position.san(report.best_move().unwrap())
}

#[test]
fn colours_and_wings_are_alike() {
    let seen = |fen, mv| {
        let mut all = features(&position("crazyhouse", fen), mv);
        all[1..].sort_unstable();
        all
    };
    let white = seen("1k2r3/ppp3n1/8/4P3/2B5/8/PP3PPP/R5K1[Nq] w", "Bd5");
    assert_eq!(white, seen("r5k1/pp3ppp/8/2b5/4p3/8/PPP3N1/1K2R3[Qn] b", "Bd4"));
    assert_eq!(white, seen("3r2k1/1n3ppp/8/3P4/5B2/8/PPP3PP/1K5R[Nq] w", "Be5"));
    assert_ne!(white[0], seen("1k2r3/ppp3n1/8/4P3/2B5/8/PP3PPP/R5K1[Nq] w", "Bd3")[0]);
}

#[test]
fn it_has_no_say_about_captures_or_in_check() {
    let open = position("chess", "rnbqkbnr/ppp1pppp/8/3p4/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2");
    // The position has 31 legal moves, and one captures.
    assert_eq!([features(&open, "e5").len(), features(&open, "exd5").len()], [30, 0]);
    assert!(features(&position("chess", "4k3/4r3/8/8/8/8/8/4K3 w"), "Kd1").is_empty());
}

#[test]
fn the_search_tries_first_what_the_trainer_sees_as_likeliest() {
    let cases = [
        ("russian", "1k2r4/ppp3n2/9/4P4/9/2B6/9/PP4PPP/R5K2 w", ["Rb1", "h4", "Kf2"]),
        ("crazyhouse", "1k2r3/ppp3n1/8/4P3/2B5/8/PP3PPP/R5K1[Nq] w", ["N@c6+", "N@h4", "Bb3"]),
        ("metamachy", "1k10/ppp9/12/12/12/12/12/12/3B8/12/PP7PPP/R9K1 w", ["Rb1", "Bk11", "l4"]),
    ];
    for (name, fen, moves) in cases {
        let position = position(name, fen);
        let general = Weights::general(position.variant());
        for mv in moves {
            let mut rows = vec![[0; ENTRIES]; position.variant().rules().piece_types.len() * STAGES];
            for place in features(&position, mv)[0] {
                rows.as_flattened_mut()[usize::from(place)] = 100;
            }
            let layers = Layers { moves: Some(Prior(rows)), ..general.layers().unwrap().clone() };
            assert_eq!(first_tried(&general.with_layers(layers), &position), mv);
        }
    }
}

#[test]
fn the_shipped_priors_know_a_fork_and_a_threat() {
    let fork = position("chess", "r3k2r/pp2pppp/8/1N6/8/8/PP2PPPP/R4RK1 w");
    let guarded = position("chess", "r1b1k2r/pp4pp/5p2/4p3/3Q4/4P3/PP3PPP/R4RK1 w");
    for weights in [Weights::strongest(fork.variant()), Weights::general(fork.variant())] {
        assert_eq!(first_tried(&weights, &fork), "Nc7+");
        assert!(first_tried(&weights, &guarded).starts_with('Q'));
    }
}
