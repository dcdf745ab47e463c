//! Unpacks a class's zips without their litter. A bad entry spoils only itself.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::litter::{SIGNS, is_litter};
use crate::model::MIB;
use crate::package::{entry_name, write_entry};
use crate::text::has_extension;

/// The most that a download may hold, with all the zips in it.
pub const DOWNLOAD_LIMIT: Size = Size {
    bytes: 4096 * MIB,
    files: 250_000,
};
/// The most that a zip within a download may hold.
pub const INNER_LIMIT: Size = Size {
    bytes: 1024 * MIB,
    files: 50_000,
};
/// The size above which a file that is no zip is left packed. No program may be larger.
const MAX_FILE_BYTES: u64 = 64 * MIB;
const MAX_DEPTH: usize = 32;
/// The longest name that file systems take.
const MAX_NAME_BYTES: usize = 255;
/// The most bytes that are read of a link's target.
const MAX_LINK_BYTES: u64 = 4096;

/// An amount of unpacked data.
#[derive(Clone, Copy, Default)]
pub struct Size {
    pub bytes: u64,
    pub files: usize,
}

/// A zip that has been listed, but not yet unpacked.
pub struct Zip {
    archive: ZipArchive<BufReader<File>>,
    /// The entries to unpack, by index and name.
    entries: Vec<(usize, String)>,
    /// The names of the litter in each folder that has any. It stays packed.
    litter: HashMap<String, BTreeSet<String>>,
    pub size: Size,
    /// Some names are not UTF-8, and were read as code page 437.
    pub has_legacy_names: bool,
}

impl Size {
    /// The part of `limit` that it exceeds, in words.
    pub fn excess(self, limit: Self) -> Option<String> {
        if self.bytes > limit.bytes {
            Some(format!("more than {} MiB", limit.bytes / MIB))
        } else if self.files > limit.files {
            Some(format!("more than {} files", limit.files))
        } else {
            None
        }
    }
}

impl Zip {
    pub fn open(path: &Path) -> io::Result<Self> {
        let archive = ZipArchive::new(BufReader::new(File::open(path)?))?;
        let names = (0..archive.len()).map(|index| entry_name(&archive.by_index_data(index)?));
        let names = names.collect::<io::Result<Vec<_>>>()?;
        let signs = signs(&names);

        let mut entries = Vec::new();
        let mut litter = HashMap::<_, BTreeSet<_>>::new();
        let mut size = Size::default();
        let mut has_legacy_names = false;
        for (index, name) in names.iter().enumerate() {
            let entry = archive.by_index_data(index)?;
            if let Some((parent, part)) = outermost_litter(name, &signs) {
                litter
                    .entry(parent.to_owned())
                    .or_default()
                    .insert(part.to_owned());
            } else {
                if !stays_packed(name, entry.size()) {
                    size.bytes = size.bytes.saturating_add(entry.size());
                }
                has_legacy_names |= str::from_utf8(entry.name_raw()).is_err();
                entries.push((index, name.clone()));
            }
        }

        size.files = entries.len() + litter.len();
        Ok(Self {
            archive,
            entries,
            litter,
            size,
            has_legacy_names,
        })
    }

    /// The names of the litter in each folder, once the zip is unpacked into `folder`.
    pub fn litter(&self, folder: &Path) -> impl Iterator<Item = (PathBuf, Vec<String>)> {
        self.litter.iter().map(move |(parent, names)| {
            (
                folder.join(within(parent)).components().collect(),
                names.iter().cloned().collect(),
            )
        })
    }

