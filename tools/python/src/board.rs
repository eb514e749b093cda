//! A game in progress. `symchess.Board` derives the rest of its methods from these.

mod legal_moves;

pub use legal_moves::LegalMoves;
use std::collections::HashSet;

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use symchess_core::{self as core, Color, Game, GameResult, MoveFacts, Position, Square, Status};
use symchess_lab::board_svg;

use crate::errors::{bad_move, bad_value, failed};
use crate::moves::{Move, NULL_SAN, after_null_move, is_null_text, pass_in};
use crate::squares::Place;
use crate::variant::Variant;

#[pyclass(module = "symchess._native", subclass)]
#[derive(Clone)]
pub struct Board {
    pub variant: Variant,
    /// The moves since the last null move.
    game: Game,
    /// The moves before each null move.
    interrupted: Vec<Game>,
    /// While edits have left no valid position: its FEN, and what is wrong with that.
    draft: Option<(String, String)>,
}

/// A piece's letter, whether it is White's, and whether it can shift, must shift, is unmoved and is a veteran.
type PieceFacts = (char, bool, bool, bool, bool, bool);

fn color(is_white: bool) -> Color {
    if is_white { Color::White } else { Color::Black }
}

impl Board {
    pub fn of(variant: Variant, game: Game) -> Board {
        Board { variant, game, interrupted: Vec::new(), draft: None }
    }

    pub fn game(&self) -> PyResult<&Game> {
        match &self.draft {
            Some((_, fault)) => Err(bad_value(format!("the edited position is not valid: {fault}"))),
            None => Ok(&self.game),
        }
    }

    /// For something that knows only `variant`.
    pub fn game_of(&self, variant: &Variant) -> PyResult<&Game> {
        let (ours, theirs) = (&self.variant.0.rules, &variant.0.rules);
        if !ours.same_rules(theirs) {
            return Err(bad_value(format!("a board is of {}, not {}", ours.name(), theirs.name())));
        }
        self.game()
    }

    fn position(&self) -> PyResult<&Position> {
        self.game().map(Game::position)
    }

    /// The legal move that `read` finds, or a null move where one is possible.
    fn parse(&self, is_null: bool, read: impl FnOnce(&Position) -> PyResult<core::Move>) -> PyResult<Move> {
        let position = self.position()?;
        if let Some(pass) = pass_in(position).filter(|_| is_null) {
            Ok(Move::of(position, pass))
        } else if is_null {
            after_null_move(position).map(|_| Move::NULL)
        } else {
            Ok(Move::of(position, read(position)?))
        }
    }

    fn square(&self, place: Place) -> PyResult<Square> {
        place.on(&self.variant.0.rules)
    }

    fn number(&self, square: Square) -> u32 {
        Place::of(&self.variant.0.rules, square).number().into()
    }

    fn facts(&self, mv: Move) -> PyResult<Option<MoveFacts>> {
        let position = self.position()?;
        Ok(if mv == Move::NULL { None } else { position.facts(mv.legal(position)?) })
    }
}

#[pymethods]
impl Board {
    /// `__init__` sets it up, so that a subclass may take other arguments.
    #[new]
    #[pyo3(signature = (*_args, **_keywords))]
    fn new(py: Python, _args: &Bound<PyTuple>, _keywords: Option<&Bound<PyDict>>) -> PyResult<Board> {
        let variant: Variant = pyo3::intern!(py, "russian").extract()?;
        Ok(Board::of(variant.clone(), Game::new(variant.0.rules.start())))
    }

    fn _start(&mut self, variant: Variant) {
        *self = Board::of(variant.clone(), Game::new(variant.0.rules.start()));
    }

    #[getter]
    fn variant(&self) -> Variant {
        self.variant.clone()
    }

    /// True if White is to move.
    fn _turn(&self) -> PyResult<bool> {
        Ok(self.position()?.turn() == Color::White)
    }

    fn _counters(&self) -> PyResult<(u16, u32)> {
        self.position().map(|position| (position.halfmove_clock(), position.move_number()))
    }

