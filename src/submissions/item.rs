//! The files and folders that were handed in, without the junk. A zip counts as a folder.

use std::ffi::OsStr;
use std::fmt::Display;
use std::fs;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use crate::model::Diagnostic;
use crate::package::{self, Archive};
use crate::text::has_extension;

const JUNK_EXTENSIONS: [&str; 11] = ["bak", "orig", "swp", "swo", "tmp", "pyc", "o", "obj", "class", "iml", "dSYM"];
/// Files that lie beside a program and are no rival to it.
const COMPANION_EXTENSIONS: [&str; 24] = [
    "md", "txt", "pdf", "doc", "docx", "odt", "rtf", "tex", "png", "jpg", "jpeg", "html", "csv", "xlsx", "json", "xml",
    "toml", "log", "in", "out", "ans", "h", "hpp", "exe",
];

/// A file, folder or zip among the submissions.
#[derive(Clone)]
pub struct Item {
    /// The real path, except that a link is not followed. For a zip, the folder of its unpacked files.
    pub path: PathBuf,
    /// The path among the submissions.
    pub name: String,
    /// The last part of the name, without an extension. It names a contestant or a problem.
    pub title: String,
    pub is_zip: bool,
    content: Content,
}

#[derive(Clone)]
enum Content {
    File,
    Folder(Vec<Item>),
    Unreadable(ItemError),
}

/// The reason why a folder or zip cannot be read. Its text follows the item's name.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ItemError {
    #[error("cannot be read: {0}")]
    Io(Arc<io::Error>),
    #[error("is a link to a folder, and those are not followed")]
    LinkedFolder,
    #[error("is a zip within a zip; unpack it")]
    NestedZip,
    /// A zip's own diagnostic, without its place.
    #[error("{0}")]
    BadZip(Diagnostic),
}

/// The items in a folder or zip, down to `depth`. Zips that are unpacked are added to `archives`.
pub fn read_tree(path: &Path, depth: usize, archives: &mut Vec<Archive>) -> Result<Vec<Item>, Diagnostic> {
    let mut folder = path.canonicalize().map_err(|error| Diagnostic::new(path, error))?;
    if Archive::is_zip(path) {
        let archive = Archive::unpack(path)?;
        folder.clone_from(&archive.folder);
        archives.push(archive);
    } else if !folder.is_dir() {
        return Err(Diagnostic::new(path, "is neither a folder nor a zip").with_help("name a single program with -s"));
    }
    list(&folder, "", depth, Some(archives)).map_err(|why| Diagnostic::new(path, why))
}

/// The items in a folder. Without `archives`, zips stay closed: one within a contestant's zip could grow without bound.
fn list(
    folder: &Path,
    prefix: &str,
    depth: usize,
    mut archives: Option<&mut Vec<Archive>>,
) -> Result<Vec<Item>, ItemError> {
    let paths = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.map_err(|error| ItemError::Io(Arc::new(error)))?;
    paths.retain(|path| !is_junk(path));
    paths.sort();
    Ok(paths.into_iter().map(|path| Item::read(path, prefix, depth, archives.as_deref_mut())).collect())
}

fn is_junk(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    package::is_junk(path.file_name().unwrap_or_default())
        || name.starts_with("~$")
        || (name.starts_with('#') && name.ends_with('#'))
        // A folder called john.o is somebody's.
        || (has_extension(path, &JUNK_EXTENSIONS) && (!path.is_dir() || name.ends_with(".dSYM")))
}

/// A name in Unicode's composed form, as Macs store an accent apart from its letter.
fn composed(name: Option<&OsStr>) -> String {
    name.unwrap_or_default().to_string_lossy().nfc().collect()
}

impl Item {
    fn read(mut path: PathBuf, prefix: &str, depth: usize, archives: Option<&mut Vec<Archive>>) -> Self {
        let name = prefix.to_owned() + &composed(path.file_name());
        let title = composed(if path.is_dir() { path.file_name() } else { path.file_stem() });
        let is_zip = Archive::is_zip(&path) && !path.is_symlink();
        let inner = format!("{name}/");
        let folder = |listed: Result<_, _>| listed.map_or_else(Content::Unreadable, Content::Folder);
        let content = match archives {
            _ if !is_zip && !path.is_dir() => Content::File,
            // It could lead to another's work, or to the tests.
            _ if path.is_symlink() => Content::Unreadable(ItemError::LinkedFolder),
            // A project may go deeper, but nothing is looked for there.
            _ if depth == 0 => Content::File,
            None if is_zip => Content::Unreadable(ItemError::NestedZip),
            Some(archives) if is_zip => match Archive::unpack(&path) {
                Ok(archive) => {
                    path.clone_from(&archive.folder);
                    archives.push(archive);
                    folder(list(&path, &inner, depth - 1, None))
                }
                Err(error) => Content::Unreadable(ItemError::BadZip(Diagnostic { path: None, ..error })),
            },
            archives => folder(list(&path, &inner, depth - 1, archives)),
        };
        Self { path, name, title, is_zip, content }
    }

    pub fn children(&self) -> &[Item] {
        if let Content::Folder(children) = &self.content { children } else { &[] }
    }

    /// The reason why a folder or zip cannot be read.
    pub fn fault(&self) -> Option<&ItemError> {
        if let Content::Unreadable(why) = &self.content { Some(why) } else { None }
    }

    pub fn is_folder(&self) -> bool {
        !matches!(self.content, Content::File)
    }

    pub fn is_empty_folder(&self) -> bool {
        matches!(&self.content, Content::Folder(children) if children.iter().all(Self::is_empty_folder))
    }

    /// Whether it merely lies beside a program. A file without an extension is a Makefile or what a compiler made.
    pub fn is_companion(&self) -> bool {
        match &self.content {
            Content::File => self.path.extension().is_none() || has_extension(&self.path, &COMPANION_EXTENSIONS),
            Content::Folder(children) => children.iter().all(Self::is_companion),
            Content::Unreadable(_) => false,
        }
    }

    /// Whether it is marked executable and has no extension, as some drives mark every file.
    pub fn is_executable(&self) -> bool {
        self.path.extension().is_none() && self.path.metadata().is_ok_and(|file| file.permissions().mode() & 0o111 != 0)
    }

    pub fn warning(&self, top: &Path, message: impl Display) -> Diagnostic {
        Diagnostic::new(&top.join(&self.name), message)
    }
}
