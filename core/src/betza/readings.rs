//! Betza text from a file that does not state its format.

use super::{Format, Movement};

impl Movement {
    /// Reads `text` in `format`. Without one, the formats that can read it must agree.
    pub(crate) fn parse_stated(format: Option<Format>, text: &str) -> Result<Movement, String> {
        if let Some(format) = format {
            return Movement::parse_in(format, text);
        }
        match (Movement::parse_format_1(text), Movement::parse(text)) {
            (Ok(one), Ok(two)) if one != two => Err(format!(
                "it has two readings, so put one of these lines at the top of the file. \
                 With \"format = 2\", as in Fairy-Stockfish and XBoard, it goes from d4 {}. \
                 With \"format = 1\" it goes from d4 {}",
                two.describe_against(&one),
                one.describe_against(&two),
            )),
            (one, two) => one.or(two),
        }
    }

    /// Where its steps lead from d4, leaving out those that `other` has too.
    fn describe_against(&self, other: &Movement) -> String {
        let only = |one: &Movement, other: &Movement| {
            let (mut ways, shared) = (one.ways(), other.ways());
            ways.retain(|way| !shared.contains(way));
            let name = |(x, y): (i32, i32)| format!("{}{}", char::from((i32::from(b'd') + x) as u8), 4 + y);
            ways.iter().map(|way| name(way.1)).collect::<Vec<_>>().join(" and ")
        };
        match only(self, other) {
            own if own.is_empty() => format!("not to {}", only(other, self)),
            own => format!("to {own}"),
        }
    }
}
