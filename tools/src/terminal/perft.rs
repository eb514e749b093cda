//! Counts of move paths, in the form that other engines print.

use super::print::say;

/// `parts` has the count after each first move, where those are wanted.
pub fn print<'a>(parts: impl IntoIterator<Item = (&'a str, u64)>, total: u64) {
    let lines: String = parts.into_iter().map(|(mv, nodes)| format!("{mv}: {nodes}\n")).collect();
    say!("{lines}{}Nodes searched: {total}", if lines.is_empty() { "" } else { "\n" });
}
