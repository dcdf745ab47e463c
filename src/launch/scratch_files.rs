//! Puts files into a program's working folder.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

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

/// Copies all that is in a folder, if there is one.
pub fn store_folder(sandbox: &Sandbox, folder: Option<&Path>) -> Result<(), Fault> {
    let Some(folder) = folder else { return Ok(()) };
    for entry in WalkDir::new(folder).follow_links(true) {
        let entry = entry.step("read the test's files")?;
        if entry.file_type().is_file() {
            store(sandbox, entry.relative_path(), open(entry.path())?)?;
        }
    }
    Ok(())
}
