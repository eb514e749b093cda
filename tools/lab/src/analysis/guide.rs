//! What a variant's opening theory tells a player.

use std::collections::HashSet;

use symchess_api::words::{listed, piece_name};
use symchess_core::{Color, Game, Move, Variant};
use symchess_search::Eval;

use crate::play::theory::{Choice, GOOD_MARGIN, Node, Theory};

/// A move that gives away this many centipawns is a mistake.
const MISTAKE: i32 = 100;
/// A sentence names at most this many moves or lines.
const NAMED: usize = 4;

/// Why the guide mentions a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remark {
    Good,
    /// Every other move is a mistake.
    Only,
    /// A mistake that looks good at a depth of one ply.
    Trap,
}

impl Remark {
    /// As `theory.csv` has it.
    pub fn as_str(self) -> &'static str {
        match self {
            Remark::Good => "good",
            Remark::Only => "only",
            Remark::Trap => "trap",
        }
    }

    pub(crate) fn of(node: &Node, choice: &Choice) -> Option<Remark> {
        let is_alone = || node.choices.get(1).is_some_and(|second| node.loss(second) >= MISTAKE);
        match node.loss(choice) {
            0 if is_alone() => Some(Remark::Only),
            ..=GOOD_MARGIN => Some(Remark::Good),
            // Where all moves win, a slower win is no mistake.
            MISTAKE.. if choice.glance <= GOOD_MARGIN && choice.score < 3 * MISTAKE => Some(Remark::Trap),
            _ => None,
        }
    }
}

/// A move in a position of a good line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GuideMove {
    /// The FEN of its start.
    pub start: String,
    /// With the move as its last, such as `1. e4 e5 2. Nf3`.
    pub line: String,
    pub plies: usize,
    pub remark: Remark,
    pub eval: Eval,
    /// The centipawns that it gives away.
    pub loss: i32,
    /// The best reply in SAN, if there is one.
    pub reply: Option<String>,
    /// Whether it captures or answers a check, which makes an only move easy to find.
    pub(crate) is_obvious: bool,
}

/// A variant's opening theory, in short.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Guide {
    /// How many positions were searched, and how many of those are starts.
    pub positions: usize,
    pub starts: usize,
    /// From the first start.
    pub main_line: String,
    pub eval: Eval,
    /// The mean number of good moves in the positions of the good lines, for White and for Black.
    pub good_choices: [Option<f64>; 2],
    /// Those of the positions nearest to the start come first.
    pub moves: Vec<GuideMove>,
    /// Such as `White's pawn on a2`.
    pub undefended: Vec<String>,
}

/// White's evaluation before a move with this score.
pub fn for_white(node: &Node, score: i32) -> Eval {
    Eval::new(node.game.position().turn().sign() * score)
}

fn played(game: &Game, moves: impl IntoIterator<Item = Move>) -> Game {
    let mut game = game.clone();
    moves.into_iter().for_each(|mv| _ = game.play(mv));
    game
}

impl Theory {
    /// A move and the best reply to it.
    pub(crate) fn with_reply(&self, choice: &Choice) -> Vec<Move> {
        let reply = self.after(choice).map(|child| child.choices[0].line[0]).or(choice.line.get(1).copied());
        [choice.line[0]].into_iter().chain(reply).collect()
    }
}

fn undefended(variant: &Variant) -> Vec<String> {
    let start = variant.start();
    let of_side = |color: Color| {
        let loose = start
            .men(color)
            .filter(|(at, piece)| piece.letter != 'K' && start.attackers(color, *at).next().is_none());
        Vec::from_iter(loose.map(|(at, piece)| {
            let danger = if start.attackers(!color, at).next().is_some() { " (attacked)" } else { "" };
            format!("{color}'s {} on {}{danger}", piece_name(variant, piece.letter), variant.square_name(at))
        }))
    };
    Color::BOTH.into_iter().filter(|_| !variant.is_shuffled()).flat_map(of_side).collect()
}

