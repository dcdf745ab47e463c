//! The files and folders that were handed in. A zip counts as a folder.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{fs, io};

use unicode_normalization::UnicodeNormalization;

use super::litter::is_litter;
use super::staging::Staging;
use super::unzip::{DOWNLOAD_LIMIT, INNER_LIMIT, Size, Zip};
use crate::model::Diagnostic;
use crate::package::{Archive, natural_order};

const MAX_DEPTH: usize = 40;
/// How many zips may be nested. One that holds itself would grow without bound.
const MAX_NESTED_ZIPS: usize = 3;

/// A file, folder or zip among the submissions.
pub struct Item {
    /// The real path, except that a link is not followed. For a zip, the folder of its unpacked
    /// files.
    pub path: PathBuf,
    /// The path among the submissions.
    pub name: String,
    pub file_name: String,
    /// Its own name without an extension.
    pub title: String,
    pub is_zip: bool,
    /// It is a folder or a zip.
    pub is_folder: bool,
    pub children: Vec<Item>,
    /// The names of the litter in it, which is not among its children.
    pub litter: Vec<String>,
    /// Why it cannot be read. The text follows the item's name.
    pub fault: Option<String>,
}

struct Walk<'a> {
    top: &'a Path,
    /// The real paths of the problems, which may be among the submissions.
    problems: &'a [PathBuf],
    staging: &'a mut Staging,
    unpacked: Size,
    faults: HashMap<PathBuf, String>,
    /// The names of the litter that was left in zips, by the folder that it would be in.
    packed_litter: HashMap<PathBuf, Vec<String>>,
    warnings: &'a mut Vec<Diagnostic>,
}

