//! The real generator against the reference one, along random games of random variants.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use symchess_core::{Color, Game, GameResult, MoveIndex, Perft, Position, Status, Variant, pgn};
use symchess_search::{Engine, Limits, Weights};

use crate::reference::{Plain, Spec};
use crate::some_moves;

fn swap_case(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_uppercase() { c.to_ascii_lowercase() } else { c.to_ascii_uppercase() })
        .collect()
}

/// The same position with the colours exchanged.
fn mirrored(position: &Position) -> Position {
    let fen = position.fen();
    let fields: Vec<&str> = fen.split(' ').collect();
    let placement = swap_case(&fields[0].rsplit('/').collect::<Vec<_>>().join("/"));
    let passed = match fields[3].split_at(1) {
        ("-", _) => "-".into(),
        (file, rank) => format!("{file}{}", position.variant().ranks() + 1 - rank.parse::<u8>().unwrap()),
    };
    let turn = if fields[1] == "w" { "b" } else { "w" };
    position.variant().position(&format!("{placement} {turn} {} {passed}", swap_case(fields[2]))).unwrap()
}

fn with_sorted_hands(fen: &str) -> String {
    let Some((open, close)) = fen.find('[').zip(fen.find(']')) else { return fen.into() };
    let mut letters = Vec::from_iter(fen[open + 1..close].chars());
    letters.sort();
    format!("{}{}{}", &fen[..=open], String::from_iter(letters), &fen[close..])
}

fn check_position(position: &Position, plain: &Plain, thoroughly: bool) {
    let (variant, expected) = (position.variant(), plain.moves());
    let context = || format!("{}\n{}", plain.fen(), variant.to_toml());
    assert_eq!(with_sorted_hands(&position.fen()), plain.fen(), "{}", context());
    assert_eq!(position.in_check(), plain.in_check(), "{}", context());
    let mut found: Vec<String> = position.legal_moves().iter().map(|&mv| position.uci(mv)).collect();
    found.sort();
    assert!(found.iter().eq(expected.keys()), "{found:?} against {:?} in {}", expected.keys(), context());

    let fresh = variant.position(&position.fen()).unwrap();
    assert_eq!((fresh.fen(), fresh.key()), (position.fen(), position.key()), "{}", context());
    for mv in some_moves(position) {
        assert_eq!(position.parse_move(&position.san(mv)), Ok(mv), "{}", context());
        assert_eq!(position.parse_move(&position.uci(mv)), Ok(mv), "{}", context());
    }
    if thoroughly && expected.len() < 120 {
        // Perft runs on the geometry that is tuned for the board's size.
        let replies: usize = expected.values().map(|next| next.moves().len()).sum();
        assert_eq!(Perft::new().count(position, 2), replies as u64, "{}", context());
    }
}

/// Plays one random game on both generators, and calls `also` on every tenth position.
pub fn play_along(spec: &Spec, start: &Position, rng: &mut ChaCha8Rng, mut also: impl FnMut(&Game)) {
    let (variant, mut game, mut plain) = (start.variant(), Game::new(start.clone()), Plain::start(spec));
    let (mut hopeless, index) = (HashSet::new(), MoveIndex::new(variant));
    for ply in 0..160 {
        let position = game.position().clone();
        check_position(&position, &plain, ply % 40 == 30);
        let is_indexed = |mv| index.of_move(&position, mv).is_some();
        assert!(position.legal_moves().into_iter().all(is_indexed), "{position:?}\n{}", variant.to_toml());
        if ply % 10 == 0 {
            also(&game);
        }
        // Special moves are where the faults are, and pawn moves lead to most of them.
        let appeal = |mv: &_| match position.facts(*mv).unwrap() {
            facts if facts.castling || facts.en_passant => 30,
            facts if facts.captured.is_some() && variant.has_ending(Status::BareKing) => 30,
            facts => 1 + 2 * u32::from(facts.mover.letter == 'P'),
        };
        let Ok(&mv) = position.legal_moves().choose_weighted(rng, appeal) else {
            let context = format!("{}\n{}", plain.fen(), variant.to_toml());
            assert_eq!((game.status(), game.result()), plain.final_ending(), "{context}");
            assert!(!hopeless.contains(&game.result()), "a win without the material for it: {context}");
            break;
        };
        hopeless
            .extend(Color::BOTH.into_iter().filter(|&color| !position.can_win(color)).map(GameResult::Win));
        plain = plain.moves().remove(&position.uci(mv)).unwrap();
        game.play(mv).unwrap();
    }
    let written = pgn::write(&game, GameResult::Unknown, &[]);
    assert_eq!(
        pgn::Reader::new(variant, written.as_bytes()).next().unwrap().unwrap().game.moves(),
        game.moves()
    );
}

