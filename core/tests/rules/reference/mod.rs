//! A slow, plain move generator that shares no code with the real one: it tries each move on a map
//! of squares and looks at whether the king can be taken.

mod effects;
mod ending;
mod fen;
mod large;
mod moves;
mod random;
mod reach;
mod spec;

use std::collections::BTreeMap;

pub use spec::Spec;

/// A file and a rank, from 0.
type At = (i32, i32);

#[derive(Clone, Copy, PartialEq)]
enum Shift {
    Spent,
    Open,
    Required,
}

#[derive(Clone, Copy, PartialEq)]
struct Piece {
    /// 1 for White, -1 for Black.
    side: i32,
    letter: char,
    shift: Shift,
    unmoved: bool,
    /// Whether it goes to a hand as a pawn.
    promoted: bool,
}

impl Piece {
    fn moved(side: i32, letter: char) -> Piece {
        Piece { side, letter, shift: Shift::Spent, unmoved: false, promoted: false }
    }
}

#[derive(Clone, Copy)]
struct Right {
    side: i32,
    /// 1 toward the last file, -1 toward the first.
    wing: i32,
    king: At,
    rook: At,
}

#[derive(Clone)]
pub struct Plain<'a> {
    spec: &'a Spec,
    pieces: BTreeMap<At, Piece>,
    side: i32,
    rights: Vec<Right>,
    /// The squares that a double or triple step has just passed, and the one that it reached.
    passed: Option<(Vec<At>, At)>,
    /// Those that White and Black have given.
    checks: [u32; 2],
    clock: u32,
    ply: u32,
    took_en_passant: bool,
    walls: Vec<At>,
    /// A side and a letter for each piece.
    hands: Vec<(i32, char)>,
    /// The two squares that name the move that led here, and its victim while the move is unfinished.
    last_move: (At, At),
    taken: Option<Piece>,
}

/// Where a side's own values stand in a pair.
fn index(side: i32) -> usize {
    usize::from(side < 0)
}

fn name((file, rank): At) -> String {
    format!("{}{}", char::from(b'a' + file as u8), rank + 1)
}

impl<'a> Plain<'a> {
    pub fn start(spec: &'a Spec) -> Self {
        let (mut pieces, mut rights) = (BTreeMap::new(), Vec::new());
        let usual = vec![String::from_iter(&spec.back_rank), "P".repeat(spec.back_rank.len())];
        for (side, edge) in [(1, 0), (-1, spec.ranks - 1)] {
            let (mut king, mut rooks) = ((0, 0), Vec::new());
            for (rank, row) in (0..).zip(spec.layout.as_ref().unwrap_or(&usual)) {
                for (file, letter) in (0..).zip(row.chars()).filter(|square| square.1 != '.') {
                    let (at, unmoved) = ((file, edge + side * rank), letter != 'P');
                    let shift =
                        if letter == 'B' && spec.shift != "none" { Shift::Open } else { Shift::Spent };
                    pieces.insert(at, Piece { side, letter, shift, unmoved, promoted: false });
                    king = if letter == 'K' { at } else { king };
                    rooks.extend((letter == 'R').then_some(at));
                }
            }
            if spec.king_steps > 0 || spec.landings.is_some() {
                let right = |(wing, rook)| Right { side, wing, king, rook };
                rights.extend([(1, rooks[rooks.len() - 1]), (-1, rooks[0])].map(right));
            }
        }
        let (passed, checks) = (None, [0; 2]);
        Plain {
            spec,
            pieces,
            side: 1,
            rights,
            passed,
            checks,
            clock: 0,
            ply: 0,
            took_en_passant: false,
            walls: Vec::new(),
            hands: Vec::new(),
            last_move: ((0, 0), (0, 0)),
            taken: None,
        }
    }

    fn on_board(&self, at: At) -> bool {
        (0..self.spec.files).contains(&at.0)
            && (0..self.spec.ranks).contains(&at.1)
            && !self.spec.holes.contains(&at)
            && !self.walls.contains(&at)
    }

    fn own_rank(&self, side: i32, at: At) -> i32 {
        if side == 1 { at.1 + 1 } else { self.spec.ranks - at.1 }
    }

    fn pieces_of(&self, side: i32) -> impl Iterator<Item = (At, Piece)> {
        self.pieces.iter().filter(move |(_, piece)| piece.side == side).map(|(&at, &piece)| (at, piece))
    }

    fn in_zone(&self, at: At) -> bool {
        match &self.spec.promotion_squares {
            Some(squares) => squares[index(self.side)].contains(&at),
            None => self.own_rank(self.side, at) > self.spec.ranks - self.spec.zone,
        }
    }

    pub fn in_check(&self) -> bool {
        self.is_checked(self.side)
    }
}
