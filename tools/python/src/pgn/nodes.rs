//! Core's tree of lines as a flat list of nodes, which Python can build and walk without recursion.

use pyo3::prelude::*;
use symchess_core::pgn::{Notes, PgnGame, Variation};
use symchess_core::{self as core, Position};

use crate::errors::bad_value;
use crate::moves::{Move, NULL_SAN, after_null_move, is_null_text, pass_in};

/// As deep as the reader takes.
const MAX_DEPTH: usize = 255;

/// The place of its parent, its move, its glyphs, its comments, and the comments before it.
/// The first is the game's own. Each comes after its parent and its elder siblings.
pub type Node = (usize, Move, Vec<u8>, Vec<String>, Vec<String>);

#[derive(Default)]
pub struct Flattened {
    pub nodes: Vec<Node>,
    /// Why side lines were cut short.
    pub errors: Vec<String>,
}

/// Makes the move that `known` or else `text` gives.
fn play(position: &mut Position, known: Option<core::Move>, text: &str) -> Result<Move, String> {
    if is_null_text(text) && pass_in(position).is_none() {
        *position = position.after_null_move().ok_or("a null move is not possible there")?;
        return Ok(Move::NULL);
    }
    let mv = known.map_or_else(|| position.parse_move(text), Ok).map_err(|error| error.to_string())?;
    let made = Move::of(position, mv);
    position.play(mv).map(|()| made).map_err(|error| error.to_string())
}

impl Flattened {
    pub fn new(read: &PgnGame) -> Flattened {
        let Notes { glyphs, comments, .. } = read.notes.first().cloned().unwrap_or_default();
        let mut all =
            Flattened { nodes: vec![(0, Move::NULL, glyphs, comments, Vec::new())], errors: Vec::new() };
        let moves = read.game.moves().iter().map(|&mv| (Some(mv), ""));
        all.add_line(0, read.game.start().clone(), &Vec::from_iter(moves), &read.notes, Vec::new());
        all
    }

    fn add_line(
        &mut self,
        mut parent: usize,
        mut position: Position,
        moves: &[(Option<core::Move>, &str)],
        notes: &[Notes],
        mut preface: Vec<String>,
    ) {
        let none = Notes::default();
        for (ply, &(known, text)) in moves.iter().enumerate() {
            let (before, own) = (position.clone(), notes.get(ply + 1).unwrap_or(&none));
            let mv = match play(&mut position, known, text) {
                Ok(mv) => mv,
                Err(cause) => {
                    return self
                        .errors
                        .push(format!("a side line ends at move {}: {cause}", before.move_number()));
                }
            };
            let place = self.nodes.len();
            self.nodes.push((
                parent,
                mv,
                own.glyphs.clone(),
                own.comments.clone(),
                std::mem::take(&mut preface),
            ));
            let early = notes.first().filter(|_| ply == 0).into_iter().flat_map(|first| &first.variations);
            for side in early.chain(&own.variations) {
                let (moves, comments) =
                    (side.moves.iter().map(|text| (None, &**text)), side.preface().comments.clone());
                match side.moves.is_empty() {
                    true => self.nodes[place].3.extend(comments),
                    false => {
                        self.add_line(parent, before.clone(), &Vec::from_iter(moves), &side.notes, comments)
                    }
                }
            }
            parent = place;
        }
    }
}

struct Nester<'a> {
    nodes: &'a [Node],
    children: Vec<Vec<usize>>,
}

impl Nester<'_> {
    /// The line that begins with node `first`. Only an eldest child has its siblings as side lines.
    fn line(
        &self,
        first: Option<usize>,
        mut position: Position,
        mut preface: Notes,
        depth: usize,
    ) -> PyResult<Variation> {
        if depth > MAX_DEPTH {
            return Err(bad_value(format!("the variations are more than {MAX_DEPTH} deep")));
        }
        preface.comments.extend(first.into_iter().flat_map(|first| self.nodes[first].4.clone()));
        let (mut line, mut next) = (Variation::new(preface), first);
        while let Some(place) = next {
            let (parent, mv, glyphs, comments, _) = &self.nodes[place];
            let siblings = self.children[*parent].strip_prefix(&[place]).unwrap_or_default();
            let side =
                |&sibling: &usize| self.line(Some(sibling), position.clone(), Notes::default(), depth + 1);
            let sides = siblings.iter().map(side).collect::<PyResult<_>>()?;
            next = self.children[place].first().copied();
            let comments = comments.iter().chain(next.iter().flat_map(|&next| &self.nodes[next].4));
            let notes = Notes::new(glyphs.clone(), comments.cloned().collect(), sides);
            if *mv != Move::NULL || pass_in(&position).is_some() {
                let mv = mv.legal(&position)?;
                line.push(position.san(mv), notes);
                position.play(mv).map_err(bad_value)?;
            } else if depth > 0 {
                line.push(NULL_SAN, notes);
                position = after_null_move(&position)?;
            } else {
                return Err(bad_value("the main line has a null move, which only a side line may have"));
            }
        }
        Ok(line)
    }
}

/// The main line, with everything else in its notes.
pub fn nested(start: &Position, nodes: &[Node]) -> PyResult<Variation> {
    let Some((_, _, glyphs, comments, _)) = nodes.first() else { return Ok(Variation::default()) };
    let mut children = vec![Vec::new(); nodes.len()];
    for (place, node) in nodes.iter().enumerate().skip(1) {
        children[..place]
            .get_mut(node.0)
            .ok_or_else(|| bad_value("a node comes before its parent"))?
            .push(place);
    }
    let (first, preface) =
        (children[0].first().copied(), Notes::new(glyphs.clone(), comments.clone(), Vec::new()));
    Nester { nodes, children }.line(first, start.clone(), preface, 0)
}
