//! The engine treats the colours alike: a bias here would pass for an advantage in the game.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use symchess_core::{Game, Move, Position, Square, Variant};
use symchess_search::{Engine, Limits, Weights};

/// Each with whether its armies match only after a half turn.
const VARIANTS: [(&str, bool); 12] = [
    ("chess", false),
    ("russian", false),
    ("modern", true),
    ("capablanca", false),
    ("grand", false),
    ("los-alamos", false),
    ("self-capture", false),
    ("symmetric", false),
    ("berolina+checks.to_win=9", false),
    ("shako+goal.squares=*9", false),
    ("cambodian", true),
    ("metamachy", false),
];

/// A position and its colour-flipped twin.
struct Twins {
    positions: [Position; 2],
    turned: bool,
}

impl Twins {
    fn image(&self, square: Square) -> Square {
        let variant = self.positions[0].variant();
        let (file, rank) = (square.index() as u8 % variant.files(), square.index() as u8 / variant.files());
        let file = if self.turned { variant.files() - 1 - file } else { file };
        variant.square(file, variant.ranks() - 1 - rank).unwrap()
    }

    fn twin_move(&self, mv: Move) -> Move {
        let wanted = (self.image(mv.from()), self.image(mv.to()), mv.promotion());
        let mut moves = self.positions[1].legal_moves().into_iter();
        moves.find(|twin| (twin.from(), twin.to(), twin.promotion()) == wanted).unwrap()
    }
}

/// Visits the positions of a random game, beside those of the same game begun by Black.
fn random_game(
    variant: &Variant,
    turned: bool,
    plies: usize,
    rng: &mut ChaCha8Rng,
    mut visit: impl FnMut(&Twins),
) {
    let black_first = variant.position(&variant.start().fen().replace(" w ", " b ")).unwrap();
    let mut twins = Twins { positions: [variant.start(), black_first], turned };
    for _ in 0..plies {
        let Some(&mv) = twins.positions[0].legal_moves().choose(rng) else { break };
        visit(&twins);
        let twin = twins.twin_move(mv);
        twins.positions[0].play(mv).unwrap();
        twins.positions[1].play(twin).unwrap();
    }
}

#[test]
fn twins_get_the_same_evaluation() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    for (name, turned) in VARIANTS {
        let variant = Variant::builtin(name).unwrap();
        let untuned = Weights::untuned(&variant);
        let noise: Vec<[i32; 2]> =
            untuned.values().iter().map(|pair| pair.map(|w| w + rng.random_range(-30..30))).collect();
        for weights in [Weights::starting(&variant), untuned.with_values(&noise, "random"), untuned] {
            for _ in 0..4 {
                random_game(&variant, turned, 400, rng, |Twins { positions: [position, twin], .. }| {
                    assert_eq!(weights.evaluate(position), -weights.evaluate(twin), "{position:?}");
                });
            }
        }
    }
}

#[test]
fn twins_get_the_same_search() {
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    for (name, turned) in VARIANTS {
        let variant = Variant::builtin(name).unwrap();
        let mut engine = Engine::new(&Weights::starting(&variant), 1 << 18, 1);
        let (mut searched, mut different) = (0, 0);
        for _ in 0..2 {
            random_game(&variant, turned, 100, rng, |twins| {
                let [line, twin] = twins.positions.clone().map(|position| {
                    engine.new_game();
                    engine.search(&Game::new(position), &Limits::nodes(500)).lines.remove(0)
                });
                searched += 1;
                different +=
                    u32::from((line.score, twins.twin_move(line.moves[0])) != (twin.score, twin.moves[0]));
            });
        }
        // Hash keys collide differently for the two, by chance and to no side's profit.
        println!("{name}: {different} of {searched} differ");
        assert!(different * 50 <= searched, "{name}: {different} of {searched} differ");
    }
}
