//! One table, as its file holds it.
//!
//! The file has a mark, the format, the header's length, the header in TOML, and then each block's length and
//! its zstd frame. An XXH3 hash of all that ends it. Numbers are little-endian, of 32 bits but for the hash.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use symchess_core::Variant;
use xxhash_rust::xxh3::xxh3_64;

use crate::Error;
use crate::value::ILLEGAL;

const MARK: &[u8; 16] = b"symchess endgame";
const FORMAT: u32 = 1;
/// The entries that are compressed together, as all their low bytes and then all their high ones.
const BLOCK: usize = 8192;
const ZSTD_LEVEL: i32 = 5;

/// What a table says of its positions with the side named first to move. A position counts in every
/// reflection, and without castling or en passant.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    pub material: String,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// In the winner's moves, or 0.
    pub longest_mate: u16,
    /// A position with that mate, if any is won.
    pub longest_fen: Option<String>,
}

impl Summary {
    /// All that are legal.
    pub fn positions(&self) -> u64 {
        self.wins + self.draws + self.losses
    }
}

#[derive(Serialize, Deserialize)]
pub struct Header {
    /// The resolved variant file.
    pub rules: String,
    pub entries: usize,
    pub summary: Summary,
}

/// A block's two planes of bytes, once it has been asked for.
type Unpacked = OnceLock<Box<[u8]>>;

/// A table whose checksum holds. It stays compressed in memory, but for the blocks that were asked for.
pub struct Table {
    pub(crate) header: Header,
    bytes: Vec<u8>,
    blocks: Vec<(Range<usize>, Unpacked)>,
}

pub fn write(header: &Header, codes: &[u16]) -> Result<Vec<u8>, Error> {
    let fail = |cause: &dyn std::fmt::Display| Error::Unsupported(format!("cannot pack the table: {cause}"));
    let pack = |block: &[u16]| {
        let (mut planes, mut last) = (vec![0; 2 * block.len()], 0);
        for (place, &code) in block.iter().enumerate() {
            // Nobody asks for an illegal entry, so it takes the value that packs best.
            last = if code == ILLEGAL { last } else { code };
            [planes[place], planes[block.len() + place]] = last.to_le_bytes();
        }
        zstd::bulk::compress(&planes, ZSTD_LEVEL).map(Vec::into_boxed_slice)
    };
    let blocks: Vec<_> = codes.par_chunks(BLOCK).map(pack).collect::<Result<_, _>>().map_err(|e| fail(&e))?;
    let header = toml::to_string(header).map_err(|cause| fail(&cause))?;
    let mut bytes = [&MARK[..], &FORMAT.to_le_bytes()].concat();
    for part in [header.into_bytes().into_boxed_slice()].into_iter().chain(blocks) {
        bytes.extend((part.len() as u32).to_le_bytes());
        bytes.extend(part);
    }
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    Ok(bytes)
}

impl Table {
    /// Reads a file's content.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Table, Error> {
        let damaged = |cause: &str| Error::Damaged(cause.into());
        let number = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
        let format = number(MARK.len()).filter(|_| bytes.starts_with(MARK));
        let format = format.ok_or_else(|| damaged("it does not start as a table does"))?;
        if format > FORMAT {
            return Err(Error::Foreign(format!(
                "the table has format {format}, which needs a newer symchess"
            )));
        }
        let whole = bytes.split_last_chunk().filter(|(body, sum)| xxh3_64(body) == u64::from_le_bytes(**sum));
        let (body, _) = whole.ok_or_else(|| damaged("it is cut or changed, as its checksum shows"))?;
        let (mut parts, mut at) = (Vec::new(), MARK.len() + 4);
        while at < body.len() {
            let end = number(at).map(|length| at + 4 + length as usize).filter(|&end| end <= body.len());
            parts.push(at + 4..end.ok_or_else(|| damaged("a block runs past its end"))?);
            at = parts[parts.len() - 1].end;
        }
        let header = parts.first().and_then(|part| toml::from_slice::<Header>(&body[part.clone()]).ok());
        let header = (header.filter(|header| header.entries.div_ceil(BLOCK) == parts.len() - 1))
            .ok_or_else(|| damaged("its header does not describe it"))?;
        let blocks = parts.into_iter().skip(1).map(|part| (part, OnceLock::new())).collect();
        Ok(Table { header, bytes, blocks })
    }

    pub fn summary(&self) -> &Summary {
        &self.header.summary
    }

    /// The variant that it was built for.
    pub fn variant(&self) -> Result<Variant, Error> {
        Variant::from_toml("its rules", &self.header.rules).map_err(|cause| Error::Foreign(cause.to_string()))
    }

    /// `room` is the bytes that may still be spent on keeping blocks unpacked.
    #[inline(always)]
    pub(crate) fn code(&self, entry: usize, room: &AtomicUsize) -> Option<u16> {
        match self.blocks[entry / BLOCK].1.get() {
            Some(planes) => Some(code_in(planes, entry)),
            None => self.unpack(entry, room),
        }
    }

    #[cold]
    fn unpack(&self, entry: usize, room: &AtomicUsize) -> Option<u16> {
        let (packed, kept) = &self.blocks[entry / BLOCK];
        let length = 2 * BLOCK.min(self.header.entries - entry / BLOCK * BLOCK);
        let planes =
            zstd::bulk::decompress(&self.bytes[packed.clone()], length).ok().filter(|p| p.len() == length)?;
        let code = code_in(&planes, entry);
        if room.try_update(Relaxed, Relaxed, |room| room.checked_sub(length)).is_ok() {
            kept.get_or_init(|| planes.into());
        }
        Some(code)
    }

    pub(crate) fn drop_unpacked(&mut self) {
        self.blocks.iter_mut().for_each(|block| block.1 = OnceLock::new());
    }
}

#[inline(always)]
fn code_in(planes: &[u8], entry: usize) -> u16 {
    u16::from_le_bytes([planes[entry % BLOCK], planes[planes.len() / 2 + entry % BLOCK]])
}
