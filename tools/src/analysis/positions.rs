//! The positions of a self-play run, as Parquet or CSV files of bounded size.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use polars::prelude::{Column, CsvWriter, DataFrame, ParquetWriter, SerWriter};
use serde::{Deserialize, Serialize};
use symchess_core::Color;

use crate::output::{Replacement, cannot_write};
use crate::run::is_validation;
use crate::run::record::Record;

pub const FOLDER: &str = "positions";
const ROWS_IN_A_FILE: usize = 100_000;
/// 128 MiB of keys, taken from the system only as they are touched.
const REMEMBERED_POSITIONS: usize = 1 << 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Parquet,
    Csv,
}

#[derive(Clone, Debug, Serialize, Deserialize, clap::Args)]
#[command(next_help_heading = "Positions")]
pub struct PositionOptions {
    /// The format of the position files
    #[arg(long, value_enum, default_value = "parquet")]
    pub format: Format,
    /// Keep only positions out of check whose move neither captures nor promotes
    #[arg(long)]
    pub quiet: bool,
    /// Keep only the first occurrence of each position
    #[arg(long)]
    pub dedup: bool,
    /// Keep only positions after this many plies
    #[arg(long, default_value_t = 0, value_name = "N")]
    pub min_ply: u32,
}

#[derive(Default)]
struct Rows {
    game: Vec<u32>,
    ply: Vec<u32>,
    fen: Vec<String>,
    mv: Vec<String>,
    score: Vec<i32>,
    result: Vec<f32>,
    depth: Vec<u32>,
    in_check: Vec<bool>,
    capture: Vec<bool>,
    promotion: Vec<bool>,
    split: Vec<&'static str>,
}

/// The keys seen so far, in fixed memory. Once crowded it lets a late repeat through, but it never
/// takes a new position for an old one.
struct Seen(Vec<u64>);

impl Seen {
    fn is_new(&mut self, key: u64) -> bool {
        for slot in self.0.iter_mut().skip((key >> 40) as usize).take(64) {
            if *slot == key {
                return false;
            }
            if *slot == 0 {
                *slot = key;
                break;
            }
        }
        true
    }
}

pub struct PositionWriter<'a> {
    folder: PathBuf,
    options: &'a PositionOptions,
    rows: Rows,
    seen: Option<Seen>,
    files: usize,
    written: u64,
}

impl<'a> PositionWriter<'a> {
    pub fn new(run_folder: &Path, options: &'a PositionOptions) -> Result<Self> {
        let folder = run_folder.join(FOLDER);
        fs::create_dir_all(&folder).with_context(|| cannot_write(&folder))?;
        let seen = options.dedup.then(|| Seen(vec![0; REMEMBERED_POSITIONS]));
        Ok(PositionWriter { folder, options, rows: Rows::default(), seen, files: 0, written: 0 })
    }

    /// Adds the searched positions of a finished game.
    pub fn add(&mut self, number: u32, record: &Record) -> Result<()> {
        let Some(result) = record.result.score(Color::White) else { return Ok(()) };
        let PositionWriter { options, rows, seen, .. } = self;
        record.for_each_ply(|ply| {
            let wanted = ply.thought.depth > 0
                && ply.index >= options.min_ply as usize
                && (!options.quiet || ply.is_quiet());
            if wanted && seen.as_mut().is_none_or(|seen| seen.is_new(ply.position.key())) {
                rows.game.push(number);
                rows.ply.push(ply.index as u32);
                rows.fen.push(ply.position.fen());
                rows.mv.push(ply.position.uci(ply.mv));
                rows.score.push(ply.thought.score.into());
                rows.result.push(result as f32);
                rows.depth.push(ply.thought.depth.into());
                rows.in_check.push(ply.position.in_check());
                rows.capture.push(ply.captures);
                rows.promotion.push(ply.promotes);
                rows.split.push(if is_validation(number) { "validation" } else { "train" });
            }
        });
        if self.rows.game.len() >= ROWS_IN_A_FILE { self.write_file() } else { Ok(()) }
    }

    fn path(&self, part: usize) -> PathBuf {
        let ending = if self.options.format == Format::Csv { "csv" } else { "parquet" };
        self.folder.join(format!("part-{part:05}.{ending}"))
    }

    fn write_file(&mut self) -> Result<()> {
        let rows = std::mem::take(&mut self.rows);
        let height = rows.game.len();
        let columns = vec![
            Column::new("game".into(), rows.game),
            Column::new("ply".into(), rows.ply),
            Column::new("fen".into(), rows.fen),
            Column::new("move".into(), rows.mv),
            Column::new("score".into(), rows.score),
            Column::new("result".into(), rows.result),
            Column::new("depth".into(), rows.depth),
            Column::new("in_check".into(), rows.in_check),
            Column::new("is_capture".into(), rows.capture),
            Column::new("is_promotion".into(), rows.promotion),
            Column::new("split".into(), rows.split),
        ];
        let mut frame = DataFrame::new(height, columns)?;
        let path = self.path(self.files);
        let mut file = Replacement::new(&path)?;
        match self.options.format {
            Format::Parquet => ParquetWriter::new(&mut file.out).finish(&mut frame).map(drop),
            Format::Csv => CsvWriter::new(&mut file.out).finish(&mut frame),
        }
        .with_context(|| cannot_write(&path))?;
        self.files += 1;
        self.written += height as u64;
        file.commit()
    }

    /// Returns how many positions were written.
    pub fn finish(mut self) -> Result<u64> {
        if !self.rows.game.is_empty() || self.files == 0 {
            self.write_file()?;
        }
        // Games may have been deleted since the last time.
        for stale in (self.files..).map(|part| self.path(part)).take_while(|path| path.exists()) {
            fs::remove_file(&stale).with_context(|| cannot_write(&stale))?;
        }
        Ok(self.written)
    }
}
