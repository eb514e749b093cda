//! The work that is timed, for symchess and for the peers that are libraries.

use std::time::Instant;

use anyhow::{Context, Result};
use symchess_core::{Game, Perft, Status, Variant};
use symchess_search::{Engine, Limits, Weights};

pub const CHESS: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
pub const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
/// An opening, a middlegame and an endgame of Modern Chess.
pub const MODERN_POSITIONS: [&str; 3] = [
    "rnbqkmbnr/ppppppppp/9/9/9/9/9/PPPPPPPPP/RNBMKQBNR w KQkq - 0 1",
    "r2q1rk2/pp2m1ppp/2nb1pn2/2pp5/9/3P1P3/2N1P1NB1/PPP1M1PPP/R3QRK2 w - - 0 15",
    "3r2k2/p4pp1p/1p2n2p1/9/2p6/2P1P4/1P2B1P2/P4K1PP/3R5 w - - 0 35",
];
pub const SEARCH_NODES: u64 = 500_000;
pub const SELF_PLAY_NODES: u64 = 2000;
pub const SELF_PLAY_OPENINGS: [&str; 4] = ["e2e4 e8e6", "d2d4 f8f6", "b1c3 d8d6", "f2f4 h9g7"];
pub const SELF_PLAY_PLIES: usize = 160;

pub struct Work {
    pub count: u64,
    pub seconds: f64,
}

pub fn timed(work: impl FnOnce() -> Result<u64>) -> Result<Work> {
    let started = Instant::now();
    Ok(Work { count: work()?, seconds: started.elapsed().as_secs_f64() })
}

pub fn perft(variant: &str, fen: Option<&str>, depth: u8) -> Result<Work> {
    let variant = Variant::builtin(variant)?;
    let position = fen.map_or(Ok(variant.start()), |fen| variant.position(fen))?;
    timed(|| Ok(Perft::new().count(&position, depth)))
}

/// The least depth with at least `paths` from the start.
pub fn depth_with_paths(variant: &str, paths: u64) -> Result<u8> {
    let start = Variant::builtin(variant)?.start();
    (1..20).find(|&depth| Perft::new().count(&start, depth) >= paths).context("the game is too small")
}

/// The mean of several runs, for a perft that is too short to time once.
pub fn repeated_perft(variant: &str, depth: u8) -> Result<Work> {
    const RUNS: u32 = 8;
    let start = Variant::builtin(variant)?.start();
    let all = timed(|| Ok((0..RUNS).map(|_| Perft::new().count(&start, depth)).sum()))?;
    Ok(Work { count: all.count / u64::from(RUNS), seconds: all.seconds / f64::from(RUNS) })
}

pub fn restated_perft() -> Result<Work> {
    let file = Variant::builtin("modern")?.to_toml().replace("\"BN\"", "\"NFF\"").replace("modern", "mine");
    let start = Variant::from_toml("mine", &file)?.start();
    timed(|| Ok(Perft::new().count(&start, 6)))
}

pub fn shakmaty_perft(fen: &str, depth: u8) -> Result<Work> {
    let position: shakmaty::Chess =
        fen.parse::<shakmaty::fen::Fen>()?.into_position(shakmaty::CastlingMode::Standard)?;
    timed(|| Ok(shakmaty::perft(&position, depth.into())))
}

pub fn search(variant: &str) -> Result<Work> {
    let variant = Variant::builtin(variant)?;
    let mut engine = Engine::new(&Weights::strongest(&variant), 16 << 20, 1);
    let nodes = |fen: &&str| {
        Ok(engine.search(&Game::new(variant.position(fen)?), &Limits::nodes(SEARCH_NODES)).nodes)
    };
    timed(|| MODERN_POSITIONS.iter().map(nodes).sum())
}

/// Plays the openings on with the moves that `choose` gives, and counts those moves.
pub fn play_openings(variant: &Variant, mut choose: impl FnMut(&Game) -> Result<String>) -> Result<Work> {
    timed(|| {
        let mut moves = 0;
        for opening in SELF_PLAY_OPENINGS {
            let mut game = Game::new(variant.start());
            opening.split(' ').try_for_each(|text| game.play_text(text).map(drop))?;
            while game.status() == Status::Ongoing && game.moves().len() < SELF_PLAY_PLIES {
                game.play_text(&choose(&game)?)?;
                moves += 1;
            }
        }
        Ok(moves)
    })
}

pub fn self_play(variant: &str) -> Result<Work> {
    let variant = Variant::builtin(variant)?;
    // The table that `symchess selfplay` gives this budget.
    let mut engine = Engine::new(&Weights::strongest(&variant), 64 * SELF_PLAY_NODES as usize, 1);
    play_openings(&variant, |game| {
        Ok(game
            .position()
            .uci(engine.search(game, &Limits::nodes(SELF_PLAY_NODES)).best_move().context("no move")?))
    })
}
