//! EPD: a position and named operations on one line.

use crate::{FenError, Position, Variant};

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
        let mut fields = Vec::new();
        let mut rest = line.trim();
        while fields.len() < 6 {
            let (field, after) = rest.split_at(rest.find([' ', '\t', ';']).unwrap_or(rest.len()));
            if field.is_empty() || (fields.len() >= 4 && !field.bytes().all(|byte| byte.is_ascii_digit())) {
                break;
            }
            fields.push(field);
            rest = after.trim_start();
        }
        let operations = split_operations(rest);
        for (index, opcode, default) in
            [(1, "", "w"), (2, "", "-"), (3, "", "-"), (4, "hmvc", "0"), (5, "fmvn", "1")]
        {
            if fields.len() == index {
                fields.push(find(&operations, opcode).unwrap_or(default));
            }
        }
        Ok(Epd { position: variant.position(&fields.join(" "))?, operations })
    }

    /// The operand of an opcode in any letter case.
    pub fn operand(&self, opcode: &str) -> Option<&str> {
        find(&self.operations, opcode)
    }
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
