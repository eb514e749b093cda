//! Playing by the tables in a real game, which the move rule or a repetition may cut short.

use symchess_core::{Color, Game, Move, Position, Status};

use crate::race::Race;
use crate::{Error, Tablebase, Value};

/// A move, and the best play after it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Line {
    /// To the end of the game, or only the first where that is drawn. Fewer if time ran out.
    pub moves: Vec<Move>,
    /// What the tables give for the first move, to the side that makes it.
    pub value: Value,
    /// Whether the move rule or a repetition ends the game before the win comes.
    pub is_cut_short: bool,
    /// Whether there was time to follow it to its end.
    is_whole: bool,
}

impl Line {
    /// The result in the game, which is later than `value` says if the winner must first reset the clock.
    pub fn result(&self) -> Value {
        match self.value {
            value if !self.is_whole && !self.is_cut_short => value,
            Value::Win(_) if !self.is_cut_short => Value::Win(self.moves.len() as u16),
            Value::Loss(_) if !self.is_cut_short => Value::Loss(self.moves.len() as u16),
            _ => Value::Draw,
        }
    }
}

/// A legal move, what it is worth to the mover, and whether it resets the clock.
type Choice = (Move, Value, bool);

impl Tablebase {
    /// Every legal move with its value, best first. Among equals, the winner resets the clock and the loser
    /// does not. Castling and first-move leaps are left out.
    pub fn moves(&self, position: &Position) -> Result<Vec<(Move, Value)>, Error> {
        self.probe(position)?;
        Ok(self.choices(&position.without_rights())?.into_iter().map(|(mv, value, _)| (mv, value)).collect())
    }

    fn choices(&self, position: &Position) -> Result<Vec<Choice>, Error> {
        let (t, board, size) =
            (self.variant().general_tables(), position.general_board(), self.variant().rules().size);
        let choice = |mv| {
            let mut child = *board;
            child.play(t, mv);
            let value =
                self.value(t, &child).ok_or_else(|| Error::Damaged("a block cannot be unpacked".into()))?;
            Ok((mv, value.before(), child.clock() == 0))
        };
        let mut choices =
            position.legal_moves().into_iter().map(choice).collect::<Result<Vec<Choice>, _>>()?;
        // Ties go by the squares as the mover sees them, so that no colour is favoured.
        let seen = |square| (size.own_rank(position.turn(), square), size.file(square));
        choices.sort_by_key(|&(mv, value, resets)| {
            (std::cmp::Reverse(value), resets != (value > Value::Draw), seen(mv.to()), seen(mv.from()))
        });
        Ok(choices)
    }

    /// The shortest mate against the longest defence, as if there were no move rule. A draw has no moves.
    pub fn mate(&self, position: &Position) -> Result<Vec<Move>, Error> {
        let (plies, mut position) = (self.probe(position)?.plies().unwrap_or(0), position.without_rights());
        let best = |_| {
            let best = self.choices(&position)?.first().map(|choice| choice.0);
            best.filter(|&mv| position.play(mv).is_ok())
                .ok_or_else(|| Error::Damaged("its mate never comes".into()))
        };
        (0..plies).map(best).collect()
    }

    /// Plays `first`, and then the shortest mate against the longest defence. Where that would come too late,
    /// each side plays to win the `race` if it can. If that is not known, a winner who `hurries` resets the clock.
    fn line(&self, game: &Game, first: Move, race: &mut Race, hurries: bool) -> Result<Line, Error> {
        let (mut game, played) = (game.clone(), game.moves().len());
        let illegal = |_| Error::Unsupported("the move is not legal there".into());
        game.play(first).map_err(illegal)?;
        let value = self.probe(game.position())?.before();
        let is_sure =
            game.position().halfmove_clock() == 0 || self.probe(game.position())?.is_in_time(game.position());
        while value != Value::Draw && game.status() == Status::Ongoing {
            if (race.is_out_of_time)() {
                return Ok(Line {
                    moves: game.moves()[played..].into(),
                    value,
                    is_cut_short: !is_sure,
                    is_whole: false,
                });
            }
            let choices = self.choices(&game.position().without_rights())?;
            let Some(best) = choices.first() else { break };
            let (is_winner, is_late) = (best.1 > Value::Draw, !best.1.is_in_time(game.position()));
            let mut rivals = choices.iter().filter(|choice| is_late && (choice.1 > Value::Draw) == is_winner);
            let proven = rivals.clone().find(|choice| {
                let mut child = *game.position().without_rights().general_board();
                child.play(self.variant().general_tables(), choice.0);
                race.is_won(&child) == Some(is_winner)
            });
            let reset = rivals.find(|choice| hurries && is_winner && choice.2);
            game.play(proven.or(reset).unwrap_or(best).0).map_err(illegal)?;
            if game.moves().len() - played > usize::from(u16::MAX / 2) {
                return Err(Error::Damaged("its mate never comes".into()));
            }
        }
        let is_cut_short = value != Value::Draw && game.result().score(Color::White) == Some(0.5);
        Ok(Line { moves: game.moves()[played..].into(), value, is_cut_short, is_whole: true })
    }

    /// Whether the win comes before the move rule against every defence. `None` if that would take too long to tell.
    #[doc(hidden)]
    pub fn is_won_in_time(&self, position: &Position) -> Result<Option<bool>, Error> {
        let (is_winner, mut race) = (self.probe(position)? > Value::Draw, Race::new(self, &|| false));
        // The race takes a fresh count as won, so the first move is tried here.
        for (mv, _) in self.moves(position)?.into_iter().filter(|choice| !is_winner || choice.1 > Value::Draw)
        {
            let mut child = *position.without_rights().general_board();
            child.play(self.variant().general_tables(), mv);
            match race.is_won(&child) {
                Some(is_won) if is_won != is_winner => {}
                found => return Ok(found),
            }
        }
        Ok(Some(!is_winner))
    }

    /// The best `count` lines of those that start with one of `allowed`, with the move rule in mind.
    ///
    /// Where too many ways lead to that rule, it is tried against the longest defence only.
    /// Once `is_out_of_time` says so, each move is judged by its value and the move rule alone.
    pub fn best_lines(
        &self,
        game: &Game,
        allowed: &[Move],
        count: usize,
        is_out_of_time: &dyn Fn() -> bool,
    ) -> Result<Vec<Line>, Error> {
        let (mut lines, race) = (Vec::<Line>::new(), &mut Race::new(self, is_out_of_time));
        for (mv, value) in
            self.moves(game.position())?.into_iter().filter(|choice| allowed.contains(&choice.0))
        {
            // A later move is better only if one before it has fallen short, or if it may escape by the clock.
            let may_escape = value < Value::Draw && !value.is_in_time(game.position());
            if lines.get(count.max(1) - 1).is_some_and(|last| last.result() >= value) && !may_escape {
                break;
            }
            let line = self.line(game, mv, race, false)?;
            lines.push(if line.is_cut_short { self.line(game, mv, race, true)? } else { line });
            // A certain draw goes before a loss that the clock may save.
            lines.sort_by_key(|line| std::cmp::Reverse((line.result(), line.value)));
        }
        lines.truncate(count.max(1));
        Ok(lines)
    }
}
