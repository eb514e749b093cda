//! Positions as a network's inputs, shuffled into a scratch file so that memory does not grow with the games.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use symchess_search::training::{FEATURES, Input, Inputs, Shape, WHOLE};
use symchess_trainer::{Batch, Case, Choices};

use crate::error::{At, Result};
use crate::files::output::scratch_file;
use crate::learn::target::Odds;

/// The bytes that are shuffled at once. They hold some thousands of games.
const WINDOW_BYTES: usize = 24 << 20;
/// The most positions that are read together. A batch has many such chunks, from all over the file.
const CHUNK: usize = 256;
const HEADER_WORDS: usize = 10;
const NO_OUTLOOK: i16 = i16::MIN;

type Word = [u8; 2];

/// How a position's game went on, for the side to move.
#[derive(Clone, Copy)]
pub struct Label {
    pub outlook: Option<i16>,
    pub half_points: u8,
}

/// Positions in memory, end to end.
#[derive(Default)]
pub struct Encoded {
    words: Vec<Word>,
    places: Vec<Range<usize>>,
}

impl Encoded {
    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn is_full(&self) -> bool {
        size_of_val(&self.words[..]) >= WINDOW_BYTES
    }

    pub fn add(&mut self, inputs: &Inputs, label: Label) {
        let (Inputs { once, several, scaling, linear, .. }, first) = (inputs, self.words.len());
        // A rule of thumb has taken the network's place.
        if scaling.scales == [0; 2] {
            return;
        }
        let flags = [inputs.mirrored, inputs.is_arbitrary].concat();
        let lead = (linear[0] * scaling.phase + linear[1] * (WHOLE - scaling.phase)) / WHOLE;
        let header: [i32; HEADER_WORDS] = [
            once.len() as i32,
            several.len() as i32,
            flags.iter().rev().fold(0, |bits, &flag| bits << 1 | i32::from(flag)),
            scaling.phase,
            scaling.scales[0],
            scaling.scales[1],
            scaling.offset,
            lead,
            label.outlook.unwrap_or(NO_OUTLOOK).into(),
            label.half_points.into(),
        ];
        self.words
            .extend(header.map(|value| (value.clamp(i16::MIN.into(), i16::MAX.into()) as i16).to_le_bytes()));
        self.words.extend(once.iter().map(|row| row.to_le_bytes()));
        self.words.extend(several.iter().flat_map(|(row, times)| [row.to_le_bytes(), times.to_le_bytes()]));
        self.places.push(first..self.words.len());
    }

    /// Adds the quiet moves of a position, each as the places of its weights in a move prior.
    pub fn add_choice(&mut self, moves: &[[u16; FEATURES]]) {
        let first = self.words.len();
        self.words.push((moves.len() as u16).to_le_bytes());
        self.words.extend(moves.as_flattened().iter().map(|place| place.to_le_bytes()));
        self.places.push(first..self.words.len());
    }

    pub fn append(&mut self, other: Encoded) {
        let shift = self.words.len();
        self.places.extend(other.places.into_iter().map(|place| place.start + shift..place.end + shift));
        self.words.extend(other.words);
    }
}

/// Some positions in the scratch file.
#[derive(Clone, Copy)]
pub struct Chunk {
    offset: u64,
    bytes: u32,
    pub positions: u32,
}

pub struct Scratch {
    file: File,
    folder: PathBuf,
    pub bytes: u64,
}

impl Scratch {
    pub fn new(folder: &Path) -> Result<Scratch> {
        Ok(Scratch { file: scratch_file(folder)?, folder: folder.into(), bytes: 0 })
    }

    /// Moves `window` to the file in a random order. All writing comes before any reading.
    pub fn write(
        &mut self,
        window: &mut Encoded,
        rng: &mut ChaCha8Rng,
        chunks: &mut Vec<Chunk>,
    ) -> Result<()> {
        window.places.shuffle(rng);
        // A few positions still make enough chunks for several batches.
        for places in window.places.chunks((window.len() / 64).clamp(1, CHUNK)) {
            let words = Vec::from_iter(places.iter().map(|place| &window.words[place.clone()])).concat();
            let bytes = words.as_flattened();
            self.file
                .write_all(bytes)
                .at(|| format!("cannot keep the positions in {}", self.folder.display()))?;
            chunks.push(Chunk {
                offset: self.bytes,
                bytes: bytes.len() as u32,
                positions: places.len() as u32,
            });
            self.bytes += bytes.len() as u64;
        }
        window.words.clear();
        window.places.clear();
        Ok(())
    }

