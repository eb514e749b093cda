//! The ways to end a game that chess lacks, in positions worked out from each game's rules.

use symchess_core::{Color, Game, GameResult, Position, Status};

use crate::{played, position};

fn outcome(variant: &str, fen: &str, moves: &str) -> String {
    let game = played(position(variant, fen), moves);
    format!("{} {}", game.status(), game.result())
}

#[test]
fn each_ending_gives_its_result() {
    let race = "8/1k4K1/8/8/8/8/8/8 w";
    let ferzes = "8/8/3k4/4q3/3Q4/8/8/K7 w";
    let guarded_ferz = "8/8/3k4/4q3/3Q4/8/8/K6R w";
    let back_rank = "6k1/5ppp/8/8/8/8/8/R3K3 w";
    for (variant, fen, moves, expected) in [
        ("kingofthehill", "k7/8/8/8/8/4K3/8/8 w", "Ke4", "goal 1-0"),
        ("kingofthehill", "k7/8/8/8/8/4K3/8/8 w", "Kf4", "ongoing *"),
        ("chess+goal.squares=a8+goal.pieces=R", "r6k/8/8/8/8/8/8/6K1 b", "Ra1", "goal 0-1"),
        ("racingkings", race, "Kg8", "ongoing *"),
        ("racingkings", race, "Kg8 Kb8", "goal 1/2-1/2"),
        ("racingkings", race, "Kg8 Kb6", "goal 1-0"),
        ("racingkings", race, "Kh7 Kb8", "goal 0-1"),
        ("racingkings", "8/6K1/1k6/8/8/8/8/8 w", "Kg8", "goal 1-0"),
        ("3check", "k7/8/8/8/8/8/8/1R2K3 w - - 1+3 0 1", "Ra1", "checks 1-0"),
        ("3check", "k7/8/8/8/8/8/8/1R2K3 w - - 2+1 0 1", "Ra1", "ongoing *"),
        ("3check", "k7/8/8/8/8/8/8/1R2K3 w - - 0 1 +2+0", "Ra1", "checks 1-0"),
        // A double check is one check.
        ("3check", "k7/8/N7/8/8/8/8/R3K3 w - - 2+3 0 1", "Nc7", "ongoing *"),
        ("shatranj", ferzes, "Qxe5", "ongoing *"),
        ("shatranj", ferzes, "Qxe5 Kxe5", "insufficient-material 1/2-1/2"),
        ("shatranj", ferzes, "Qxe5 Kd5", "bare-king 1-0"),
        ("shatranj", guarded_ferz, "Qxe5", "bare-king 1-0"),
        ("shatranj+end.bare_king=loses", ferzes, "Qxe5", "bare-king 1-0"),
        ("chaturanga", guarded_ferz, "Qxe5", "ongoing *"),
        ("misere", back_rank, "Ra8", "checkmate 0-1"),
        ("armageddon", back_rank, "Ra8", "checkmate 1-0"),
        ("armageddon", back_rank, &"Ra2 Kh8 Ra1 Kg8 ".repeat(2), "repetition 0-1"),
        ("armageddon", "k7/8/1K6/8/8/8/8/6Q1 w", "Qh2", "stalemate 0-1"),
        // The checks that were given make each circle a new position.
        ("5check", "k7/8/8/8/8/8/8/1R2K3 w", &"Ra1 Kb8 Rb1 Ka8 ".repeat(2), "ongoing *"),
    ] {
        assert_eq!(outcome(variant, fen, moves), expected, "{variant}: {fen}, {moves}");
    }
}

#[test]
fn material_is_too_little_only_where_no_way_to_win_is_left() {
    for (variant, white, is_too_little) in [
        ("chess", "KN6", true),
        ("kingofthehill", "K7", false),
        ("racingkings", "K7", false),
        ("3check", "KN6", false),
        ("3check", "K7", true),
        ("makruk", "KN6", true),
        ("makruk", "KS6", false),
        ("karouk", "KM6", false),
        ("knightmate", "KB6", false),
        ("nightrider", "KN6", false),
    ] {
        let status = position(variant, &format!("8/8/7k/8/8/8/8/{white} w")).status();
        assert_eq!(status == Status::InsufficientMaterial, is_too_little, "{variant} with {white}");
    }
}

/// Plays on without capture, check or stalemate, and counts White's moves until the game is over.
fn whites_moves_until_the_end(start: Position) -> (usize, Status) {
    let (mut game, mut moves) = (Game::new(start), 0);
    while game.status() == Status::Ongoing {
        let now = game.position().clone();
        let is_idle = |&mv: &_| {
            let mut next = now.clone();
            next.play(mv).unwrap();
            let can_capture = next.legal_moves().iter().any(|&reply| next.san(reply).contains('x'));
            !(next.in_check() || can_capture) && next.legal_move_count() > 0
        };
        game.play(now.legal_moves().into_iter().find(is_idle).unwrap()).unwrap();
        moves += usize::from(now.turn() == Color::White);
    }
    assert_eq!(game.result(), GameResult::Draw);
    (moves, game.status())
}

#[test]
fn a_count_leaves_the_published_number_of_moves() {
    // In Thailand and Cambodia, the bare king counts on from the number of pieces on the board.
    for (variant, white, moves) in [
        ("makruk", "KRR5", 8 - 4),
        ("makruk", "KRS5", 16 - 4),
        ("makruk", "KSSN4", 22 - 5),
        ("makruk", "KNN5", 32 - 4),
        ("makruk", "KSM5", 44 - 4),
        ("makruk", "KNM5", 64 - 4),
        ("cambodian", "KRR5", 7 - 4),
        ("asean", "KR6", 16),
        ("asean", "KBQ5", 44),
        ("asean", "KNQ5", 64),
    ] {
        let endless = format!("{variant}+end.repetitions=0");
        let bared = played(position(&endless, &format!("8/8/8/6k1/8/8/n7/{white} w")), "Kxa2");
        let counted = whites_moves_until_the_end(bared.position().clone());
        assert_eq!(counted, (moves, Status::Counting), "{variant} with {white}");
    }
}

#[test]
fn a_count_waits_for_the_last_pawn_and_yields_to_mate() {
    let count = |moves| played(position("makruk", "k7/8/8/7P/8/8/8/KR6 w"), moves).position().count_left();
    assert_eq!(count("Rb2"), None);
    assert!(count("h6=M").is_some());
    let last_move = "k7/8/1K6/8/8/8/8/7R w - 32 32 90";
    assert_eq!(outcome("makruk", last_move, "Rh8"), "checkmate 1-0");
    assert_eq!(outcome("makruk", last_move, "Rh2"), "counting 1/2-1/2");
}
