//! Puts files into a program's working folder.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::sandbox::{Fault, Sandbox, Step};

/// Opens one of the host's files. A fault names it.
pub fn open(path: &Path) -> Result<File, Fault> {
    File::open(path).step(&format!("read {}", path.display()))
}

pub fn store(sandbox: &Sandbox, name: impl AsRef<Path>, mut content: impl Read) -> Result<(), Fault> {
    let name = name.as_ref();
    let copied = sandbox.scratch().create(name).and_then(|mut file| io::copy(&mut content, &mut file));
    copied.map(drop).step(&format!("write `{}` in a scratch folder", name.display()))
}

/// Each of these files, and all that is in each of these folders, by its name in a working folder. The later wins.
pub fn files_by_name(places: &[PathBuf]) -> Result<BTreeMap<PathBuf, PathBuf>, Fault> {
    let mut files = BTreeMap::new();
    for entry in places.iter().flat_map(|place| WalkDir::new(place).follow_links(true)) {
        let entry = entry.step("read the test's files")?;
        if entry.file_type().is_file() {
            let name = if entry.depth() == 0 { entry.file_name().into() } else { entry.relative_path().into() };
            files.insert(name, entry.into_path());
        }
    }
    Ok(files)
}

/// Stores the [`files_by_name`].
pub fn store_files(sandbox: &Sandbox, places: &[PathBuf]) -> Result<(), Fault> {
    for (name, path) in files_by_name(places)? {
        store(sandbox, name, open(&path)?)?;
    }
    Ok(())
}
