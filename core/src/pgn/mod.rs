//! Reading and writing PGN.
//!
//! ```
//! use symchess_core::{GameResult, Variant, pgn};
//!
//! let chess = Variant::builtin("chess")?;
//! let text = "[White \"A\"]\n\n1. e4 (1. d4) e5 {open} 2. Nf3 *";
//! let read = pgn::Reader::new(&chess, text.as_bytes()).next().unwrap()?;
//! assert_eq!((read.tag("White"), read.game.moves().len()), (Some("A"), 3));
//!
//! let written = pgn::write(&read.game, GameResult::Draw, &[("White", "A")]);
//! assert!(written.ends_with("1. e4 e5 2. Nf3 1/2-1/2\n\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! With [`Reader::keeping_notes`] a [`PgnGame`] is a whole tree, of which [`PgnGame::main_line`] is the root.
//! [`PgnGame::to_pgn`] writes it again.

mod error;
mod gather;
mod notes;
mod read;
mod signs;
mod tokens;
mod tree;
mod variant_tag;
mod write;
mod xboard;

pub use error::PgnError;
pub use notes::{Notes, Variation};
pub use read::{PgnGame, Reader};
pub use tree::Step;
pub use write::{write, write_with_notes};
