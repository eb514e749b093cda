//! Which variant a page means, and all that it needs to draw it.

use anyhow::Result;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use symchess_core::{Color, Piece, Variant};
use symchess_lab::Opponent;

use super::App;
use crate::view::diagram;
use crate::view::figure::{figure, is_orthodox};

/// What a typed variant is called in messages, and until it gives a name.
pub const TYPED: &str = "design";

/// A name with any switches, or the text of a variant file. Neither can name a file.
#[derive(Deserialize)]
pub struct Choice {
    #[serde(default)]
    variant: String,
    rules: Option<String>,
}

impl Choice {
    pub fn load(&self, app: &App) -> Result<Variant> {
        let own = app.equipment.variant();
        Ok(match &self.rules {
            Some(text) => Variant::from_toml(TYPED, text)?,
            None if self.variant.is_empty() || self.variant == own.name() => own.clone(),
            None => Variant::builtin(&self.variant)?,
        })
    }
}

/// The [`Choice`] that gives `variant` again.
pub fn choice_json(variant: &Variant) -> Value {
    let is_built_in = Variant::builtin(variant.name()).is_ok_and(|named| named.same_rules(variant));
    json!({"variant": variant.name(), "rules": (!is_built_in).then(|| variant.to_toml())})
}

pub fn start(app: &App, _: IgnoredAny) -> Result<Value> {
    let own = app.equipment.variant().name();
    let mut names: Vec<&str> = Variant::builtin_names().filter(|&name| name != own).collect();
    names.insert(0, own);
    Ok(json!({"variants": names, "levels": Opponent::LEVELS.end()}))
}

pub fn color_name(color: Color) -> &'static str {
    ["white", "black"][color.index()]
}

/// A man as a FEN writes White's.
pub fn token(variant: &Variant, piece: Piece) -> String {
    let is_spent = variant.has_shift() && piece.letter == 'B' && !piece.can_shift;
    format!(
        "{}{}",
        piece.letter,
        if piece.must_shift {
            "!"
        } else if is_spent {
            "~"
        } else {
            ""
        }
    )
}

pub fn describe(app: &App, choice: Choice) -> Result<Value> {
    let variant = &choice.load(app)?;
    let square = |square| {
        let is_goal = Color::BOTH.iter().any(|&color| variant.is_goal(color, square));
        json!({
            "name": variant.square_name(square),
            "dark": variant.is_dark(square),
            "hole": variant.is_hole(square),
            "goal": is_goal,
        })
    };
    let pawn = json!({"letter": "P", "name": "pawn", "figure": ["pawn"], "lettered": false, "shifts": false});
    let pieces = variant.pieces().map(|piece| {
        json!({
            "letter": piece.letter,
            "name": piece.name,
            "figure": figure(&piece),
            "lettered": !is_orthodox(&piece),
            "shifts": piece.has_shift,
        })
    });
    let diagram =
        |diagram::Diagram { letter, title, grids }| json!({"letter": letter, "title": title, "grids": grids});
    let seed = std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_micros() as u64);
    Ok(json!({
        "name": variant.name(),
        "description": variant.description(),
        "parent": variant.ancestors().first(),
        "files": variant.files(),
        "ranks": variant.ranks(),
        "squares": variant.squares().map(square).collect::<Vec<_>>(),
        "pieces": pieces.chain([pawn]).collect::<Vec<_>>(),
        "diagrams": diagram::each(variant).into_iter().map(diagram).collect::<Vec<_>>(),
        "castles": variant.has_castling(),
        "shuffled": variant.is_shuffled().then(|| variant.shuffled_start(seed).fen()),
        "warnings": variant.warnings(),
        "toml": variant.to_toml(),
    }))
}
