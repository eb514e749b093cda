//! Lines and tables on the terminal. Whatever passes here cannot steer it.

use std::io::{self, Write};
use std::process;

use comfy_table::{CellAlignment, Table, presets};

/// Prints a line of results.
macro_rules! say {
    ($($text:tt)*) => {
        $crate::terminal::print::raw(&($crate::terminal::print::harmless(&format!($($text)*)) + "\n"))
    };
}

/// Prints a line on standard error, if anyone is listening.
macro_rules! note {
    ($($text:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(std::io::stderr(), "{}", $crate::terminal::print::harmless(&format!($($text)*)));
    }};
}

pub(crate) use {note, say};

/// `text` with its control characters spelt out, but for line breaks and tabs.
pub fn harmless(text: &str) -> String {
    let shown =
        |c: char| if c.is_control() && !"\n\t".contains(c) { c.escape_debug().to_string() } else { c.into() };
    text.chars().map(shown).collect()
}

/// For text that is all our own, and may have colours.
pub fn raw(text: &str) {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Ok(()) => {}
        // The reader has all that it wanted.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => process::exit(0),
        Err(error) => {
            note!("error: cannot write to standard output: {error}");
            process::exit(1);
        }
    }
}

/// A table whose first `labels` columns are text, and the rest numbers.
pub fn table(labels: usize, header: &[impl ToString], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_header(header.iter().map(ToString::to_string)).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        column.set_cell_alignment(if index < labels { CellAlignment::Left } else { CellAlignment::Right });
    }
    table.trim_fmt()
}
