//! A polars data frame: named columns of equal length, to group, sum up and write.

use std::io::Write;

use polars_core::prelude::{AnyValue, Column, CompatLevel, DataFrame, DataType, SchemaExt};
use polars_io::SerWriter;
use polars_io::csv::write::CsvWriter;
use polars_parquet::write::{
    CompressionOptions, FileWriter, StatisticsOptions, Version, WriteOptions, get_dtype_encoding,
    row_group_iter, schema_to_metadata_key,
};

use crate::error::Result;

const ROWS_IN_A_GROUP: usize = 512 * 512;

/// A column's cells, made from a vector of them.
pub struct Cells(Column);

macro_rules! cells_from {
    ($($cell:ty),+) => {$(
        impl From<Vec<$cell>> for Cells {
            fn from(cells: Vec<$cell>) -> Cells {
                Cells(Column::new("".into(), cells))
            }
        }
    )+};
}

cells_from!(bool, u32, u64, i32, f32, String, &str);
cells_from!(Option<u32>, Option<i32>, Option<f64>, Option<String>, Option<&str>);

pub struct Frame(DataFrame);

impl Frame {
    pub fn new(columns: Vec<(String, Cells)>) -> Result<Frame> {
        let height = columns.first().map_or(0, |(_, cells)| cells.0.len());
        let named = columns.into_iter().map(|(name, cells)| cells.0.with_name(name.into()));
        Ok(Frame(DataFrame::new(height, named.collect())?))
    }

    pub fn rows(&self) -> usize {
        self.0.height()
    }

    /// A column of `u32` with no empty cell.
    pub fn integers(&self, column: &str) -> Result<Vec<u32>> {
        Ok(self.0.column(column)?.u32()?.rechunk().cont_slice()?.to_vec())
    }

    /// A column of any kind of number.
    pub fn numbers(&self, column: &str) -> Result<Vec<Option<f64>>> {
        Ok(self.0.column(column)?.cast(&DataType::Float64)?.f64()?.to_vec())
    }

    /// The mean, the standard deviation and the count of a column's numbers. What they are too few for is NaN.
    pub fn moments(&self, column: &str) -> Result<(f64, f64, usize)> {
        let values = self.0.column(column)?.as_materialized_series();
        let (mean, deviation) = (values.mean().unwrap_or(f64::NAN), values.std(1).unwrap_or(f64::NAN));
        Ok((mean, deviation, values.len() - values.null_count()))
    }

    /// How often each value of `column` occurs, in no order.
    pub fn frequencies(&self, column: &str) -> Result<Vec<u32>> {
        if self.rows() == 0 {
            return Ok(Vec::new());
        }
        Ok(self.0.group_by([column])?.get_groups().iter().map(|group| group.len() as u32).collect())
    }

    /// The rows with each value of `column`, under that value as text. They keep only the `wanted` columns.
    pub fn groups(&self, column: &str, wanted: &[&str]) -> Result<Vec<(String, Frame)>> {
        let mut groups = Vec::new();
        if self.rows() > 0 {
            let mut columns = [wanted, &[column]].concat();
            columns.sort_unstable();
            columns.dedup();
            for part in self.0.select(columns)?.partition_by([column], true)? {
                let name = part.column(column)?.get(0)?;
                if name != AnyValue::Null {
                    groups.push((name.str_value().into_owned(), Frame(part.clone())));
                }
            }
        }
        Ok(groups)
    }

    pub fn write_parquet(self, out: &mut dyn Write) -> Result<()> {
        let options = WriteOptions {
            statistics: StatisticsOptions::default(),
            version: Version::V1,
            compression: CompressionOptions::Zstd(None),
            data_page_size: None,
        };
        let schema = self.0.schema().to_arrow(CompatLevel::newest());
        let encodings = Vec::from_iter(schema.iter_values().map(|field| get_dtype_encoding(field.dtype())));
        let mut file = FileWriter::try_new(out, schema, options)?;
        for first in (0..self.rows()).step_by(ROWS_IN_A_GROUP) {
            for rows in self.0.slice(first as i64, ROWS_IN_A_GROUP).iter_chunks(CompatLevel::newest(), false)
            {
                let (count, fields) = (rows.height() as u64, file.parquet_schema().fields().to_vec());
                file.write(count, row_group_iter(rows, encodings.clone().into(), fields, options))?;
            }
        }
        // Left alone, polars marks text as Arrow's `string_view`, which pyarrow cannot sort or take.
        file.end(Some(vec![schema_to_metadata_key(&self.0.schema().to_arrow(CompatLevel::oldest()))]))?;
        Ok(())
    }

    pub fn write_csv(mut self, out: &mut dyn Write) -> Result<()> {
        Ok(CsvWriter::new(out).finish(&mut self.0)?)
    }
}
