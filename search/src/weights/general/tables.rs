//! Which of the general network's tables each input of a variant's network is made from.

use symchess_core::board::{PieceType, Rules};

use super::traits::{self, ANY, Traits};
use crate::eval::layout::{Layout, Shape, Term};
use crate::eval::places::{BY_EDGES, FROM_EDGE, LINES, half_files, line};
use crate::nnue::{self, CHECK_STAGES, Input};

/// The sets of output weights.
pub const BUCKETS: usize = 2;

/// One use of a table. The general network has a copy of the table for each trait, and an input's weights
/// are the sum of its entry in those copies, each times its trait's amount.
pub struct Table {
    name: String,
    pub entries: usize,
    /// Each with its entry.
    pub inputs: Vec<(Input, usize)>,
    /// The traits for the hidden layer.
    pub hidden: Traits,
    /// Those for the weights that go past it.
    pub direct: Traits,
}

impl Table {
    /// The name of its copy for one trait.
    pub fn copy(&self, name: &str) -> String {
        format!("{}: {name}", self.name)
    }

    fn plain(name: &str, inputs: impl Iterator<Item = Input>, hidden: Traits) -> Table {
        let inputs = Vec::from_iter(inputs.zip(0..));
        Table { name: name.into(), entries: inputs.len(), inputs, hidden, direct: Vec::new() }
    }
}

/// A pawn's board ends where it must promote.
fn rank(rules: &Rules, piece_type: PieceType, at: usize) -> usize {
    let stops_early = piece_type == PieceType::PAWN && rules.promotion.is_by_rank;
    let unused = if stops_early { rules.promotion.zone.max(1) } else { 1 };
    line(at, rules.size.ranks.saturating_sub(unused).into())
}

pub fn role(piece_type: PieceType) -> &'static str {
    match piece_type {
        PieceType::PAWN => "pawn",
        PieceType::KING => "king",
        _ => "piece",
    }
}

fn any() -> Traits {
    vec![(ANY.into(), 1.0)]
}

fn of_term(rules: &Rules, layout: &Layout, game: &Traits, term: &Term) -> Table {
    let (width, length) = (half_files(rules.size), term.range.len());
    let (entries, entry): (_, &dyn Fn(usize) -> usize) = match term.shape {
        Shape::Fixed(_) => (length, &|at| at),
        Shape::ByRank => (LINES, &|at| rank(rules, PieceType::PAWN, at)),
        Shape::BySquare => (BY_EDGES, &|at| {
            let rank = rank(rules, term.piece.unwrap_or(PieceType::KING), at / width);
            rank * (FROM_EDGE + 1) + (at % width).min(FROM_EDGE)
        }),
    };
    let is_large = entries > 30;
    let mut hidden = term.piece.map_or_else(any, |own| traits::of_piece(rules, layout, own, !is_large));
    let in_game = |own: &(String, f32)| {
        Vec::from_iter(game.iter().map(|(name, amount)| (format!("{}, with {name}", own.0), own.1 * amount)))
    };
    // What a piece is worth matters most, so each of its traits may count differently in each kind of game.
    let by_game = if term.is_value() { &hidden[..] } else { &hidden[..1] };
    let direct = hidden.iter().cloned().chain(by_game.iter().flat_map(in_game)).collect();
    if term.is_value() {
        hidden.extend(in_game(&hidden[0]));
    }
    Table {
        name: format!("{} {}", term.piece.map_or("term", role), term.name),
        entries,
        inputs: (0..length).map(|at| (Input::Term(term.range.start + at), entry(at))).collect(),
        hidden,
        direct: if term.is_danger() { Vec::new() } else { direct },
    }
}

fn of_squares(rules: &Rules, layout: &Layout, piece_type: PieceType) -> Table {
    let files = usize::from(rules.size.files);
    let entry = |at: usize| rank(rules, piece_type, at / files) * LINES + line(at % files, files - 1);
    Table {
        name: format!("{} on squares", role(piece_type)),
        entries: LINES * LINES,
        inputs: (0..rules.size.area()).map(|at| (Input::Piece(piece_type, at), entry(at))).collect(),
        hidden: traits::of_piece(rules, layout, piece_type, false),
        direct: Vec::new(),
    }
}

/// Those of a network of this `shape`.
pub fn tables(rules: &Rules, layout: &Layout, shape: &nnue::Shape) -> Vec<Table> {
    let game = traits::of_game(rules, layout);
    let by_game = || [any(), game.clone()].concat();
    let mut tables = vec![
        Table::plain("bias", [Input::Bias].into_iter(), by_game()),
        Table::plain("output", (0..shape.buckets).map(Input::Output), by_game()),
        Table::plain("castling", (0..4).map(Input::Castling), any()),
        Table::plain("checks", (0..CHECK_STAGES).map(Input::Checks), any()),
    ];
    tables.extend(rules.types().map(|piece_type| of_squares(rules, layout, piece_type)));
    if shape.terms == 0 {
        let in_hand = |&(own, _): &(PieceType, usize)| {
            let name = format!("{} in hand", role(own));
            Table::plain(&name, [Input::Hand(own)].into_iter(), traits::of_piece(rules, layout, own, true))
        };
        tables.extend(layout.in_hand.iter().map(in_hand));
    }
    tables.extend(
        layout.terms.iter().filter(|_| shape.terms > 0).map(|term| of_term(rules, layout, &game, term)),
    );
    tables
}