    /// Unpacks into an empty folder. Gives the reason for each file that is not what the zip held.
    pub fn unpack(mut self, folder: &Path) -> HashMap<PathBuf, String> {
        let mut faults = Vec::new();
        for name in self.litter.keys() {
            let path = folder.join(within(name));
            if let Err(error) = fs::create_dir_all(&path) {
                faults.push((path, error.to_string()));
            }
        }

        let mut links = Vec::new();
        for (index, name) in std::mem::take(&mut self.entries) {
            let path = folder.join(within(&name));
            match self.unpack_entry(index, &name, &path) {
                Ok(Some(target)) => links.push((target, path)),
                Ok(None) => {}
                Err(error) => faults.push((path, error.to_string())),
            }
        }

        let mut faults: HashMap<_, _> = faults
            .into_iter()
            .map(|(path, why)| (placeholder(&path), why))
            .collect();

        // Links come last, so that nothing is written through one. Their own folders all exist by
        // now.
        for (target, path) in links {
            if let Err(error) = symlink(target, &path) {
                faults.insert(placeholder(&path), error.to_string());
            }
        }
        faults
    }

    /// Writes a file or folder. Gives the target of a link, without making it.
    fn unpack_entry(
        &mut self,
        index: usize,
        name: &str,
        path: &Path,
    ) -> io::Result<Option<String>> {
        if name.ends_with('/') {
            return fs::create_dir_all(path).map(|()| None);
        } else if name.split('/').any(|part| part == "..") {
            return Err(io::Error::other("its path leads outside its folder"));
        } else if name.split('/').count() > MAX_DEPTH {
            return Err(io::Error::other(format!(
                "it is more than {MAX_DEPTH} folders deep"
            )));
        }

        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let mut entry = self.archive.by_index(index)?;
        if entry.is_symlink() {
            return io::read_to_string(entry.take(MAX_LINK_BYTES)).map(Some);
        } else if stays_packed(name, entry.size()) {
            return Err(io::Error::other(format!(
                "it is larger than {} MiB",
                MAX_FILE_BYTES / MIB
            )));
        }
        write_entry(&mut entry, path).map(|()| None)
    }
}

fn stays_packed(name: &str, bytes: u64) -> bool {
    let limit = if has_extension(name.as_ref(), &["zip"]) {
        INNER_LIMIT.bytes
    } else {
        MAX_FILE_BYTES
    };
    bytes > limit
}

/// A name without the parts that could lead out of a folder, or too deep into it.
fn within(name: &str) -> PathBuf {
    name.split('/')
        .filter(|part| !["", ".", ".."].contains(part))
        .take(MAX_DEPTH)
        .collect()
}

/// Makes an empty file stand for an entry that failed. Gives its path, or else the nearest that
/// exists. A name that is too long keeps its start, which says whose it is.
fn placeholder(path: &Path) -> PathBuf {
    let shorten = |part: &OsStr| {
        let bytes = part.as_bytes();
        OsStr::from_bytes(&bytes[..bytes.len().min(MAX_NAME_BYTES)]).to_owned()
    };
    let path: PathBuf = path.iter().map(shorten).collect();

    let _ =
        fs::create_dir_all(path.parent().unwrap_or(&path)).and_then(|()| File::create_new(&path));
    path.ancestors()
        .find(|part| part.exists())
        .unwrap_or(&path)
        .into()
}

/// Each part of a name, with the folder that it is in, and its own path.
fn parts(name: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    let mut start = 0;
    name.split('/').map(move |part| {
        let parent = &name[..start.max(1) - 1];
        let end = start + part.len();
        start = end + 1;
        (part, parent, &name[..end])
    })
}

/// The signs of tools' folders among the names, each with the folder that holds it.
fn signs(names: &[String]) -> HashSet<(&str, &str)> {
    let all = names.iter().flat_map(|name| parts(name));
    all.filter(|(part, ..)| SIGNS.contains(part))
        .map(|(part, parent, _)| (parent, part))
        .collect()
}

/// The outermost part of a name that is litter, after the folder that holds it.
fn outermost_litter<'a>(
    name: &'a str,
    signs: &HashSet<(&str, &str)>,
) -> Option<(&'a str, &'a str)> {
    let mut named = parts(name).filter(|(part, ..)| !["", ".", ".."].contains(part));
    let found = named.find(|&(part, parent, path)| {
        let has = |sign: &str| signs.contains(&(path, sign));
        let is_beside = |sign: &str| signs.contains(&(parent, sign));
        is_litter(part, &has, &is_beside)
    });
    found.map(|(part, parent, _)| (parent, part))
}
