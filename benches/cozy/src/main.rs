//! Prints the count and seconds of `cozy-perft FEN DEPTH`, with leaves counted in bulk.

use std::time::Instant;

use cozy_chess::Board;

fn paths(board: &Board, depth: u8) -> u64 {
    let mut total = 0;
    board.generate_moves(|moves| {
        if depth <= 1 {
            total += moves.len() as u64;
            return false;
        }
        for mv in moves {
            let mut next = board.clone();
            next.play_unchecked(mv);
            total += paths(&next, depth - 1);
        }
        false
    });
    total
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let (fen, depth) = args.next().zip(args.next()).ok_or("give a FEN and a depth")?;
    let board = Board::from_fen(&fen, false).map_err(|error| error.to_string())?;
    let started = Instant::now();
    let count = paths(&board, depth.parse()?);
    println!("{count} {}", started.elapsed().as_secs_f64());
    Ok(())
}
