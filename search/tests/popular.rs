//! The search under explosions, drops, walls and forced captures.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use symchess_core::{Color, Game, GameResult, Status, Variant};
use symchess_search::{Engine, Limits, Weights};

fn engine(variant: &Variant) -> Engine {
    Engine::new(&Weights::starting(variant), 1 << 20, 1)
}

#[test]
fn each_rule_has_its_own_tactics() {
    for (variant, fen, first, moves) in [
        ("atomic", "rnbqkbnr/1ppppppp/p7/6N1/8/8/PPPPPPPP/RNBQKB1R w", "Nxf7", 1),
        ("crazyhouse", "5r1k/6pp/7N/8/8/8/8/4K3[Q] w", "Q@g8", 2),
        // Three knights reach the centre, and two guard it.
        ("jesonmor", "n8/9/3n1n3/2n6/9/6N2/5N3/9/N8 b", "N", 3),
        ("antichess", "r7/8/8/8/8/8/8/1R6 w", "R", 1),
        // The duck cannot bar a knight, and on g8 it takes the king's last square.
        ("duck", "7k/6pp/8/4N3/8/8/8/K7 w", "Nf7,g8", 2),
    ] {
        let game = Game::new(Variant::builtin(variant).unwrap().position(fen).unwrap());
        let report = engine(game.position().variant()).search(&game, &Limits::nodes(30_000));
        let best = game.position().san(report.best_move().unwrap());
        let found = report.lines[0].score.mate_in().unwrap_or(0);
        assert!(best.starts_with(first) && found == moves, "{variant}: {best}, {found}");
    }
}

#[test]
fn a_piece_in_hand_is_worth_more_where_it_could_check() {
    let crazyhouse = Variant::builtin("crazyhouse").unwrap();
    let worth_of_a_knight = |black: &str| {
        let [with, without] = ["N", ""].map(|hand| {
            let fen = format!("{black}/8/8/8/8/PPPPPPPP/RNBQKBNR[{hand}] w");
            Weights::untuned(&crazyhouse).evaluate(&crazyhouse.position(&fen).unwrap())
        });
        with - without
    };
    // In the first position f7 is guarded, and in the second N@f7 mates.
    assert!(worth_of_a_knight("rnbq1rbk/pppp2pp") + 20 < worth_of_a_knight("rnbq2rk/pppp2pp"));
}

#[test]
fn the_duck_is_put_where_it_saves_the_king() {
    // The king cannot leave the first rank, so the duck must bar the rook.
    let fen = "r5k1/8/8/8/8/8/5PPP/r5K1 w";
    let game = Game::new(Variant::builtin("duck").unwrap().position(fen).unwrap());
    let best = engine(game.position().variant()).search(&game, &Limits::depth(2)).best_move().unwrap();
    let wall = game.position().variant().square_name(best.wall().unwrap());
    assert!(["b1", "c1", "d1", "e1", "f1", "g1"].contains(&wall.as_str()), "{}", game.position().san(best));
}

#[test]
fn the_duck_does_not_multiply_the_tree_by_its_squares() {
    let nodes = |name| {
        let variant = Variant::builtin(name).unwrap();
        engine(&variant).search(&Game::new(variant.start()), &Limits::depth(6)).nodes
    };
    let (with_duck, without) = (nodes("duck"), nodes("duck+walls.rule=none"));
    assert!(with_duck < 30 * without, "{with_duck} and {without}");
}

#[test]
fn a_short_search_beats_random_moves_under_every_goal() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    for name in [
        "antichess",
        "losers",
        "atomic",
        "horde",
        "kinglet",
        "spartan",
        "shouse",
        "duck",
        "amazons",
        "isolation",
    ] {
        let variant = Variant::builtin(name).unwrap();
        for side in Color::BOTH {
            let (mut engine, mut game) = (engine(&variant), Game::new(variant.start()));
            while game.status() == Status::Ongoing {
                let mv = match game.position().turn() == side {
                    true => engine.search(&game, &Limits::nodes(2000)).best_move().unwrap(),
                    false => *game.position().legal_moves().choose(rng).unwrap(),
                };
                game.play(mv).unwrap();
            }
            assert_eq!(game.result(), GameResult::Win(side), "{name}");
        }
    }
}

#[test]
fn a_side_that_can_offer_pieces_is_ahead_where_captures_are_compulsory() {
    let antichess = Variant::builtin("antichess").unwrap();
    // The pawn can step into the knight's reach only in the first. The knight is as free in both.
    let [offer, none] = ["8/8/8/2n5/8/8/1P6/8 w", "8/8/8/5n2/8/8/1P6/8 w"]
        .map(|fen| Weights::untuned(&antichess).evaluate(&antichess.position(fen).unwrap()));
    assert!(offer > none, "{offer} and {none}");
}

#[test]
fn the_variant_with_the_most_terms_can_be_searched() {
    let (army, empty) = (["ABCDEFGHIJLMNOQK", "RSTUVWXYZPPPPPPP"], "16/".repeat(12));
    let start = format!("{}/{empty}{}/{}", army.join("/").to_lowercase(), army[1], army[0]);
    let pieces = ('A'..='Z').filter(|&own| !"KP".contains(own)).map(|own| format!("pieces.{own} = 'WN'\n"));
    let file = format!(
        "format = 2\nparent = 'losers'\nstart = '{start}'\nboard = {{ files = 16, ranks = 16 }}\n\
         castling.king_steps = 0\ndrops.allowed = true\ncapture.explodes = true\ngoal.squares = 'h8'\n{}",
        String::from_iter(pieces)
    );
    let variant = Variant::from_toml("most", &file).unwrap();
    assert!(engine(&variant).search(&Game::new(variant.start()), &Limits::nodes(200)).best_move().is_some());
}
