//! One running XBoard engine, and the game that it has been told of.

use std::fmt::Write;
use std::time::Duration;

use symchess_core::{Color, Game, Move, Position, xboard};
use symchess_search::Score;

use super::features::Features;
use crate::context::Context;
use crate::error::{At, Result, ensure, error};
use crate::files::cells::one_line;
use crate::play::referee::handshake::is_chess;
use crate::play::referee::player::Terms;
use crate::play::referee::process::{Failure, Process};
use crate::play::referee::spec::{EngineSpec, Protocol};

/// The protocol gives an engine this long for its features, unless it asks for more.
const FEATURE_TIME: Duration = Duration::from_secs(2);
/// Added to the moves of a mate.
const MATE_SCORE: i32 = 100_000;

pub struct Session {
    process: Process,
    pub features: Features,
    variant: Option<String>,
    patience: Duration,
    /// How many of the game's moves it knows. None until it has the start.
    told: Option<usize>,
}

pub enum Answer {
    /// With the score for its own side, and the depth.
    Plays(Move, Option<(i32, u32)>),
    Resigns,
    /// It refused a legal move, or made an illegal one.
    BreaksRules(String),
    Fails(Failure, String),
}

/// `depth score time nodes moves`
fn read_thinking(line: &str) -> Option<(i32, u32)> {
    let mut words = line.split_whitespace();
    let depth = words.next()?.trim_end_matches(|c: char| !c.is_ascii_digit()).parse().ok()?;
    let score: i32 = words.next()?.parse().ok()?;
    words.nth(1)?.parse::<u64>().ok()?;
    let moves = (score.saturating_abs() >= MATE_SCORE).then(|| score - score.signum() * MATE_SCORE);
    let score = moves.map_or(score.clamp(-30_000, 30_000), |moves| {
        Score::from_mate(if moves == 0 { score.signum() } else { moves }).centipawns()
    });
    (!line.ends_with(['?', '!'])).then_some((score, depth))
}

impl Session {
    pub fn start(spec: &EngineSpec, terms: Terms, context: &Context) -> Result<Session> {
        let (process, mut features, patience) =
            (spec.start(context)?, Features::default(), terms.timeouts.start);
        let mut listen = |text: &str, time: Duration| {
            let heard = process.ask(text, time, |line| {
                process.send(&features.hear(line)?);
                features.has("done").then_some(())
            });
            (heard, features.get("done").is_some(), features.is_empty())
        };
        let heard = match listen("xboard\nprotover 2", FEATURE_TIME.min(patience)) {
            (Err(Failure::Timeout(_)), true, _) => listen("", patience).0,
            (Err(Failure::Timeout(_)), false, false) => Ok(()),
            (heard, ..) => heard,
        };
        heard.at(|| "it did not answer protover 2")?;
        spec.protocol.get_or_init(|| Protocol::XBoard);
        ensure!(
            terms.nodes.is_none() || features.has("nps"),
            Engine,
            "it cannot be held to a number of nodes; give a match --tc instead"
        );
        features.settings(&spec.options)?.iter().for_each(|command| process.send(command));
        let variant = features.name_for(terms.variant, terms.reference, &spec.options)?;
        Ok(Session { process, features, variant, patience, told: None })
    }

    /// Fails if the engine complains of anything since the last move.
    pub fn new_game(&mut self) -> Result<()> {
        let variant = self.variant.as_ref().map_or(String::new(), |name| format!("variant {name}\n"));
        self.process.send(&format!("new\n{variant}force\neasy\npost"));
        self.told = None;
        if !self.features.has("ping") {
            return Ok(());
        }
        let mut complaint = None;
        let hear = |line: &str| {
            complaint = complaint.take().or(line.strip_prefix("tellusererror ").map(one_line));
            line.ends_with("pong 1").then_some(())
        };
        self.process.ask("ping 1", self.patience, hear).at(|| "it did not answer ping")?;
        complaint.map_or(Ok(()), |complaint| Err(error!(Engine, "it says: {complaint}")))
    }

    pub fn knows_the_start(&self) -> bool {
        self.told.is_some()
    }

    fn set_up(&self, start: &Position) -> String {
        let variant = start.variant();
        if self.features.has("setboard") {
            return format!("setboard {}\n", xboard::write_fen(start));
        }
        // In any other variant, its start may not be ours.
        if start.fen() == variant.start().fen() && is_chess(variant) {
            return String::new();
        }
        // `edit` leaves the turn as it is, so a move of the usual start passes it to Black.
        let pass = variant.start().legal_moves().into_iter().next().filter(|_| start.turn() == Color::Black);
        let mut text = pass.map_or(String::new(), |mv| self.move_line(&variant.start(), mv)) + "edit\n#\n";
        for color in Color::BOTH {
            for (square, piece) in start.men(color) {
                let _ = writeln!(text, "{}{}", piece.letter, xboard::write_square(variant, square));
            }
            text += if color == Color::White { "c\n" } else { ".\n" };
        }
        text
    }

    fn move_line(&self, position: &Position, mv: Move) -> String {
        let is_san = self.features.has("san") && position.variant().ranks() != 10;
        let text = if is_san { position.san(mv) } else { xboard::write_move(position, mv) };
        format!("{}{text}\n", if self.features.has("usermove") { "usermove " } else { "" })
    }

    /// Tells it what it has not heard of `game`, and then `limits`.
    pub fn go(&mut self, game: &Game, limits: &str, timeout: Duration) -> Answer {
        let mut command = if self.knows_the_start() { String::new() } else { self.set_up(game.start()) };
        let mut ply = 0;
        game.replay(|position, mv| {
            ply += 1;
            command.extend((Some(ply) > self.told).then(|| self.move_line(position, mv)));
        });
        self.told = Some(ply + 1);
        let (mut info, mut claim) = (None, String::new());
        let answer = self.process.ask(&format!("{command}{limits}go"), timeout, |line| {
            info = read_thinking(line).or(info);
            let is_claim = ["1-0", "0-1", "1/2-1/2"].iter().any(|result| line.starts_with(result));
            if line == "resign" || (is_claim && line.contains("resign")) {
                return Some(Answer::Resigns);
            }
            // The rules judge the game, so a claim matters only if no move follows it.
            if is_claim {
                claim = format!(", after claiming {}", one_line(line));
            }
            if line.to_lowercase().starts_with("illegal move") || line.starts_with("tellusererror") {
                return Some(Answer::BreaksRules(format!("it refused what is legal: {}", one_line(line))));
            }
            Some(match xboard::read_move(game.position(), line.strip_prefix("move ")?.trim()) {
                Ok(mv) => Answer::Plays(mv, info),
                Err(error) => Answer::BreaksRules(one_line(&error.to_string())),
            })
        });
        self.process.send("force");
        answer.unwrap_or_else(|failure| Answer::Fails(failure, claim))
    }
}

#[cfg(test)]
mod tests {
    use super::read_thinking;

    #[test]
    fn thinking_is_read_as_the_protocol_gives_it() {
        assert_eq!(read_thinking("9 156 1084 48000 Nf3 Nc6 Nc3 Nf6"), Some((156, 9)));
        assert_eq!(read_thinking("3& -14 0 89 d1d2 e8e7"), Some((-14, 3)));
        assert_eq!(read_thinking("5 100002 3 900 Qh5"), Some((31_997, 5)));
        assert_eq!(read_thinking("5 -100002 3 900 Kh1"), Some((-31_996, 5)));
        assert_eq!((read_thinking("5 40 3 900 Qh5!"), read_thinking("1-0 {White mates}")), (None, None));
    }
}
