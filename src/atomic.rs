//! Writes a user's file so that it appears whole or not at all.

use std::fs::{self, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// A file beside the one that it is to replace.
pub struct Draft {
    path: PathBuf,
    file: NamedTempFile,
}

impl Draft {
    /// A link keeps leading to the file, and the file keeps its permissions.
    pub fn of(path: &Path) -> io::Result<Self> {
        let permissions = match path.metadata() {
            Ok(found) if found.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
            Ok(found) if !found.is_file() => return Err(io::ErrorKind::Unsupported.into()),
            Ok(found) => found.permissions(),
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ if path.as_os_str().as_encoded_bytes().ends_with(b"/") => return Err(io::ErrorKind::IsADirectory.into()),
            _ => Permissions::from_mode(0o666),
        };
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        Ok(Self { file: tempfile::Builder::new().permissions(permissions).tempfile_in(folder)?, path })
    }

    /// Fails if the file exists, unless `may_replace`.
    pub fn finish(self, may_replace: bool, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let mut out = BufWriter::new(self.file);
        fill(&mut out)?;
        let file = out.into_inner()?;
        file.as_file().sync_all()?;
        if may_replace { file.persist(&self.path) } else { file.persist_noclobber(&self.path) }?;
        Ok(())
    }
}
