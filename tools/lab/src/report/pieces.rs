//! What the letters of a variant's pieces stand for.

use symchess_core::Variant;

const ORTHODOX: [(char, &str); 5] =
    [('K', "king"), ('Q', "queen"), ('R', "rook"), ('B', "bishop"), ('N', "knight")];

/// Such as `as bishop or knight`.
fn movement(betza: &str) -> String {
    let names: Vec<&str> =
        ORTHODOX.iter().filter(|(letter, _)| betza.contains(*letter)).map(|piece| piece.1).collect();
    // A doubled letter is a rider, and any other sign changes the moves.
    if names.len() == betza.len() {
        format!("as {}", names.join(" or "))
    } else {
        format!("as {betza} in Betza notation")
    }
}

/// A sentence that names each letter, with the moves of any piece that chess lacks.
pub fn key(variant: &Variant) -> String {
    let entries = variant.pieces().map(|piece| {
        let (letter, name) = (piece.letter, piece.name);
        let label =
            if name == format!("piece {letter}") { letter.into() } else { format!("{letter} {name}") };
        if ORTHODOX.contains(&(letter, name)) && piece.moves == letter.to_string() {
            label
        } else {
            format!("{label} (moves {})", movement(piece.moves))
        }
    });
    format!("Pieces: {}, P pawn.", entries.collect::<Vec<_>>().join(", "))
}

#[cfg(test)]
mod tests {
    use super::movement;

    #[test]
    fn only_plain_compounds_are_put_in_words() {
        assert_eq!(movement("NR"), "as rook or knight");
        for betza in ["NN", "fR", "R4", "WN"] {
            assert_eq!(movement(betza), format!("as {betza} in Betza notation"));
        }
    }
}
