//! The lines of an interaction, each marked with its speaker.

use std::io::{self, Write};

/// How much of the end is always kept.
const KEPT: usize = 4096;

pub struct Transcript {
    /// The last lines.
    pub text: Vec<u8>,
    speaker: &'static [u8],
    /// Gets all lines.
    copy: Option<Box<dyn Write>>,
}

impl Transcript {
    pub fn new(copy: Option<Box<dyn Write>>) -> Self {
        Self { text: Vec::new(), speaker: b"", copy }
    }

    pub fn add(&mut self, speaker: &'static [u8], bytes: &[u8]) -> io::Result<()> {
        let skipped = if self.copy.is_some() { 0 } else { bytes.len().saturating_sub(KEPT) };
        let start = self.text.len();
        for line in bytes[skipped..].split_inclusive(|&byte| byte == b'\n') {
            let is_mid_line = self.text.last().is_some_and(|&byte| byte != b'\n');
            if !is_mid_line || speaker != self.speaker {
                if is_mid_line {
                    self.text.push(b'\n');
                }
                self.text.extend(speaker);
            }
            self.speaker = speaker;
            self.text.extend(line);
        }
        if let Some(copy) = &mut self.copy {
            copy.write_all(&self.text[start..])?;
        }
        if self.text.len() > 2 * KEPT {
            self.text.drain(..self.text.len() - KEPT);
        }
        Ok(())
    }
}
