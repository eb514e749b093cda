//! What the letters of a variant's pieces stand for.

use symchess_api::words::ORTHODOX;
use symchess_api::{diagram, looks};
use symchess_core::Variant;

/// Such as `as bishop or knight`, for a piece that `moves_as` some pieces of chess together.
fn compound(moves_as: impl Fn(&str) -> bool) -> Option<String> {
    let members =
        |set: u32| (0..).zip(ORTHODOX).filter(move |(bit, _)| set >> bit & 1 == 1).map(|member| member.1);
    let fits = |&set: &u32| moves_as(&String::from_iter(members(set).map(|member| member.0)));
    let fewest = (1..1 << ORTHODOX.len()).filter(fits).min_by_key(|set| set.count_ones())?;
    Some(format!("as {}", Vec::from_iter(members(fewest).map(|member| member.1)).join(" or ")))
}

/// A sentence that names each letter, with the moves of any piece that chess lacks.
pub fn key(variant: &Variant) -> String {
    let entries = variant.pieces().map(|piece| {
        let (letter, is_unnamed) = (piece.letter, piece.name == format!("piece {}", piece.letter));
        let in_chess = ORTHODOX.iter().find(|own| own.0 == letter && piece.is_orthodox()).map(|own| own.1);
        let name = if is_unnamed { in_chess } else { Some(piece.name) };
        let label = looks::label(variant, letter) + &name.map_or(String::new(), |name| format!(" {name}"));
        if in_chess.is_some() && name == in_chess {
            label
        } else {
            let moves = compound(|betza| piece.moves_as(betza));
            format!(
                "{label} (moves {})",
                moves.unwrap_or_else(|| format!("as {} in Betza notation", piece.moves))
            )
        }
    });
    format!("Pieces: {}, P {}.", entries.collect::<Vec<_>>().join(", "), diagram::pawn_name(variant))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_compounds_are_put_in_words() {
        for (betza, words) in [
            ("RB", "Q queen,"),
            ("NWW", "(moves as rook or knight)"),
            ("RBN", "(moves as queen or knight)"),
            ("NN", "(moves as NN in Betza notation)"),
            ("R4", "(moves as R4 in Betza notation)"),
        ] {
            let key = key(&Variant::builtin(&format!("chess+pieces.Q={betza}")).unwrap());
            assert!(key.contains(words), "{key}");
        }
    }
}
