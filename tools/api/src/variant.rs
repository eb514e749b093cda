//! Which variant a page means, and all that it needs to draw it.

use serde::{Deserialize, Serialize};
use symchess_core::board::TypeSet;
use symchess_core::{Color, Variant, Walling};
use symchess_search::Weights;

use crate::betza::{self, Way};
use crate::diagram::{self, Diagram};
use crate::environment::Environment;
use crate::error::Result;
use crate::figure::figure;
use crate::looks::{self, Tile};
use crate::opponent::Opponent;
use crate::words::piece_name;

/// What a typed variant is called in messages, and until it gives a name.
pub const TYPED: &str = "design";

/// A built-in variant's name with any switches, or the text of a variant file. Neither can name a file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Choice {
    #[serde(default)]
    pub variant: String,
    #[cfg_attr(feature = "typescript", ts(optional = nullable))]
    pub rules: Option<String>,
}

impl Choice {
    /// The choice that gives `variant` again.
    pub fn of(variant: &Variant) -> Choice {
        let is_built_in = Variant::builtin(variant.name()).is_ok_and(|named| named.same_rules(variant));
        Choice { variant: variant.name().into(), rules: (!is_built_in).then(|| variant.to_toml()) }
    }

    pub fn load(&self, environment: &dyn Environment) -> Result<Variant> {
        let own = environment.variant();
        Ok(match &self.rules {
            Some(text) => Variant::from_toml(TYPED, text)?,
            None if self.variant.is_empty() || self.variant == own.name() => own.clone(),
            None => Variant::builtin(&self.variant)?,
        })
    }
}

/// A request or an answer with nothing to say.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Empty {}

/// What the menus offer.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Start {
    /// Each name with its description.
    pub variants: Vec<(String, String)>,
    pub levels: usize,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Variant"))]
