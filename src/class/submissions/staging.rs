//! Room for the files of a download that are not on the disk as they are needed.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::model::Diagnostic;
use crate::private_folder::PrivateFolder;

/// A temporary folder for unpacked zips, and for files that get their original names back.
pub struct Staging {
    folder: PrivateFolder,
    count: usize,
}

impl Staging {
    pub fn new() -> Result<Self, Diagnostic> {
        Ok(Self {
            folder: PrivateFolder::new().map_err(unwritable)?,
            count: 0,
        })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn new_folder(&mut self) -> Result<PathBuf, Diagnostic> {
        self.count += 1;
        let path = self.path().join(self.count.to_string());
        fs::create_dir(&path).map_err(unwritable)?;
        Ok(path)
    }
}

fn unwritable(error: io::Error) -> Diagnostic {
    Diagnostic::general(format!("cannot write a temporary folder: {error}"))
}