impl Guide {
    /// None if no start has been searched.
    pub(crate) fn of(theory: &Theory) -> Option<Guide> {
        let root = theory.roots().next()?;
        let (mut moves, mut counts) = (Vec::new(), [[0.0; 2]; 2]);
        for (node, _) in theory.good_positions() {
            let position = node.game.position();
            let [good, positions] = &mut counts[position.turn().index()];
            *positions += 1.0;
            let mut seen = HashSet::new();
            let choices = node.choices.iter().filter(|own| seen.insert(own.line[0].without_wall()));
            for (choice, remark) in choices.filter_map(|own| Some((own, Remark::of(node, own)?))) {
                let (mv, game) = (choice.line[0], played(&node.game, [choice.line[0]]));
                let has_twin = position.is_own_mirror_image() && position.variant().mirror_move(mv) != mv;
                *good += f64::from(u8::from(remark != Remark::Trap) << u8::from(has_twin));
                moves.push(GuideMove {
                    start: game.start().fen(),
                    line: game.line_text(),
                    plies: game.moves().len(),
                    remark,
                    eval: for_white(node, choice.score),
                    loss: node.loss(choice),
                    reply: theory.with_reply(choice).get(1).map(|&reply| game.position().san(reply)),
                    is_obvious: position.in_check()
                        || position.facts(mv).is_some_and(|own| own.captured.is_some()),
                });
            }
        }
        Some(Guide {
            positions: theory.positions(),
            starts: theory.roots().count(),
            main_line: played(&root.game, theory.main_line(root).map(|step| step.1.line[0])).line_text(),
            eval: for_white(root, root.score()),
            good_choices: counts.map(|[good, positions]| (positions > 0.0).then(|| good / positions)),
            moves,
            undefended: undefended(root.game.start().variant()),
        })
    }

    /// The first few of the moves that `describe` has words for, and how many there are in all.
    fn named(&self, describe: impl Fn(&GuideMove) -> Option<String>) -> Option<String> {
        let own_start = self.moves.iter().filter(|own| own.start == self.moves[0].start);
        let all = Vec::from_iter(own_start.filter_map(describe));
        let more =
            if all.len() > NAMED { format!("; and {} more", all.len() - NAMED) } else { String::new() };
        (!all.is_empty()).then(|| all[..all.len().min(NAMED)].join("; ") + &more)
    }

    /// A paragraph for each thing that it shows.
    pub fn sentences(&self) -> Vec<String> {
        let mut found = Vec::new();
        if let Some(first) = self.moves.first().filter(|_| self.starts > 1) {
            found.push(format!(
                "{} shuffled starts were searched. The lines here are from {}.",
                self.starts, first.start
            ));
        }
        found.push(format!("The main line is {}. Its evaluation is {}.", self.main_line, self.eval));
        let first_moves = self.named(|own| {
            (own.plies == 1 && own.remark != Remark::Trap).then(|| format!("{} ({})", own.line, own.eval))
        });
        found.extend(first_moves.map(|moves| format!("Good first moves: {moves}.")));
        let sides = Color::BOTH.into_iter().zip(self.good_choices);
        let choices =
            Vec::from_iter(sides.filter_map(|(side, mean)| Some(format!("{:.1} for {side}", mean?))));
        found.push(format!(
            "In the good lines, the mean number of good moves is {}.",
            listed(&choices, "and")
        ));
        let only =
            self.named(|own| (own.remark == Remark::Only && !own.is_obvious).then(|| own.line.clone() + "!"));
        found.push(only.map_or(
            "No position of the good lines has only one move that holds, apart from captures and answers to a check.".into(),
            |lines| format!("Only moves, marked with !, where any other gives away a pawn or more: {lines}."),
        ));
        let traps = self.named(|own| {
            let reply = own.reply.as_ref().map_or(String::new(), |reply| format!(" {reply}!"));
            (own.remark == Remark::Trap).then(|| format!("{}?{reply} ({})", own.line, own.eval))
        });
        found.push(traps.map_or("No trap was found in the good lines.".into(), |lines| {
            format!("Traps, where a move looks good but gives away a pawn or more: {lines}.")
        }));
        found.extend((self.starts == 1).then(|| match &self.undefended[..] {
            [] => "Every pawn and piece is defended at the start.".into(),
            loose => format!("Undefended at the start: {}.", listed(loose, "and")),
        }));
        found
    }
}