/// `fair` has more causes for which the file may be refused.
fn play_if_it_loads(spec: &Spec, fair: &[&str], rng: &mut ChaCha8Rng) -> Result<(), TestCaseError> {
    let variant = match Variant::from_toml("random", &spec.to_toml(&Plain::start(spec).fen())) {
        Ok(variant) => variant,
        Err(error) => {
            let error = error.to_string();
            let usual = ["castling is impossible", "shift would be ambiguous", "in check", "already over"];
            prop_assert!(usual.iter().chain(fair).any(|cause| error.contains(cause)), "{error}");
            return Err(TestCaseError::reject(error));
        }
    };
    let again = Variant::from_toml("again", &variant.to_toml()).unwrap();
    assert_eq!(variant.differences(&again), [""; 0], "{}", variant.to_toml());
    let mut engine = Engine::new(&Weights::starting(&variant), 1 << 16, 1);
    play_along(spec, &variant.start(), rng, |game| {
        let legal = game.position().legal_moves();
        let best = engine.search(game, &Limits::nodes(400)).best_move();
        assert!(best.map_or(legal.is_empty(), |mv| legal.contains(&mv)), "{game:?}");
    });
    Ok(())
}

/// With one in `share` of the usual number of cases.
fn config(share: u32) -> ProptestConfig {
    ProptestConfig {
        cases: std::env::var("PROPTEST_CASES")
            .map_or(80, |cases| cases.parse::<u32>().unwrap())
            .div_ceil(share),
        rng_seed: RngSeed::Fixed(9),
        max_shrink_iters: 0,
        max_global_rejects: u32::MAX,
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config(8))]

    #[test]
    fn any_mix_of_rules_on_a_large_board_is_played_correctly(seed: u64) {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let fair = ["nobody can win", "also allows", "swap needs a", "k-file", "only one of", "turn to stone", "no pawn of"];
        play_if_it_loads(&Spec::large(rng), &fair, rng)?;
    }
}

proptest! {
    #![proptest_config(config(1))]

    #[test]
    fn every_switch_of_russian_matches_the_reference(seed: u64) {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let spec = Spec::russian(rng);
        let variant = Variant::from_toml("random", &spec.to_toml(&Plain::start(&spec).fen())).unwrap();
        play_along(&spec, &variant.start(), rng, |game| {
            let (position, mirror) = (game.position(), mirrored(game.position()));
            assert_eq!(Perft::new().count(position, 3), Perft::new().count(&mirror, 3), "{position:?}");
            let weights = Weights::starting(&variant);
            assert_eq!(weights.evaluate(position), -weights.evaluate(&mirror), "{position:?}");
        });
    }

    #[test]
    fn any_variant_that_loads_is_played_correctly(seed: u64) {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        play_if_it_loads(&Spec::wild(rng), &[], rng)?;
    }

    #[test]
    fn any_mix_of_the_rules_that_chess_lacks_is_played_correctly(seed: u64) {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let fair = ["nobody can win", "also allows", "swap needs a bishop", "k-file", "are holes"];
        play_if_it_loads(&Spec::fairy(rng), &fair, rng)?;
    }

    #[test]
    fn any_mix_of_explosions_drops_walls_and_royal_pieces_is_played_correctly(seed: u64) {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let fair = ["only one of them", "both turn to stone"];
        play_if_it_loads(&Spec::general(rng), &fair, rng)?;
    }
}
