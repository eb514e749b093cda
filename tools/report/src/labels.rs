//! Text that must fit in a plot, which cannot measure its font.

/// The pixels of a digit. Widths are those of a wide sans-serif font, so that others have room to spare.
const DIGIT: f64 = 7.7;

fn width(text: &str) -> f64 {
    let share = |c: char| match c {
        'i' | 'j' | 'l' | 'f' | 't' | 'r' | ' ' | '.' | ',' | ':' | '-' | '(' | ')' | '\'' => 0.6,
        'm' | 'w' | 'M' | 'W' | '%' | '@' | '\u{2e80}'.. => 1.6,
        '+' | '=' => 1.35,
        _ if c.is_uppercase() => 1.2,
        _ => 1.0,
    };
    DIGIT * text.chars().map(share).sum::<f64>()
}

/// `name` in lines of at most `room` pixels. Nothing is cut, since two names may differ anywhere.
pub(crate) fn wrapped(name: &str, room: f64) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    for letter in name.chars().map(|c| if c.is_control() { ' ' } else { c }) {
        line.push(letter);
        while width(&line) > room {
            let last = line.len() - letter.len_utf8();
            let rest = line.split_off(line.rfind([' ', '+']).filter(|&gap| gap > 0).unwrap_or(last));
            lines.push(std::mem::replace(&mut line, rest.trim_start().into()));
        }
    }
    lines.push(line);
    lines
}

/// Such as `2.5k` for 2500, where that is exact.
pub fn compact(number: u64) -> String {
    let unit = [(1_000_000, "M"), (1_000, "k")].into_iter().find(|&(unit, _)| number >= unit);
    match unit {
        Some((unit, sign)) if number.is_multiple_of(unit / 10) => {
            format!("{}{sign}", number as f64 / unit as f64)
        }
        _ => number.to_string(),
    }
}

/// Of `names` spread evenly over `room` pixels, one in how many can be written.
pub(crate) fn stride(names: &[String], room: f64) -> usize {
    let widest = names.iter().map(|name| width(name)).fold(0.0, f64::max);
    ((widest + DIGIT / 2.0) * names.len() as f64 / room).ceil().max(1.0) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_breaks_at_a_switch_and_loses_nothing() {
        assert_eq!(wrapped("chess+abc=1+abc=2", 13.0 * DIGIT), ["chess+abc=1", "+abc=2"]);
        assert_eq!(wrapped("12345 1234567", 5.5 * DIGIT), ["12345", "12345", "67"]);
        assert_eq!(wrapped("象棋象棋", 4.0 * DIGIT), ["象棋", "象棋"]);
    }

    #[test]
    fn budgets_are_short_and_thinned_until_they_fit() {
        assert_eq!([200, 2500, 1280, 64_000, 1_000_000].map(compact), ["200", "2.5k", "1280", "64k", "1M"]);
        let names = |count| vec!["12800".to_owned(); count];
        assert_eq!([4, 10, 20].map(|count| stride(&names(count), 300.0)), [1, 2, 3]);
    }
}
