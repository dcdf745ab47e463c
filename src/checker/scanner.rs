//! Reads a stream of any length through a fixed buffer, and can show the lines around a place.

use std::io::{self, Read};

use bstr::ByteSlice;

use crate::model::Window;
use crate::text::{shortened, visible};

/// The longest token that is read whole. A longer one comes in pieces, and is never treated as a
/// number.
pub const MAX_PIECE_BYTES: usize = 4096;
/// The bytes that stay in the buffer behind the position, for context.
const KEPT_BEHIND: usize = 4096;
const SMALL_BUFFER: usize = 16 << 10;
const LARGE_BUFFER: usize = 256 << 10;

const CONTEXT_LINES: usize = 2;
const LINE_WIDTH: usize = 72;
const WIDTH_BEFORE_PLACE: usize = 44;

/// Whether a byte is white space to C, which unlike Rust includes the vertical tab.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// A position in a stream, with the bytes around it.
pub struct Scanner<R> {
    source: R,
    buffer: Vec<u8>,
    position: usize,
    filled: usize,
    ended: bool,
    dropped_bytes: u64,
    dropped_lines: u64,
    /// The bytes dropped from the buffer's first line.
    dropped_columns: u64,
}

impl<R: Read> Scanner<R> {
    pub fn new(source: R) -> Self {
        Self {
            source,
            buffer: vec![0; SMALL_BUFFER],
            position: 0,
            filled: 0,
            ended: false,
            dropped_bytes: 0,
            dropped_lines: 0,
            dropped_columns: 0,
        }
    }

    pub fn offset(&self) -> u64 {
        self.dropped_bytes + self.position as u64
    }

    pub fn advance(&mut self, count: usize) {
        self.position += count;
    }

    /// The bytes that have been read beyond the position.
    pub fn buffered(&self) -> &[u8] {
        &self.buffer[self.position..self.filled]
    }

    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        if self.position == self.filled {
            self.read_more()?;
        }
        Ok(self.buffered().first().copied())
    }

    pub fn skip_while(&mut self, skipped: impl Fn(u8) -> bool) -> io::Result<()> {
        while self.peek()?.is_some_and(&skipped) {
            self.position += 1;
        }
        Ok(())
    }

    /// The token at the position, or its next piece. Empty at white space or the end.
    pub fn token(&mut self) -> io::Result<&[u8]> {
        let mut length = 0;
        loop {
            let rest = self.buffered();
            let rest = &rest[length..rest.len().min(MAX_PIECE_BYTES)];
            let space = rest.iter().position(|&byte| is_space(byte));
            length += space.unwrap_or(rest.len());
            if space.is_some() || length == MAX_PIECE_BYTES || !self.read_more()? {
                return Ok(&self.buffered()[..length]);
            }
        }
    }

    #[cold]
    fn read_more(&mut self) -> io::Result<bool> {
        if self.ended {
            return Ok(false);
        }
        if self.filled == self.buffer.len() {
            self.make_room();
        }

        let count = self.source.read(&mut self.buffer[self.filled..])?;
        self.filled += count;
        self.ended = count == 0;
        Ok(!self.ended)
    }

    fn make_room(&mut self) {
        if self.buffer.len() < LARGE_BUFFER {
            return self.buffer.resize(LARGE_BUFFER, 0);
        }

        let count = self.position - KEPT_BEHIND;
        let dropped = &self.buffer[..count];
        self.dropped_bytes += count as u64;
        self.dropped_lines += memchr::memchr_iter(b'\n', dropped).count() as u64;
        self.dropped_columns = match dropped.rfind_byte(b'\n') {
            Some(newline) => (count - newline - 1) as u64,
            None => self.dropped_columns + count as u64,
        };

        self.buffer.copy_within(count..self.filled, 0);
        self.position -= count;
        self.filled -= count;
    }

    /// Whether the position is at the start of a line that has nothing but its end.
    pub fn is_at_empty_line(&self) -> bool {
        let is_at_start = self.buffer[..self.position]
            .last()
            .is_none_or(|&byte| byte == b'\n');
        let rest = self.buffered();
        is_at_start && (rest.starts_with(b"\n") || rest.starts_with(b"\r\n"))
    }

    /// The length of the white space just before the position, and whether it holds a line end.
    pub fn space_behind(&self) -> (u64, bool) {
        let behind = &self.buffer[self.position.saturating_sub(KEPT_BEHIND)..self.position];
        let last_token_byte = behind.iter().rposition(|&byte| !is_space(byte));
        let space = &behind[last_token_byte.map_or(0, |last| last + 1)..];
        (space.len() as u64, space.contains(&b'\n'))
    }

    /// Returns to an earlier offset, or as near to it as the buffer still reaches.
    pub fn go_back(&mut self, offset: u64) {
        self.position = offset.saturating_sub(self.dropped_bytes) as usize;
    }

    /// The lines around the position, ready to show.
    pub fn window(&mut self, show_returns: bool) -> io::Result<Window> {
        while self.buffered().len() < MAX_PIECE_BYTES && self.read_more()? {}
        let (behind, ahead) = self.buffer[..self.filled].split_at(self.position);
        let trim = |line| {
            if show_returns {
                line
            } else {
                <[u8]>::strip_suffix(line, b"\r").unwrap_or(line)
            }
        };

        let mut earlier = behind.rsplit_str("\n");
        let start = earlier.next().unwrap_or_default();
        let newlines = memchr::memchr_iter(b'\n', behind).count();
        // The buffer's first line may have lost its start.
        let whole_lines = newlines.saturating_sub(usize::from(self.dropped_columns > 0));
        let earlier = earlier.take(whole_lines.min(CONTEXT_LINES));
        let mut before: Vec<_> = earlier
            .map(|line| shortened(trim(line), LINE_WIDTH))
            .collect();
        before.reverse();

        let lead = match start.char_indices().nth_back(WIDTH_BEFORE_PLACE) {
            Some((_, end, _)) => format!("…{}", visible(&start[end..])),
            None => visible(start),
        };
        let offset = lead.chars().count();
        let mut later = ahead
            .lines_with_terminator()
            .map(|line| trim(line.strip_suffix(b"\n").unwrap_or(line)));
        let mut lines = Vec::new();
        if !start.is_empty() || !ahead.is_empty() {
            let width = LINE_WIDTH - offset.min(WIDTH_BEFORE_PLACE);
            lines.push(lead + &shortened(later.next().unwrap_or_default(), width));
            lines.extend(
                later
                    .take(CONTEXT_LINES)
                    .map(|line| shortened(line, LINE_WIDTH)),
            );
        }

        let dropped_columns = if newlines == 0 {
            self.dropped_columns
        } else {
            0
        };
        Ok(Window {
            line: self.dropped_lines + newlines as u64 + 1,
            column: dropped_columns + start.chars().count() as u64 + 1,
            before,
            lines,
            offset,
        })
    }
}
