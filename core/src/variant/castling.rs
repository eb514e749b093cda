//! The squares of each castling, from the start position.

use super::VariantError;
use super::rules::Rules;
use super::settings::{Settings, blame};
use super::sides::Letters;
use super::value::{Raw, Read, Value, text};
use crate::board::{Bits, Kind};
use crate::fen::Man;
use crate::{Color, Square};

/// Where the king lands on one wing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Landing {
    BySteps,
    None,
    File(u8),
}

pub fn landing(raw: Raw) -> Read<Landing> {
    match text(raw).unwrap_or_default().trim().to_lowercase().as_bytes() {
        b"steps" => Ok(Landing::BySteps),
        b"none" => Ok(Landing::None),
        &[file @ b'a'..=b'l'] => Ok(Landing::File(file - b'a')),
        _ => Err("a file's letter, \"none\" or \"steps\"".into()),
    }
}

impl Value for Landing {
    fn to_toml(&self) -> String {
        match self {
            Landing::BySteps => "\"steps\"".into(),
            Landing::None => "\"none\"".into(),
            Landing::File(file) => format!("\"{}\"", char::from(b'a' + file)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CastleSquares {
    pub king_from: Square,
    pub king_to: Square,
    pub rook_from: Square,
    pub rook_to: Square,
    /// Whether it is written as the king taking its rook.
    pub onto_rook: bool,
}

impl CastleSquares {
    #[inline(always)]
    pub fn written_to(&self) -> Square {
        if self.onto_rook { self.rook_from } else { self.king_to }
    }

    /// Whether the king goes two squares or more toward its rook, and stops short of it.
    pub(crate) fn is_orthodox(&self) -> bool {
        !self.onto_rook
            && (self.king_from < self.king_to) == (self.king_to < self.rook_from)
            && self.king_from.0.abs_diff(self.king_to.0) > 1
    }
}

impl Rules {
    /// Whether a man of this kind castles with the king.
    pub(crate) fn is_partner(&self, kind: Kind) -> bool {
        self.partners >> kind.0 & 1 == 1
    }

    pub(super) fn add_castles(&mut self, settings: &Settings, men: &[Man]) -> Result<(), VariantError> {
        let steps = i32::from(settings.king_steps.value);
        let wings = [&settings.kingside, &settings.queenside];
        let is_on = |landing| landing != Landing::None && (steps > 0 || landing != Landing::BySteps);
        if !wings.iter().any(|wing| is_on(wing.value)) {
            return Ok(());
        }
        // A variant without R gets the better message below.
        if settings.partners.value != "R" || self.kind_of('R').is_some() {
            let partners = Letters::new("castling.partners", &settings.partners);
            self.partners =
                self.kind_bits(&partners.kinds(self, settings, Some("a king cannot castle with"))?);
        }
        self.chess960 = settings.chess960.value;
        let (partners, start) = (&settings.partners.origin, &settings.start.origin);
        let origins = [&settings.king_steps.origin, &wings[0].origin, &wings[1].origin, start, partners];
        for &(king, color, _) in men.iter().filter(|man| man.2 == Kind::KING) {
            for (wing, landing) in
                wings.iter().map(|wing| wing.value).enumerate().filter(|wing| is_on(wing.1))
            {
                let castle = self.castle(men, (king, color), 1 - 2 * wing as i32, landing, steps);
                self.castles[2 * color.index() + wing] = castle.map_err(|cause| blame(&origins, cause))?;
            }
        }
        if self.castles.iter().all(Option::is_none) {
            let letters = settings.partners.value.to_uppercase();
            let cause = format!(
                "castling is impossible: no king starts on a rank with its rook ({letters}); set castling.king_steps = 0"
            );
            return Err(blame(&origins, cause));
        }
        if self.self_capture && self.castles.iter().flatten().any(|castle| castle.onto_rook) {
            let cause =
                "this castling is written as the king taking its rook, which self_capture also allows";
            return Err(blame(
                &[&settings.self_capture.origin, &settings.chess960.origin, origins[1], origins[2]],
                cause,
            ));
        }
        Ok(())
    }

    /// The castling with the outermost partner in `direction`, if there is one.
    fn castle(
        &self,
        men: &[Man],
        (king_from, color): (Square, Color),
        direction: i32,
        landing: Landing,
        steps: i32,
    ) -> Result<Option<CastleSquares>, String> {
        let size = self.size;
        if landing == Landing::BySteps && steps == 1 {
            return Err("castling.king_steps cannot be 1: castling would be written as a king's step".into());
        }
        let is_partner = |&at: &Square| men.iter().any(|m| (m.0, m.1) == (at, color) && self.is_partner(m.2));
        let Some(rook_from) = size.walk(king_from, (direction, 0)).filter(is_partner).last() else {
            return Ok(None);
        };
        let distance = i32::from(king_from.0.abs_diff(rook_from.0));
        let across = match landing {
            Landing::File(file) => i32::from(file) - size.file(king_from),
            _ if steps < distance => steps * direction,
            _ => {
                return Err(format!(
                    "castling is impossible: {steps} steps would land the king from {} on or past its rook on {}",
                    size.name(king_from),
                    size.name(rook_from)
                ));
            }
        };
        let impossible =
            |why| Err(format!("castling is impossible with the rook on {}: {why}", size.name(rook_from)));
        let [Some(king_to), Some(rook_to)] =
            [across, across - direction].map(|x| size.step(king_from, (x, 0)))
        else {
            return impossible("the king or the rook would land off the board");
        };
        let squares = [king_from, king_to, rook_from, rook_to];
        if self
            .holes
            .squares()
            .any(|hole| squares.iter().any(|&at| at <= hole) && squares.iter().any(|&at| at >= hole))
        {
            return impossible("a hole is in the way");
        }
        let king = &self.kinds[Kind::KING.index()];
        let could_step = (king.movement.quiet.iter().chain(&king.first_move.quiet))
            .any(|(&step, &range)| self.walk(color, king_from, step, range).any(|at| at == king_to));
        let onto_rook = self.chess960 || could_step || across * direction <= 0 || king_to == rook_from;
        Ok(Some(CastleSquares { king_from, king_to, rook_from, rook_to, onto_rook }))
    }
}
