//! Criterion benchmarks, for comparing one commit with another.

use criterion::{Criterion, criterion_group, criterion_main};
use symchess_core::{Game, Perft, Variant};
use symchess_search::{Engine, Limits, Weights};

fn each_geometry(criterion: &mut Criterion) {
    for name in ["chess", "russian", "modern", "capablanca"] {
        let variant = Variant::builtin(name).expect("it is built in");
        let (game, mut engine) =
            (Game::new(variant.start()), Engine::new(&Weights::starting(&variant), 1 << 20, 1));
        criterion.bench_function(&format!("perft 4 of {name}"), |bencher| {
            bencher.iter(|| Perft::new().count(game.position(), 4))
        });
        criterion.bench_function(&format!("20,000 nodes of {name}"), |bencher| {
            bencher.iter(|| {
                engine.new_game();
                engine.search(&game, &Limits::nodes(20_000))
            });
        });
    }
}

criterion_group!(benches, each_geometry);
criterion_main!(benches);
