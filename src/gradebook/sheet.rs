//! A table as a spreadsheet saves it. It can be written again with only some cells changed.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use csv::{ByteRecord, ReaderBuilder, WriterBuilder};
use unicode_normalization::UnicodeNormalization;

use crate::model::{Diagnostic, MIB};
use crate::text;

const MAX_BYTES: u64 = 16 * MIB;

#[derive(Clone)]
pub struct Sheet {
    pub path: PathBuf,
    pub delimiter: u8,
    /// The rows that are not empty.
    pub rows: Vec<Row>,
    /// The file without its byte-order mark, and as UTF-8 if it was UTF-16.
    bytes: Vec<u8>,
    byte_order_mark: &'static [u8],
}

#[derive(Clone)]
pub struct Row {
    pub line: usize,
    /// Its cells, without the spaces around them.
    pub cells: Vec<String>,
    record: ByteRecord,
    /// Its place in the bytes, without its line end.
    span: Range<usize>,
}

impl Row {
    /// A cell. Spreadsheets leave out the empty ones at the end of a row.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

impl Sheet {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let unreadable = |error: io::Error| Diagnostic::new(path, format!("cannot be read: {error}"));
        let metadata = path.metadata().map_err(unreadable)?;
        if !metadata.is_file() || metadata.len() > MAX_BYTES {
            return Err(Diagnostic::new(path, format!("is not a regular file of at most {} MiB", MAX_BYTES / MIB)));
        }
        let (raw, mut bytes) = (std::fs::read(path).map_err(unreadable)?, Vec::new());
        text::decode(&raw[..]).read_to_end(&mut bytes).map_err(unreadable)?;
        if bytes.starts_with(b"PK\x03\x04") || bytes.contains(&0) {
            return Err(Diagnostic::new(path, "is not a text file").with_help("save the sheet as CSV UTF-8"));
        }
        let marks: [&[u8]; 3] = [b"\xEF\xBB\xBF", b"\xFF\xFE", b"\xFE\xFF"];
        let byte_order_mark = marks.into_iter().find(|mark| raw.starts_with(mark)).unwrap_or_default();
        let delimiter = delimiter(&bytes);
        let rows = rows(&bytes, delimiter).map_err(|error| Diagnostic::new(path, error))?;
        Ok(Self { path: path.into(), delimiter, rows, bytes, byte_order_mark })
    }

    /// A warning if some letters cannot be read.
    pub fn encoding_warning(&self) -> Option<Diagnostic> {
        let row = self.rows.iter().find(|row| row.record.iter().any(|cell| !cell.is_utf8()))?;
        Some(self.error(row, "is not UTF-8, so names with accents will not match").with_help("save it as CSV UTF-8"))
    }

    pub fn error(&self, row: &Row, message: impl Display) -> Diagnostic {
        Diagnostic::new(&self.path, message).at(Some(row.line))
    }

    /// Writes the file as it was, but for one column of some rows. `cells` go by the rows' indices.
    pub fn write(&self, column: usize, cells: &BTreeMap<usize, String>, out: &mut dyn Write) -> io::Result<()> {
        let (mut bytes, mut copied) = (Vec::new(), 0);
        for (&index, cell) in cells {
            let row = &self.rows[index];
            let mut fields: Vec<&[u8]> = row.record.iter().collect();
            fields.resize(fields.len().max(column + 1), b"");
            fields[column] = cell.as_bytes();
            let mut line = Vec::new();
            WriterBuilder::new().delimiter(self.delimiter).from_writer(&mut line).write_record(fields)?;
            bytes.extend([&self.bytes[copied..row.span.start], &line[..line.len() - 1]].concat());
            copied = row.span.end;
        }
        bytes.extend(&self.bytes[copied..]);
        out.write_all(self.byte_order_mark)?;
        let unit_bytes = match self.byte_order_mark {
            b"\xFF\xFE" => u16::to_le_bytes,
            b"\xFE\xFF" => u16::to_be_bytes,
            _ => return out.write_all(&bytes),
        };
        out.write_all(&bytes.to_str_lossy().encode_utf16().flat_map(unit_bytes).collect::<Vec<_>>())
    }
}

/// The delimiter that the first line has most of, outside quotes.
fn delimiter(bytes: &[u8]) -> u8 {
    let first = bytes.split(|byte| b"\r\n".contains(byte)).find(|line| !line.trim().is_empty()).unwrap_or_default();
    let unquoted = first.split(|&byte| byte == b'"').step_by(2).flatten();
    let count = |delimiter: &u8| unquoted.clone().filter(|byte| *byte == delimiter).count();
    b",;\t".iter().copied().filter(|delimiter| count(delimiter) > 0).max_by_key(count).unwrap_or(b',')
}

fn rows(bytes: &[u8], delimiter: u8) -> csv::Result<Vec<Row>> {
    let mut reader = ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(bytes);
    let (mut rows, mut record) = (Vec::new(), ByteRecord::new());
    let (mut end, mut counted, mut line) = (0, 0, 1);
    while reader.read_byte_record(&mut record)? {
        let is_line_end = |byte: &&u8| b"\r\n".contains(byte);
        let start = end + bytes[end..].iter().take_while(is_line_end).count();
        end = reader.position().byte() as usize;
        let span = start..end - bytes[start..end].iter().rev().take_while(is_line_end).count();
        line += bytes[counted..start].replace("\r\n", "\n").iter().filter(is_line_end).count();
        counted = start;
        let cells: Vec<String> = record.iter().map(|cell| cell.to_str_lossy().trim().nfc().collect()).collect();
        // Excel's `sep=;` is no row.
        let is_hint = rows.is_empty() && cells[0].to_lowercase().starts_with("sep=");
        if !is_hint && cells.iter().any(|cell| !cell.is_empty()) {
            rows.push(Row { line, cells, record: record.clone(), span });
        }
    }
    Ok(rows)
}

/// A number with a decimal point or a decimal comma. Of several such marks the last one is meant.
pub fn number(cell: &str) -> Option<f64> {
    let (whole, fraction) = cell.rsplit_once(['.', ',']).unwrap_or((cell, ""));
    let is_grouped = whole.split(['.', ',']).skip(1).all(|group| group.len() == 3);
    let number: f64 = format!("{}.{fraction}", whole.replace(['.', ','], "")).parse().ok()?;
    (is_grouped && number.is_finite()).then_some(number)
}
