//! The answers, with no server. `tools/tests/browser` uses them through the app.

mod sheet;

use std::sync::Arc;

use symchess_api::betza::{self, Way};
use symchess_api::position::{self, Piece, Played};
use symchess_api::records::{self, Pasted};
use symchess_api::variant::{Choice, unplaced};
use symchess_api::{Environment, Probed};
use symchess_core::{Position, Variant};
use symchess_search::{Host, System, Weights};

struct Chess(Variant);

fn chess() -> Chess {
    Chess(Variant::builtin("chess").unwrap())
}

impl Environment for Chess {
    fn variant(&self) -> &Variant {
        &self.0
    }

    fn weights(&self, variant: &Variant) -> Weights {
        Weights::starting(variant)
    }

    fn host(&self) -> Arc<dyn Host> {
        Arc::new(System::default())
    }

    fn seed(&self) -> u64 {
        1
    }

    fn probe(&self, _: &Weights, _: &Position) -> Option<Probed> {
        None
    }
}

#[test]
fn a_game_is_written_as_it_was_read() {
    for text in [
        "1. e4 e5 2. Nf3 (2. Nf3 Nc6 3. Bb5) 2... d6 3. Bc4 1-0",
        "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 1-0",
        "{White to play} *",
        "1. e4 (1. d4 -- (1... d5) 2. c4) *",
    ] {
        let pasted = Pasted { choice: Choice::default(), text: text.into(), index: 0 };
        let record = records::read(&chess(), pasted).unwrap().record;
        let written = records::write(&chess(), record).unwrap().text;
        assert_eq!(written.split("\n\n").nth(1), Some(text));
    }
}

#[test]
fn the_delta_names_every_piece_that_a_move_removes_and_adds() {
    let named = |pieces: Vec<Piece>| {
        let mut names =
            Vec::from_iter(pieces.iter().map(|piece| format!("{}{}", piece.letter, piece.square)));
        names.sort();
        names.join(" ")
    };
    for (mv, removed, added) in
        [("O-O", "Ke1 Rh1", "Kg1 Rf1"), ("exd6", "Pd5 Pe5", "Pd6"), ("bxa8=N", "Pb7 Ra8", "Na8")]
    {
        let fen = Some("r5k1/1P6/8/3pP3/8/8/8/4K2R w K d6 0 1".into());
        let played = Played { choice: Choice::default(), fen, moves: vec![mv.into()] };
        let delta = position::view(&chess(), played).unwrap().delta;
        assert_eq!((named(delta.removed), named(delta.added)), (removed.into(), added.into()), "{mv}");
    }
}

#[test]
fn a_move_is_offered_once_with_all_the_squares_for_its_duck() {
    let choice = Choice { variant: "duck".into(), rules: None };
    let view = position::view(&chess(), Played { choice, fen: None, moves: vec!["e2e4,a6".into()] }).unwrap();
    // The duck takes both moves of the a-pawn and one of a knight.
    assert_eq!((view.legal.len(), view.walls), (17, vec!["a6".to_string()]));
    let knight = view.legal.iter().find(|mv| mv.san == "Nf6").unwrap();
    let squares = &knight.wall.as_ref().unwrap().squares;
    assert!(knight.uci == "g8f6" && squares.len() == 31 && squares.contains(&"g8".into()));
}

#[test]
fn a_game_with_a_bad_move_is_read_as_far_as_that_move() {
    let text = "1. d4 d5 *\n\n[Result \"1-0\"]\n\n1. e4 {a (good) move} (1. c4 e5) e5 2. Nf3 Ke6 3. Bc4 1-0";
    let read = |index| {
        records::read(&chess(), Pasted { choice: Choice::default(), text: text.into(), index }).unwrap()
    };
    let (good, bad) = (read(0), read(1));
    assert!(good.warnings.is_empty() && bad.warnings[0].contains("Ke6"));
    let written = records::write(&chess(), bad.record).unwrap().text;
    assert_eq!(written.split("\n\n").nth(1), Some("1. e4 {a (good) move} (1. c4 e5) 1... e5 2. Nf3 *"));
}

#[test]
fn the_lost_pieces_include_those_of_an_explosion_and_no_promoted_pawn() {
    for (variant, moves, white, black) in [
        ("chess", "e4 d5 exd5 c6 dxc6 a6 cxb7 a5 bxa8=Q", "", "PPPR"),
        ("atomic", "Nf3 a6 Ne5 a5 Nc6 bxc6", "N", "P"),
    ] {
        let choice = Choice { variant: variant.into(), rules: None };
        let played = Played { choice, fen: None, moves: moves.split(' ').map(Into::into).collect() };
        let view = position::view(&chess(), played).unwrap();
        assert_eq!([view.white.lost, view.black.lost].map(String::from_iter), [white, black]);
    }
}

#[test]
fn clicked_squares_become_betza_notation() {
    let spell = |steps: &[(i8, i8)], captures, repeats| {
        betza::spell(steps.iter().map(|&step| Way { step, moves: true, captures, repeats }).collect()).ok()
    };
    assert_eq!(spell(&[(1, 1), (1, -1), (-1, 1), (-1, -1)], true, true).as_deref(), Some("B"));
    let lancer =
        Variant::builtin(&format!("chess+pieces.Q={}", spell(&[(0, 1), (-1, 2)], false, false).unwrap()))
            .unwrap();
    assert!(lancer.pieces().any(|piece| piece.moves_as("mfWmlfN")));
    assert_eq!([spell(&[], true, false), spell(&[(4, 0)], true, false)], [None, None]);
}

#[test]
fn only_a_piece_that_no_game_can_have_gets_a_warning() {
    let warnings = |more: &str| {
        let text = format!("parent = 'chess'\npieces.M = {{ name = 'minister', moves = 'BN' }}\n{more}");
        unplaced(&Variant::from_toml("mine", &text).unwrap())
    };
    assert!(warnings("")[0].starts_with("The minister is never placed"));
    assert!(warnings("promotion.pieces = 'QM'").is_empty());
}

#[test]
fn the_pass_within_a_turn_shows_the_move_before_it_and_survives_pgn() {
    let choice = Choice { variant: "marseillais".into(), rules: None };
    let played =
        Played { choice: choice.clone(), fen: None, moves: ["e4", "e5", "--"].map(Into::into).into() };
    let view = position::view(&chess(), played).unwrap();
    let last = view.last.unwrap();
    assert_eq!((&*last.san, &*last.to, view.delta.added.len(), view.step), ("--", "e5", 1, Some([2, 2])));
    let text = "1. e4 e5 2. -- Nf6 3. Nc3 -- 4. d3 *";
    let record = records::read(&chess(), Pasted { choice, text: text.into(), index: 0 }).unwrap().record;
    assert_eq!(record.line.moves[2].uci, "e1e1");
    assert_eq!(records::write(&chess(), record).unwrap().text.split("\n\n").nth(1), Some(text));
}
