//! Zips, unpacked into a temporary folder within stated limits.

use std::fs::{self, File, Permissions};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Component, Path, PathBuf};

use zip::ZipArchive;
use zip::read::{ZipFile, ZipFileEntry};

use crate::model::{Diagnostic, MIB};
use crate::private_folder::PrivateFolder;
use crate::text::has_extension;

const MAX_BYTES: u64 = 4096 * MIB;
const MAX_ENTRIES: usize = 250_000;
const MAX_DEPTH: usize = 32;
/// The most bytes that are read of a link's target.
const MAX_LINK_BYTES: u64 = 4096;

/// An unpacked zip. Its files last as long as this does.
pub struct Archive {
    pub zip: PathBuf,
    /// The folder of its files, which is named after the zip.
    pub folder: PathBuf,
    _holder: PrivateFolder,
}

impl Archive {
    pub fn is_zip(path: &Path) -> bool {
        path.is_file() && has_extension(path, &["zip", "kpp"])
    }

    /// The zip that a path names, or leads into as in `contest.zip/a`.
    pub fn containing(path: &Path) -> Option<&Path> {
        path.ancestors().find(|part| Self::is_zip(part))
    }

    /// Where a path that leads into this zip is after unpacking.
    pub fn unpacked(&self, path: &Path) -> Option<PathBuf> {
        let zip = Self::containing(path)?;
        if zip.canonicalize().ok() != self.zip.canonicalize().ok() {
            return None;
        }

        let inner = path.strip_prefix(zip).ok()?;
        Some(self.folder.join(inner).components().collect())
    }

    pub fn unpack(zip: &Path) -> Result<Self, Diagnostic> {
        let unpack = || {
            let holder = PrivateFolder::new()?;
            let name = zip
                .file_stem()
                .filter(|stem| !stem.as_encoded_bytes().starts_with(b"."))
                .unwrap_or("archive".as_ref());
            let folder = holder.path().join(name);
            fs::create_dir(&folder)?;

            extract(ZipArchive::new(BufReader::new(File::open(zip)?))?, &folder)?;
            io::Result::Ok(Self {
                zip: zip.into(),
                folder,
                _holder: holder,
            })
        };
        unpack().map_err(|error| Diagnostic::new(zip, format!("cannot unpack: {error}")))
    }

    /// Files that the program carries, as if they were unpacked from a zip with this name.
    pub fn of_files<'a>(
        name: &Path,
        files: impl Iterator<Item = (&'a str, &'a [u8])>,
    ) -> io::Result<Self> {
        let holder = PrivateFolder::new()?;
        let folder: PathBuf = holder.path().join(name).components().collect();
        fs::create_dir(&folder)?;

        for (file, content) in files {
            fs::write(folder.join(file), content)?;
        }
        Ok(Self {
            zip: name.into(),
            folder,
            _holder: holder,
        })
    }

    /// The paths of a zip's entries, without unpacking any.
    pub fn names(zip: &Path) -> io::Result<Vec<PathBuf>> {
        checked_names(&ZipArchive::new(BufReader::new(File::open(zip)?))?)
    }

    /// The path into the zip for one of the unpacked files.
    pub fn as_named(&self, path: &Path) -> Option<PathBuf> {
        let mut named = self.zip.clone();
        named.extend(path.strip_prefix(&self.folder).ok()?);
        Some(named)
    }
}

/// An entry's path within its zip.
pub fn entry_name(entry: &ZipFileEntry) -> io::Result<String> {
    // Many tools write UTF-8 without saying so, and some on Windows write backslashes.
    Ok(match str::from_utf8(entry.name_raw()) {
        Ok(name) => name.replace('\\', "/"),
        Err(_) => entry.name()?.replace('\\', "/"),
    })
}

/// Writes an entry as a new file, and no more of it than the zip announces.
pub fn write_entry(entry: &mut ZipFile<impl Read>, path: &Path) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    let size = entry.size();
    if io::copy(&mut entry.by_ref().take(size + 1), &mut file)? > size {
        return refuse("it is larger than the zip says".into());
    }

    let is_executable = entry.unix_mode().is_some_and(|mode| mode & 0o111 != 0);
    let mode = if is_executable { 0o755 } else { 0o644 };
    file.set_permissions(Permissions::from_mode(mode))
}

fn refuse<T>(reason: String) -> io::Result<T> {
    Err(io::Error::other(reason))
}

/// The names of the entries. Every one is checked before the first is written.
fn checked_names(archive: &ZipArchive<BufReader<File>>) -> io::Result<Vec<PathBuf>> {
    if archive.len() > MAX_ENTRIES {
        return refuse(format!("it has more than {MAX_ENTRIES} entries"));
    }

    let mut bytes = 0u64;
    let mut names = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index)?;
        let name = entry_name(&entry)?;
        let path = PathBuf::from(&name);
        bytes = bytes.saturating_add(entry.size());

        let stays_inside = path
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        if !stays_inside {
            return refuse(format!("the entry {name} leads outside its folder"));
        } else if path.components().count() > MAX_DEPTH {
            return refuse(format!("it is more than {MAX_DEPTH} folders deep"));
        } else if bytes > MAX_BYTES {
            return refuse(format!("it holds more than {} MiB", MAX_BYTES / MIB));
        }

        names.push(path);
    }
    Ok(names)
}

fn extract(mut archive: ZipArchive<BufReader<File>>, folder: &Path) -> io::Result<()> {
    let mut links = Vec::new();
    for (index, name) in checked_names(&archive)?.into_iter().enumerate() {
        let mut entry = archive.by_index(index)?;
        let path = folder.join(&name);
        let named = |error: io::Error| io::Error::other(format!("{}: {error}", name.display()));
        if entry.is_dir() {
            fs::create_dir_all(path).map_err(named)?;
            continue;
        }

        fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(named)?;
        if entry.is_symlink() {
            let target = io::read_to_string(entry.take(MAX_LINK_BYTES)).map_err(named)?;
            links.push((target, name));
            continue;
        }
        write_entry(&mut entry, &path).map_err(named)?;
    }

    // Links come last, so that nothing is written through one.
    for (target, name) in &links {
        symlink(target, folder.join(name))?;
    }

    for (_, name) in &links {
        let real = folder.join(name).canonicalize();
        if real.is_ok_and(|real| !real.starts_with(folder)) {
            return refuse(format!(
                "the link {} leads outside its folder",
                name.display()
            ));
        }
    }
    Ok(())
}
