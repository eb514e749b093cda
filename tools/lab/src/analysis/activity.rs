//! Whether every piece of the start position takes part: when it first moves, how often, and how long it lives.

use std::collections::BTreeMap;

use symchess_api::words::piece_name;
use symchess_core::{Color, Game, Move, Place, Position, Square, Variant};

/// What one piece does in one game. It is the same piece after a promotion.
#[derive(Clone, Copy)]
pub struct Career {
    color: Color,
    letter: char,
    home: Square,
    first_ply: Option<u32>,
    moves: u32,
    /// The ply that takes it off the board.
    last_ply: Option<u32>,
}

/// Follows the pieces of a game's start through its moves.
pub struct Careers {
    all: Vec<Career>,
    /// The place in `all` of the piece on each square.
    on: BTreeMap<Square, usize>,
    plies: u32,
}

impl Careers {
    /// None unless the game begins at the variant's own start.
    pub fn of(game: &Game) -> Option<Careers> {
        let (start, variant) = (game.start(), game.start().variant());
        let career = |(home, piece): (Square, symchess_core::Piece)| Career {
            color: piece.color,
            letter: piece.letter,
            home,
            first_ply: None,
            moves: 0,
            last_ply: None,
        };
        (variant.is_shuffled() || start.key() == variant.start().key()).then(|| {
            let all = Vec::from_iter(Color::BOTH.into_iter().flat_map(|color| start.men(color)).map(career));
            Careers { on: all.iter().map(|own| own.home).zip(0..).collect(), all, plies: 0 }
        })
    }

    pub fn play(&mut self, position: &Position, mv: Move) {
        let (delta, mover) = (position.delta(mv), position.turn());
        let on_board = |(place, piece)| if let Place::Square(at) = place { Some((at, piece)) } else { None };
        let mut lifted = Vec::from_iter(delta.removed().filter_map(on_board));
        // The piece that moves is the first to be put down again.
        lifted.sort_by_key(|&(at, _)| at != position.coordinates(mv).0);
        let mut lifted =
            Vec::from_iter(lifted.into_iter().map(|(at, piece)| (at, piece, self.on.remove(&at))));
        self.plies += 1;
        for (to, piece) in delta.added().filter_map(on_board) {
            let find = |is_alike: bool| {
                lifted
                    .iter()
                    .position(|own| own.1.color == piece.color && (own.1.letter == piece.letter || !is_alike))
            };
            let Some((from, _, Some(index))) = find(true).or(find(false)).map(|place| lifted.remove(place))
            else {
                continue;
            };
            self.on.insert(to, index);
            if piece.color == mover && from != to {
                self.all[index].first_ply.get_or_insert(self.plies);
                self.all[index].moves += 1;
            }
        }
        lifted
            .into_iter()
            .filter_map(|own| own.2)
            .for_each(|index| self.all[index].last_ply = Some(self.plies));
    }
}

/// One piece of the start position, over the games of an arm.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PieceActivity {
    pub color: Color,
    pub name: String,
    /// Where it starts. In a variant that shuffles its start there is none, and pieces of one type are pooled.
    pub square: Option<String>,
    /// The share of games in which it moves.
    pub moved: f64,
    /// The mean ply of its first move, in those games.
    pub first_ply: f64,
    /// Its mean number of moves in a game.
    pub moves: f64,
    /// The mean plies for which it is on the board.
    pub lifetime: f64,
    /// The share of games at whose end it still is.
    pub survived: f64,
}

#[derive(Clone, Copy, Default)]
struct Sums {
    games: f64,
    moved: f64,
    first_plies: f64,
    moves: f64,
    plies: f64,
    survived: f64,
}

#[derive(Default)]
pub struct Activity(BTreeMap<(usize, Option<Square>, char), Sums>);

impl Activity {
    pub fn add(&mut self, careers: &Careers, variant: &Variant) {
        for career in &careers.all {
            let home = Some(career.home).filter(|_| !variant.is_shuffled());
            let sums = self.0.entry((career.color.index(), home, career.letter)).or_default();
            sums.games += 1.0;
            sums.moved += f64::from(u8::from(career.moves > 0));
            sums.first_plies += f64::from(career.first_ply.unwrap_or(0));
            sums.moves += f64::from(career.moves);
            sums.plies += f64::from(career.last_ply.unwrap_or(careers.plies));
            sums.survived += f64::from(u8::from(career.last_ply.is_none()));
        }
    }

    pub fn pieces(&self, variant: &Variant) -> Vec<PieceActivity> {
        let piece = |(&(color, home, letter), sums): (&(usize, Option<Square>, char), &Sums)| PieceActivity {
            color: Color::BOTH[color],
            name: piece_name(variant, letter),
            square: home.map(|home| variant.square_name(home)),
            moved: sums.moved / sums.games,
            first_ply: sums.first_plies / sums.moved,
            moves: sums.moves / sums.games,
            lifetime: sums.plies / sums.games,
            survived: sums.survived / sums.games,
        };
        self.0.iter().map(piece).collect()
    }
}

impl PieceActivity {
    /// Such as `White's rook on a1`.
    pub fn title(&self) -> String {
        let home = self.square.as_ref().map_or(String::new(), |square| format!(" on {square}"));
        format!("{}'s {}{home}", self.color, self.name)
    }
}