/// Reads a folder or zip, without the folders that hold `problems`.
pub fn read(
    top: &Path,
    problems: &[PathBuf],
    staging: &mut Staging,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Item, Diagnostic> {
    let real = top
        .canonicalize()
        .map_err(|error| Diagnostic::new(top, error))?;
    if !real.is_dir() && !Archive::is_zip(&real) {
        return Err(Diagnostic::new(top, "is neither a folder nor a zip")
            .with_help("name a single program with -s"));
    }

    let mut walk = Walk {
        top,
        problems,
        staging,
        unpacked: Size::default(),
        faults: HashMap::new(),
        packed_litter: HashMap::new(),
        warnings,
    };
    let root = walk.item(real, None, 0, 0)?;
    match &root.fault {
        Some(why) => Err(Diagnostic::new(top, why)),
        None => Ok(root),
    }
}

impl Walk<'_> {
    /// `prefix` is the start of its name, and nothing for the top. It is within `depth` folders
    /// and `zips` zips.
    fn item(
        &mut self,
        path: PathBuf,
        prefix: Option<&str>,
        depth: usize,
        zips: usize,
    ) -> Result<Item, Diagnostic> {
        // Macs store an accent apart from its letter.
        let file_name: String = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .nfc()
            .collect();
        let is_directory = path.is_dir();
        let is_link = path.is_symlink();
        let is_zip = !is_link && Archive::is_zip(&path);
        let title = if is_directory {
            &file_name
        } else {
            stem(&file_name)
        };
        let mut item = Item {
            name: prefix
                .map(|prefix| format!("{prefix}{file_name}"))
                .unwrap_or_default(),
            title: title.into(),
            fault: self
                .faults
                .remove(&path)
                .map(|why| format!("cannot be unpacked: {why}")),
            is_folder: is_directory || is_zip,
            children: Vec::new(),
            litter: Vec::new(),
            file_name,
            path,
            is_zip,
        };

        if !item.is_folder || (item.fault.is_some() && is_zip) {
            return Ok(item);
        }

        if is_link {
            // It could lead to another's work, or to the tests.
            item.fault = Some("is a link to a folder, and those are not followed".into());
        } else if depth > MAX_DEPTH {
            item.fault = Some(format!("is more than {MAX_DEPTH} folders deep"));
        } else if is_zip && zips == MAX_NESTED_ZIPS {
            item.fault = Some(format!(
                "is a zip within {MAX_NESTED_ZIPS} others; unpack it"
            ));
        } else if !is_zip || self.unpack(&mut item, depth == 0)? {
            self.add_children(&mut item, depth, zips + usize::from(is_zip))?;
        }
        Ok(item)
    }

    /// Says whether the zip could be unpacked. Fails if the download as a whole is too large.
    fn unpack(&mut self, item: &mut Item, is_top: bool) -> Result<bool, Diagnostic> {
        let zip = Zip::open(&item.path).and_then(|zip| match zip.size.excess(INNER_LIMIT) {
            Some(excess) if !is_top => Err(io::Error::other(format!("it holds {excess}"))),
            _ => Ok(zip),
        });
        let zip = match zip {
            Ok(zip) => zip,
            Err(error) => {
                item.fault = Some(format!("cannot be unpacked: {error}"));
                return Ok(false);
            }
        };

        self.unpacked.bytes = self.unpacked.bytes.saturating_add(zip.size.bytes);
        self.unpacked.files += zip.size.files;
        if let Some(excess) = self.unpacked.excess(DOWNLOAD_LIMIT) {
            return Err(Diagnostic::new(self.top, format!("unpacks to {excess}"))
                .with_help("judge it in parts"));
        }

        if zip.has_legacy_names {
            let warning = item.diagnostic(
                self.top,
                "has names in an old encoding, which may be shown wrongly",
            );
            self.warnings
                .push(warning.with_help("unpack it on the system that made it"));
        }

        item.path = self.staging.new_folder()?;
        self.packed_litter.extend(zip.litter(&item.path));
        self.faults.extend(zip.unpack(&item.path));
        if let Some(why) = self.faults.remove(&item.path) {
            item.fault = Some(format!("has an entry that cannot be unpacked: {why}"));
        }
        Ok(true)
    }

    fn add_children(
        &mut self,
        item: &mut Item,
        depth: usize,
        zips: usize,
    ) -> Result<(), Diagnostic> {
        let listed = fs::read_dir(&item.path)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> = listed.unwrap_or_else(|error| {
            item.fault = Some(format!("cannot be read: {error}"));
            Vec::new()
        });

        item.litter = self.packed_litter.remove(&item.path).unwrap_or_default();
        paths.retain(|path| {
            let holds_problem = self
                .problems
                .iter()
                .any(|root| root == path || (depth == 0 && root.starts_with(path)));
            if holds_problem {
                return false;
            }

            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let has = |sign: &str| path.join(sign).exists();
            let is_beside = |sign: &str| item.path.join(sign).exists();
            let is_litter = is_litter(&name, &has, &is_beside);
            if is_litter {
                item.litter.push(name.into());
            }
            !is_litter
        });
        item.litter.sort();

        let prefix = item.name_of("");
        for path in paths {
            item.children
                .push(self.item(path, Some(&prefix), depth + 1, zips)?);
        }
        item.children
            .sort_by(|left, right| natural_order(&left.file_name, &right.file_name));
        Ok(())
    }
}

/// A file's name without its extension.
pub fn stem(file_name: &str) -> &str {
    file_name
        .rsplit_once('.')
        .map_or(file_name, |(stem, _)| stem)
}

impl Item {
    /// The path among the submissions of something in it.
    pub fn name_of(&self, file_name: &str) -> String {
        if self.name.is_empty() {
            file_name.into()
        } else {
            format!("{}/{file_name}", self.name)
        }
    }

    /// The item in it that has this name, in any letter case.
    pub fn child(&self, file_name: &str) -> Option<&Item> {
        self.children
            .iter()
            .find(|child| child.file_name.eq_ignore_ascii_case(file_name))
    }

    /// A diagnostic with the path that the item has among the submissions at `top`.
    pub fn diagnostic(&self, top: &Path, message: impl Display) -> Diagnostic {
        Diagnostic::new(
            &top.join(&self.name).components().collect::<PathBuf>(),
            message,
        )
    }
}
