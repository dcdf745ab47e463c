//! Reads text in the forms that editors save.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use bstr::ByteSlice;
use encoding_rs_io::DecodeReaderBytesBuilder;

const MAX_SETTINGS_FILE: u64 = 16 << 20;

/// A reader that drops a byte-order mark and turns UTF-16 into UTF-8. Anything else is unchanged.
pub fn decode(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(source)
}

/// A reader that decodes, and turns CRLF into LF. A lone CR becomes LF too, in a text that starts
/// with no other line ends.
pub fn clean(source: impl Read) -> impl Read {
    UnixLines {
        source: BufReader::new(WholeReads(decode(source))),
        held_return: false,
        has_line_feeds: false,
    }
}

/// [`clean`] for a text that is in memory.
pub fn cleaned(bytes: &[u8]) -> Vec<u8> {
    let mut result = Vec::new();
    clean(bytes)
        .read_to_end(&mut result)
        .expect("memory can be read");
    result
}

/// The cleaned text of a settings file, which must be a regular file of at most 16 MiB.
pub fn read_settings(path: &Path) -> io::Result<String> {
    let metadata = path.metadata()?;
    if !metadata.is_file() || metadata.len() > MAX_SETTINGS_FILE {
        return Err(io::Error::other("not a regular file of at most 16 MiB"));
    }

    let mut bytes = Vec::new();
    clean(File::open(path)?).read_to_end(&mut bytes)?;
    Ok(bytes.to_str_lossy().into_owned())
}

/// Whether a path has one of the extensions, in any letter case.
pub fn has_extension(path: &Path, extensions: &[impl AsRef<OsStr>]) -> bool {
    path.extension().is_some_and(|extension| {
        extensions
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
    })
}

/// The line, counted from 1, that holds a byte.
pub fn line_at(text: &str, offset: usize) -> usize {
    text.bytes()
        .take(offset)
        .filter(|&byte| byte == b'\n')
        .count()
        + 1
}

/// A reader that fills each buffer as far as it can. The decoder yields its first three bytes by
/// themselves.
struct WholeReads<R>(R);

impl<R: Read> Read for WholeReads<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut filled = 0;
        while filled < buffer.len() {
            match self.0.read(&mut buffer[filled..]) {
                Ok(0) => break,
                Ok(count) => filled += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(filled)
    }
}

struct UnixLines<R> {
    source: BufReader<R>,
    held_return: bool,
    has_line_feeds: bool,
}

impl<R: Read> Read for UnixLines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut filled = 0;
        while filled < buffer.len() {
            let is_new = self.source.buffer().is_empty();
            let available = self.source.fill_buf()?;
            if is_new && !self.has_line_feeds {
                self.has_line_feeds = available.contains(&b'\n');
            }

            if std::mem::take(&mut self.held_return) && available.first() != Some(&b'\n') {
                buffer[filled] = if self.has_line_feeds { b'\r' } else { b'\n' };
                filled += 1;
                continue;
            }
            if available.is_empty() {
                break;
            }

            let available = &available[..available.len().min(buffer.len() - filled)];
            let length = available.find_byte(b'\r').unwrap_or(available.len());
            buffer[filled..][..length].copy_from_slice(&available[..length]);
            filled += length;
            self.held_return = length < available.len();
            self.source.consume(length + usize::from(self.held_return));
        }
        Ok(filled)
    }
}

/// Whether a file has this hash, as it is or with the line ends that it had before Git or an editor
/// changed them.
pub fn has_text_with_hash(path: &Path, hash: &str) -> bool {
    let has_hash = |content: &mut dyn io::Read| {
        blake3::Hasher::new()
            .update_reader(content)
            .is_ok_and(|hasher| hasher.finalize().to_hex().as_str() == hash)
    };

    File::open(path).is_ok_and(|mut file| has_hash(&mut file))
        || File::open(path).is_ok_and(|file| has_hash(&mut clean(file)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_text_becomes_clean() {
        assert_eq!(cleaned(b"\xEF\xBB\xBFa\r\nb\r\n"), b"a\nb\n");
        assert_eq!(cleaned(b"\xFF\xFE\xE9\0\r\0\n\0"), "é\n".as_bytes());
        assert_eq!(cleaned(b"a\rb\r\r\n\xFF\r"), b"a\rb\r\n\xFF\r");
        assert_eq!(cleaned(&b"ab\r\r1".repeat(9000)), b"ab\n\n1".repeat(9000));
        assert_eq!(cleaned(&b"ab\r\n1".repeat(9000)), b"ab\n1".repeat(9000));
    }
}