pub struct Description {
    pub name: String,
    pub description: String,
    pub parent: Option<String>,
    pub files: u8,
    pub ranks: u8,
    /// From a1 along each rank.
    pub squares: Vec<Square>,
    /// Those of a board of one colour, in half squares to the right of and above the corner at a1.
    pub lines: Vec<[[i32; 2]; 2]>,
    pub pieces: Vec<PieceType>,
    pub diagrams: Vec<Diagram>,
    pub castles: bool,
    /// `duck` or `wall`, if a game can put one on the board.
    pub wall: Option<&'static str>,
    /// A random start, if the variant shuffles its pieces.
    pub shuffled: Option<String>,
    /// The result of a game that neither side wins on the board.
    pub drawn: &'static str,
    pub warnings: Vec<String>,
    pub toml: String,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Square {
    pub name: String,
    pub dark: bool,
    pub hole: bool,
    pub goal: bool,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PieceType {
    pub letter: char,
    pub name: String,
    /// The names of its one or two drawings.
    pub figure: Vec<&'static str>,
    /// Whether its label is shown beside the drawing.
    pub lettered: bool,
    /// Its letter in moves, or such as `+P` for a promoted side.
    pub label: String,
    /// White's and Black's, if it has a character.
    pub tiles: Option<(Tile, Tile)>,
    pub shifts: bool,
    /// A rough worth, which only serves to put the pieces in order.
    pub strength: i32,
    /// Its moves, if the builder of pieces can show them all.
    pub ways: Option<Vec<Way>>,
}

impl Start {
    /// With `own` first.
    pub fn of(own: &Variant) -> Start {
        // Compiling every variant would keep the page waiting.
        let described = |&(name, text): &(&str, &str)| {
            let line = text.lines().find_map(|line| line.strip_prefix("description = \"")?.strip_suffix('"'));
            (name.into(), line.unwrap_or_default().into())
        };
        let others = symchess_data::VARIANTS.iter().filter(|other| other.0 != own.name()).map(described);
        let variants = [(own.name().into(), own.description().into())].into_iter().chain(others).collect();
        Start { variants, levels: *Opponent::LEVELS.end() }
    }
}

pub fn start(environment: &dyn Environment, _: Empty) -> Result<Start> {
    Ok(Start::of(environment.variant()))
}

/// The types that a game can have: those of the start, and what they promote to.
pub(crate) fn types_in_play(variant: &Variant) -> TypeSet {
    let (rules, start) = (variant.rules(), variant.start());
    let mut all = TypeSet::EMPTY;
    for color in Color::BOTH {
        let pieces = start.men(color).map(|(_, piece)| piece).chain(start.hand(color));
        let mut own: TypeSet = pieces.filter_map(|piece| rules.type_of(piece.letter)).collect();
        for _ in rules.types() {
            for known in own.types() {
                let in_hand = rules.drops.map(|_| rules.hand_type(known));
                let sides: TypeSet = rules.other_side(known).into_iter().chain(in_hand).collect();
                own = own | sides | rules.piece(known).promotes_to[color.index()];
            }
        }
        all = all | own;
    }
    all
}

/// A warning for each piece that the variant defines and no game can have.
pub fn unplaced(variant: &Variant) -> Vec<String> {
    let (rules, in_play) = (variant.rules(), types_in_play(variant));
    let mut absent = Vec::from_iter(
        variant.pieces().filter(|piece| rules.type_of(piece.letter).is_some_and(|own| !in_play.has(own))),
    );
    if !absent.is_empty()
        && let Some(parent) = variant.ancestors().first().and_then(|name| Variant::builtin(name).ok())
    {
        absent.retain(|piece| {
            !parent.pieces().any(|known| known.letter == piece.letter && piece.moves_as(known.moves))
        });
    }
    let warning = |piece: &symchess_core::PieceInfo| {
        let (name, letter) = (piece_name(variant, piece.letter), piece.letter);
        format!("The {name} is never placed: the start position has no {letter}, and nothing promotes to it.")
    };
    absent.iter().map(warning).collect()
}

pub fn describe(environment: &dyn Environment, choice: Choice) -> Result<Description> {
    let variant = &choice.load(environment)?;
    let shuffled = variant.is_shuffled().then(|| variant.shuffled_start(environment.seed()).fen());
    Ok(Description { shuffled, ..description(variant) })
}

/// Without a shuffled start.
pub fn description(variant: &Variant) -> Description {
    let weights = Weights::material(variant);
    let square = |square| Square {
        name: variant.square_name(square),
        dark: variant.is_dark(square),
        hole: variant.is_hole(square),
        goal: Color::BOTH.iter().any(|&color| variant.is_goal(color, square)),
    };
    let tiles = |letter| Tile::of(variant, Color::White, letter).zip(Tile::of(variant, Color::Black, letter));
    let pawn = PieceType {
        letter: 'P',
        name: diagram::pawn_name(variant).into(),
        figure: vec!["pawn"],
        lettered: variant.pieces().any(|piece| figure(&piece) == ["pawn"]),
        label: looks::label(variant, 'P'),
        tiles: tiles('P'),
        shifts: false,
        strength: 0,
        ways: None,
    };
    let pieces = variant.pieces().map(|piece| PieceType {
        letter: piece.letter,
        name: piece_name(variant, piece.letter),
        figure: figure(&piece),
        lettered: !piece.is_orthodox() || variant.unpromoted_side(piece.letter).is_some(),
        label: looks::label(variant, piece.letter),
        tiles: tiles(piece.letter),
        shifts: piece.has_shift,
        strength: weights.piece_value(piece.letter).map_or(1, i32::abs),
        ways: betza::ways(variant, &piece),
    });
    Description {
        name: variant.name().into(),
        description: variant.description().into(),
        parent: variant.ancestors().first().map(ToString::to_string),
        files: variant.files(),
        ranks: variant.ranks(),
        squares: variant.squares().map(square).collect(),
        lines: looks::lines(variant),
        pieces: pieces.chain([pawn]).collect(),
        diagrams: diagram::each(variant),
        castles: variant.has_castling(),
        wall: variant.rules().has_walls().then_some(if variant.walling() == Walling::Duck {
            "duck"
        } else {
            "wall"
        }),
        shuffled: None,
        drawn: variant.drawn_result().as_str(),
        warnings: [variant.warnings(), unplaced(variant)].concat(),
        toml: variant.to_toml(),
    }
}