    fn _ep_square(&self) -> PyResult<Option<u32>> {
        Ok(self.position()?.en_passant().map(|square| self.number(square)))
    }

    #[getter]
    fn move_stack(&self) -> Vec<Move> {
        let own = |game: &Game| Vec::from_iter(game.moves().iter().map(|&mv| Move::of(game.position(), mv)));
        Vec::from_iter(self.interrupted.iter().chain([&self.game]).map(own)).join(&Move::NULL)
    }

    #[getter]
    fn legal_moves(board: Py<Board>) -> LegalMoves {
        LegalMoves(board)
    }

    /// `ongoing`, or why the game is over, in the words of `games.csv`.
    #[getter]
    fn termination(&self) -> PyResult<&'static str> {
        Ok(self.game()?.status().as_str())
    }

    fn fen(&self) -> String {
        self.draft.as_ref().map_or_else(|| self.game.position().fen(), |(fen, _)| fen.clone())
    }

    /// Sets a position, and forgets the moves.
    fn set_fen(&mut self, fen: &str) -> PyResult<()> {
        let start = self.variant.0.rules.position(fen).map_err(bad_value)?;
        *self = Board::of(self.variant.clone(), Game::new(start));
        Ok(())
    }

    /// As `set_fen`, but a position that is not valid is kept for further edits. Returns whether it is valid.
    /// `fault` is said of it in place of the first that is found.
    #[pyo3(signature = (fen, fault = None))]
    fn _edit(&mut self, fen: String, fault: Option<String>) -> bool {
        let read = self.variant.0.rules.position(&fen);
        let start = read.clone().unwrap_or_else(|_| self.variant.0.rules.start());
        let draft =
            read.err().map(|found| (fen, fault.unwrap_or(found.to_string().replacen("bad FEN: ", "", 1))));
        *self = Board { draft, ..Board::of(self.variant.clone(), Game::new(start)) };
        self.is_valid()
    }

    fn _fault(&self) -> Option<&str> {
        self.draft.as_ref().map(|(_, fault)| fault.as_str())
    }

    /// False while edits have left a position that the rules do not allow.
    fn is_valid(&self) -> bool {
        self.draft.is_none()
    }

    /// Makes a legal move, or a null move.
    fn push(&mut self, r#move: Move) -> PyResult<()> {
        if r#move == Move::NULL && pass_in(self.position()?).is_none() {
            let next = Game::new(after_null_move(self.position()?)?);
            self.interrupted.push(std::mem::replace(&mut self.game, next));
            return Ok(());
        }
        self.game.play(r#move.legal(self.position()?)?).map_err(bad_move)
    }

    /// Takes the last move back, and returns it.
    fn pop(&mut self) -> PyResult<Move> {
        if let Some(last) = self.game.undo() {
            return Ok(Move::of(self.game.position(), last));
        }
        self.game =
            self.interrupted.pop().ok_or_else(|| PyIndexError::new_err("there is no move to take back"))?;
        Ok(Move::NULL)
    }

    fn san(&self, r#move: Move) -> PyResult<String> {
        let position = self.position()?;
        Ok(if r#move == Move::NULL { NULL_SAN.into() } else { position.san(r#move.legal(position)?) })
    }

    /// The legal move that a text names. The error says why there is none.
    fn parse_san(&self, san: &str) -> PyResult<Move> {
        self.parse(is_null_text(san), |position| position.parse_move(san).map_err(bad_move))
    }

    fn parse_uci(&self, uci: &str) -> PyResult<Move> {
        let mv = Move::from_uci(uci)?;
        self.parse(mv == Move::NULL, |position| mv.legal(position))
    }

    fn is_legal(&self, r#move: Move) -> PyResult<bool> {
        Ok(r#move.legal(self.position()?).is_ok())
    }

    fn is_check(&self) -> PyResult<bool> {
        self.position().map(Position::in_check)
    }

    fn is_capture(&self, r#move: Move) -> PyResult<bool> {
        Ok(self.facts(r#move)?.is_some_and(|facts| facts.captured.is_some()))
    }

    fn is_en_passant(&self, r#move: Move) -> PyResult<bool> {
        Ok(self.facts(r#move)?.is_some_and(|facts| facts.en_passant))
    }

    fn is_castling(&self, r#move: Move) -> PyResult<bool> {
        Ok(self.facts(r#move)?.is_some_and(|facts| facts.castling))
    }

    /// Whether a bishop spends its shift.
    fn is_shift(&self, r#move: Move) -> PyResult<bool> {
        Ok(self.facts(r#move)?.is_some_and(|facts| facts.shift))
    }

    /// Whether the position has occurred at least `count` times.
    #[pyo3(signature = (count = 3))]
    fn is_repetition(&self, count: isize) -> PyResult<bool> {
        Ok(self.game()?.occurrences() as isize >= count)
    }

    /// Whether `color` could win by no series of moves, as far as the material tells.
    fn has_insufficient_material(&self, color: bool) -> PyResult<bool> {
        Ok(!self.position()?.can_win(self::color(color)))
    }

    /// Toward the last file.
    fn has_kingside_castling_rights(&self, color: bool) -> PyResult<bool> {
        Ok(self.position()?.castling_rights(self::color(color))[0])
    }

    fn has_queenside_castling_rights(&self, color: bool) -> PyResult<bool> {
        Ok(self.position()?.castling_rights(self::color(color))[1])
    }

    fn _attackers(&self, color: bool, square: Place) -> PyResult<Vec<u32>> {
        let attackers = self.position()?.attackers(self::color(color), self.square(square)?);
        Ok(attackers.map(|at| self.number(at)).collect())
    }

    /// The squares of each royal piece that is shielded, and of its attacker.
    fn _pins(&self, color: bool, square: Place) -> PyResult<Vec<(u32, u32)>> {
        let pins = self.position()?.pins(self::color(color), self.square(square)?);
        Ok(pins.into_iter().map(|(royal, attacker)| (self.number(royal), self.number(attacker))).collect())
    }

    /// The squares of the duck, or of the walls that have come during the game.
    #[getter]
    fn walls(&self) -> PyResult<HashSet<u32>> {
        Ok(self.position()?.walls().map(|at| self.number(at)).collect())
    }

    /// The squares of the pieces that go to their captor's hand as pawns.
    #[getter]
    fn promoted(&self) -> PyResult<HashSet<u32>> {
        let position = self.position()?;
        let pieces = Color::BOTH.into_iter().flat_map(|color| position.men(color));
        Ok(pieces.filter(|(_, piece)| piece.is_promoted).map(|(at, _)| self.number(at)).collect())
    }

    fn _hand(&self, color: bool) -> PyResult<String> {
        Ok(self.position()?.hand(self::color(color)).map(|piece| piece.letter).collect())
    }

    fn _checked(&self) -> PyResult<Vec<u32>> {
        Ok(self.position()?.checked_pieces().map(|at| self.number(at)).collect())
    }

    fn _piece(&self, square: Place) -> PyResult<Option<PieceFacts>> {
        let piece = self.position()?.piece_at(self.square(square)?);
        Ok(piece.map(|p| {
            (p.letter, p.color == Color::White, p.can_shift, p.must_shift, p.is_unmoved, p.is_veteran)
        }))
    }

    fn _winner(&self) -> PyResult<Option<bool>> {
        Ok(if let GameResult::Win(winner) = self.game()?.result() {
            Some(winner == Color::White)
        } else {
            None
        })
    }

    fn _has_reached_move_rule(&self) -> PyResult<bool> {
        self.position().map(Position::has_reached_move_rule)
    }

    fn _is_over(&self) -> PyResult<bool> {
        Ok(self.game()?.status() != Status::Ongoing)
    }

    fn _root_fen(&self) -> String {
        if self.is_valid() {
            self.interrupted.first().unwrap_or(&self.game).start().fen()
        } else {
            self.fen()
        }
    }

    fn _assign(&mut self, other: PyRef<Board>) {
        *self = other.clone();
    }

    /// None leaves a notebook to show the text.
    fn _repr_svg_(&self) -> PyResult<Option<String>> {
        self.game().ok().map(|game| board_svg(game, &[]).map_err(failed)).transpose()
    }
}
