//! EPD: a position and named operations on one line.

use crate::board::Counting;
use crate::{FenError, Position, Variant, fen};

const LONGEST_LINE: usize = 64 * 1024;

/// One line of an EPD file. A plain FEN is one too.
///
/// ```
/// use symchess_core::{Epd, Variant};
///
/// let chess = Variant::builtin("chess")?;
/// let epd = Epd::parse(&chess, r#"4k3/7p/8/8/8/8/P7/4K3 b - - hmvc 12; id "a;b";"#)?;
/// assert_eq!(epd.position.fen(), "4k3/7p/8/8/8/8/P7/4K3 b - - 12 1");
/// assert_eq!(epd.operand("id"), Some("a;b"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Epd {
    /// The position, with its counters from the FEN fields or from `hmvc` and `fmvn`.
    pub position: Position,
    /// Each opcode and its operand, without quotes.
    pub operations: Vec<(String, String)>,
}

impl Epd {
    /// Reads one line.
    pub fn parse(variant: &Variant, line: &str) -> Result<Epd, FenError> {
        if line.len() > LONGEST_LINE {
            return Err(FenError("the line is longer than 64 KiB".into()));
        }
        let (mut rest, has_counting) = (line.trim(), variant.rules().end.counting != Counting::None);
        let mut take = |wanted: &dyn Fn(&str, &str) -> bool| {
            let (field, after) = rest.split_at(rest.find([' ', '\t', ';']).unwrap_or(rest.len()));
            let found = !field.is_empty() && wanted(field, after.trim_start());
            if found {
                rest = after.trim_start();
            }
            found.then_some(field)
        };
        let (placement, turn) = (take(&|_, _| true), take(&|_, _| true));
        let castling = take(&|field, _| fen::is_castling_field(field) && !is_opcode(variant, field, ""));
        let en_passant = take(&|field, after| match fen::is_counter(field) {
            // The limit of a running count, if both counters follow or neither does.
            true => {
                let next = after.split([' ', '\t', ';']).filter(|next| !fen::is_checks_field(next)).take(2);
                let counters = next.take_while(|next| !next.is_empty() && fen::is_counter(next)).count();
                has_counting && (counters == 2 || (counters == 0 && castling.is_some()))
            }
            false => {
                !fen::is_checks_field(field)
                    && !fen::is_turn_field(field)
                    && !is_opcode(variant, field, after)
            }
        });
        let moves_of_turn = take(&|field, _| fen::is_turn_field(field));
        let checks = take(&|field, _| fen::is_checks_field(field));
        let (clock, number) =
            (take(&|field, _| fen::is_counter(field)), take(&|field, _| fen::is_counter(field)));
        let checks = checks.or_else(|| take(&|field, _| fen::is_checks_field(field)));
        let operations = split_operations(rest);
        let fields = [
            placement.ok_or_else(|| FenError("it is empty".into()))?,
            turn.unwrap_or("w"),
            castling.unwrap_or("-"),
            en_passant.unwrap_or("-"),
            clock.or(find(&operations, "hmvc")).unwrap_or("0"),
            number.or(find(&operations, "fmvn")).unwrap_or("1"),
            checks.unwrap_or(""),
            moves_of_turn.unwrap_or(""),
        ];
        Ok(Epd { position: variant.position(&fields.join(" "))?, operations })
    }

    /// The operand of an opcode in any letter case.
    pub fn operand(&self, opcode: &str) -> Option<&str> {
        find(&self.operations, opcode)
    }
}

/// Whether the operations begin at `word`, before the castling or the en passant field. They can
/// only in a game that lacks one of the two, since XBoard then leaves its field out.
fn is_opcode(variant: &Variant, word: &str, after: &str) -> bool {
    let pawn = variant.pawn_rules();
    let has_both = variant.has_castling() && pawn.en_passant && !pawn.double_step_ranks.is_empty();
    let rules = variant.rules();
    let is_file = |c| {
        rules.unmoved.homes().any(|home| fen::unmoved_letter(rules, home) == c)
            || (rules.chess960 && variant.parse_square(&format!("{c}1")).is_some())
    };
    let is_rights = word.chars().all(|c| c.is_ascii_uppercase() || "-kq".contains(c) || is_file(c));
    // `D1 20` is a count of perft, and `c3 "text"` a comment.
    let passed = word
        .get(..2)
        .filter(|_| (rules.has_other_pawns || rules.has_triple_step()) && word.len() > 3)
        .unwrap_or(word);
    let is_square = variant.parse_square(passed).is_some_and(|square| variant.rank_of(square) > 0);
    !(has_both || is_rights || (is_square && !after.starts_with('"')))
}

fn find<'a>(operations: &'a [(String, String)], opcode: &str) -> Option<&'a str> {
    operations.iter().find(|(name, _)| name.eq_ignore_ascii_case(opcode)).map(|(_, operand)| operand.as_str())
}

fn split_operations(text: &str) -> Vec<(String, String)> {
    let mut quoted = false;
    text.split(|c| {
        quoted ^= c == '"';
        c == ';' && !quoted
    })
    .map(str::trim)
    .filter(|operation| !operation.is_empty())
    .map(|operation| {
        let (opcode, operand) = operation.split_once(char::is_whitespace).unwrap_or((operation, ""));
        (opcode.into(), operand.trim().trim_matches('"').into())
    })
    .collect()
}
