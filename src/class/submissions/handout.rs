//! The files that a class was given.

use std::path::{Path, PathBuf};

use super::staging::Staging;
use super::tree;
use crate::model::Diagnostic;
use crate::package::Archive;

pub struct Handout {
    /// Each file's path as the user knows it, and where it can be read. Litter is left out.
    pub files: Vec<(PathBuf, PathBuf)>,
    _staging: Staging,
}

impl Handout {
    /// Reads a file, a folder or a zip.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let mut staging = Staging::new()?;
        let mut files = Vec::new();
        let mut queue = Vec::new();
        if path.is_dir() || Archive::is_zip(path) {
            queue.push(tree::read(path, &[], &mut staging, &mut Vec::new())?);
        } else {
            files.push((path.into(), path.into()));
        }

        while let Some(item) = queue.pop() {
            if let Some(why) = &item.fault {
                return Err(item.diagnostic(path, why));
            }
            if !item.is_folder {
                files.push((path.join(&item.name), item.path));
            }
            queue.extend(item.children);
        }
        Ok(Self {
            files,
            _staging: staging,
        })
    }
}
