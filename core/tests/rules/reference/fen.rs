//! The position as the manual says that a FEN writes it.

use super::{At, Plain, Shift, index, name};

fn cased(side: i32, letter: char) -> char {
    if side == 1 { letter.to_ascii_uppercase() } else { letter.to_ascii_lowercase() }
}

fn file_letter(file: i32) -> char {
    char::from(b'a' + file as u8)
}

impl Plain<'_> {
    pub fn fen(&self) -> String {
        let rows: Vec<String> = (0..self.spec.ranks).rev().map(|rank| self.row(rank)).collect();
        let rights = self.rights_of(1) + &self.rights_of(-1);
        let mut fields = vec![
            rows.join("/") + &self.pockets(),
            ["w", "b"][index(self.side)].into(),
            rights,
            self.passed_squares(),
        ];
        if self.spec.checks_to_win > 0 {
            fields.push(self.checks.map(|given| (self.spec.checks_to_win - given).to_string()).join("+"));
        }
        fields.extend([self.clock, self.ply / 2 + 1].map(|number| number.to_string()));
        fields.iter().map(|field| if field.is_empty() { "-" } else { field }).collect::<Vec<_>>().join(" ")
    }

    /// In the order of the alphabet.
    fn pockets(&self) -> String {
        let mut letters = Vec::from_iter(self.hands.iter().map(|&(side, letter)| cased(side, letter)));
        letters.sort();
        if self.spec.effects.drops { format!("[{}]", String::from_iter(letters)) } else { String::new() }
    }

    fn row(&self, rank: i32) -> String {
        let square = |file| match self.pieces.get(&(file, rank)) {
            None => (if self.on_board((file, rank)) { "" } else { "*" }).into(),
            Some(piece) => {
                let mark = match piece.shift {
                    Shift::Spent if piece.letter == 'B' && self.spec.shift != "none" => "~",
                    Shift::Required => "!",
                    _ => "",
                };
                format!("{}{mark}{}", cased(piece.side, piece.letter), if piece.promoted { "~" } else { "" })
            }
        };
        let squares: Vec<String> = (0..self.spec.files).map(square).collect();
        let text = |run: &[String]| if run[0].is_empty() { run.len().to_string() } else { run.concat() };
        squares.chunk_by(|a, b| a == b).map(text).collect()
    }

    fn rights_of(&self, side: i32) -> String {
        let castlings = self.rights.iter().filter(|right| right.side == side).map(|right| {
            if self.spec.chess960 { file_letter(right.rook.0) } else { ['K', 'Q'][index(right.wing)] }
        });
        let unmoved = self.pieces_of(side).filter(|&(at, piece)| {
            piece.unmoved
                && (self.spec.first_moves.contains_key(&piece.letter) || self.swap_partners(at).count() > 0)
        });
        castlings.chain(unmoved.map(|(at, _)| file_letter(at.0))).map(|letter| cased(side, letter)).collect()
    }

    fn passed_squares(&self) -> String {
        let Some((passed, pawn)) = self.passed.as_ref().filter(|_| self.sudden_ending().is_none()) else {
            return String::new();
        };
        let moves = self.board_moves();
        let can_take = |at: At| moves.values().any(|next| next.took_en_passant && next.last_move.1 == at);
        let mut named = Vec::from_iter(passed.iter().copied().skip_while(|&at| !can_take(at)));
        if !named.is_empty() && self.spec.pieces.contains_key(&'P') {
            named.push(*pawn);
        }
        named.sort_by_key(|at| at.1);
        named.into_iter().map(name).collect()
    }
}
