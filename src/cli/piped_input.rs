//! The input that is piped or pasted for `accolade run FILE -`.

use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;

use crate::model::{Diagnostic, MIB, STDIN, show_size};

const MAX_BYTES: u64 = 256 * MIB;
/// Linux's terminals drop the rest of a line that is longer.
const MAX_PASTED_LINE: usize = 4095;
const USE_A_FILE: &str = "save the input in a file, and name that: `accolade run b.cpp my.in`";

/// All of stdin, if one of the paths asks for it.
pub fn read(paths: &[PathBuf]) -> Result<Option<Vec<u8>>, Diagnostic> {
    if !paths.iter().any(|path| path == STDIN) {
        return Ok(None);
    }

    // Nobody should paste an input only to hear of a typing mistake.
    for path in paths.iter().filter(|path| *path != STDIN) {
        path.metadata().map_err(|why| Diagnostic::new(path, why))?;
    }
    if !paths.iter().any(|path| path.is_file()) {
        return Err(
            Diagnostic::general("`-` is an input, and needs a source file")
                .with_help("name that first: `accolade run b.cpp -`"),
        );
    }

    let stdin = io::stdin();
    let is_pasted = stdin.is_terminal();
    if is_pasted {
        eprintln!("Paste the input, then press Ctrl-D on an empty line.");
    }
    read_whole(stdin, is_pasted).map(Some)
}

fn read_whole(source: impl Read, is_pasted: bool) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    let read = source.take(MAX_BYTES + 1).read_to_end(&mut bytes);
    read.map_err(|error| Diagnostic::general(format!("cannot read stdin: {error}")))?;

    if bytes.len() as u64 > MAX_BYTES {
        let message = format!("stdin has more than {}", show_size(MAX_BYTES));
        return Err(Diagnostic::general(message).with_help(USE_A_FILE));
    }

    let mut lines = bytes.split(|&byte| byte == b'\n');
    if is_pasted && lines.any(|line| line.len() >= MAX_PASTED_LINE) {
        let message = format!("the terminal cuts off a line after {MAX_PASTED_LINE} bytes");
        return Err(Diagnostic::general(message).with_help(USE_A_FILE));
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_the_terminal_may_have_cut_is_refused() {
        let line = vec![b'1'; MAX_PASTED_LINE];
        assert!(read_whole(&line[..], true).is_err());
        assert_eq!(read_whole(&line[1..], true).unwrap(), line[1..]);
        assert_eq!(read_whole(&line[..], false).unwrap(), line);
    }
}
