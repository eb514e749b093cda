//! Errors and warnings, in the one form that a UCI client lets pass.

use crate::terminal::print::say;

pub fn complain(cause: &str) {
    say!("info string error: {}", cause.replace('\n', " "));
}

pub fn warn(text: &str) {
    say!("info string warning: {}", text.replace('\n', " "));
}