    fn fetch(&mut self, chunk: &Chunk, words: &mut Vec<Word>) -> Result<()> {
        words.resize(chunk.bytes as usize / size_of::<Word>(), Word::default());
        (self.file.seek(SeekFrom::Start(chunk.offset)))
            .and_then(|_| self.file.read_exact(words.as_flattened_mut()))
            .at(|| format!("cannot read the positions back from {}", self.folder.display()))
    }

    /// Reads what [`Encoded::add_choice`] added.
    pub fn read_choices(&mut self, chunks: &[Chunk], choices: &mut Choices) -> Result<()> {
        let mut words = Vec::new();
        choices.moves.clear();
        choices.counts.clear();
        for chunk in chunks {
            self.fetch(chunk, &mut words)?;
            let mut rest = &words[..];
            while let Some((&count, moves)) = rest.split_first() {
                let (count, moves) =
                    (usize::from(u16::from_le_bytes(count)), moves.as_chunks::<FEATURES>().0);
                choices.moves.extend(moves[..count].iter().map(|own| own.map(u16::from_le_bytes)));
                choices.counts.push(count);
                rest = &rest[1 + count * FEATURES..];
            }
        }
        Ok(())
    }

    /// A perspective that may be mirrored or not is so for half of the positions, and `pass` swaps the halves.
    pub fn read(
        &mut self,
        chunks: &[Chunk],
        decoder: &Decoder,
        pass: usize,
        batch: &mut Batch,
    ) -> Result<()> {
        let mut words = Vec::new();
        batch.once.clear();
        batch.several.clear();
        batch.cases.clear();
        for chunk in chunks {
            self.fetch(chunk, &mut words)?;
            let mut rest = &words[..];
            for place in 0..chunk.positions as usize {
                rest = decoder.decode(rest, (place + pass) % 2 == 1, batch);
            }
        }
        Ok(())
    }
}

pub struct Decoder {
    shape: Shape,
    views: [[Vec<u16>; 2]; 2],
    pub odds: Odds,
}

impl Decoder {
    pub fn new(shape: Shape, odds: Odds) -> Decoder {
        Decoder { shape, views: shape.views(), odds }
    }

    /// Adds the first position of `words` to `batch`, and returns the others.
    fn decode<'w>(&self, words: &'w [Word], turns_over: bool, batch: &mut Batch) -> &'w [Word] {
        let header: [i16; HEADER_WORDS] = std::array::from_fn(|index| i16::from_le_bytes(words[index]));
        let [once, several, flags, phase, winning, losing, offset, linear, outlook, half_points] = header;
        let (once, rest) = words[HEADER_WORDS..].split_at(once as usize);
        let (several, rest) = rest.split_at(2 * several as usize);
        let mirrored = (flags ^ if turns_over { flags >> 2 } else { 0 }) as usize;
        let views = [&self.views[0][mirrored & 1], &self.views[1][mirrored >> 1 & 1]];
        let rows = |word: Word| views.map(|view| view[usize::from(u16::from_le_bytes(word))]);

        let first = (batch.once.len(), batch.several.len());
        batch.once.extend(once.iter().map(|&word| rows(word)));
        batch
            .several
            .extend(several.as_chunks().0.iter().map(|&[row, times]| (rows(row), i16::from_le_bytes(times))));
        let (bucket, share) = self.shape.bucket(phase.into());
        let fraction = |parts: i32| parts as f32 / WHOLE as f32;
        batch.cases.push(Case {
            once: first.0..batch.once.len(),
            several: first.1..batch.several.len(),
            output_row: self.shape.row(Input::Output(bucket)),
            share: fraction(share),
            phase: fraction(phase.into()),
            linear: linear.into(),
            scales: [fraction(winning.into()), fraction(losing.into())],
            offset: offset.into(),
            target: self
                .odds
                .target((outlook != NO_OUTLOOK).then_some(outlook), f32::from(half_points) / 2.0),
        });
        rest
    }
}
