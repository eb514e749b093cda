//! Keeping half of a character from opening a PGN comment.
//!
//! In Shift JIS, GBK and Big5, a character's second byte may be that of `{` or `}`. Read as UTF-8, one such
//! character ends a comment, a later one opens another, and the words between them pass for moves.

use std::io::{self, Read};

/// No UTF-8 text has this byte.
const UNDECODABLE: u8 = 0xff;

/// On a line that is not UTF-8, makes a `{` undecodable if it directly follows a byte outside ASCII.
///
/// That changes nothing within a comment or a tag. Anywhere else, it leaves a `}` that closes nothing, for which
/// the game is refused.
pub struct SafeBraces<R> {
    input: R,
    /// The bytes of a character that is not yet whole.
    pending: Vec<u8>,
    is_line_garbled: bool,
    follows_ascii: bool,
}

impl<R> SafeBraces<R> {
    pub fn new(input: R) -> Self {
        SafeBraces { input, pending: Vec::new(), is_line_garbled: false, follows_ascii: true }
    }

    fn pass(&mut self, byte: u8) -> u8 {
        if !byte.is_ascii() || !self.pending.is_empty() {
            self.pending.push(byte);
            let fault = str::from_utf8(&self.pending).err();
            if fault.is_none_or(|fault| fault.error_len().is_some()) {
                self.is_line_garbled |= fault.is_some();
                self.pending.clear();
            }
        }
        let is_doubtful = byte == b'{' && self.is_line_garbled && !self.follows_ascii;
        self.follows_ascii = byte.is_ascii();
        self.is_line_garbled &= !matches!(byte, b'\n' | b'\r');
        if is_doubtful { UNDECODABLE } else { byte }
    }
}

impl<R: Read> Read for SafeBraces<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        buffer[..count].iter_mut().for_each(|byte| *byte = self.pass(*byte));
        Ok(count)
    }
}
