//! The harness's side of a program's working folder. Whatever is in it is untrusted.

use std::fs::{self, File, Permissions};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags, RawDir, ResolveFlags, SeekFrom, fchmod, fstatvfs, openat2, seek};
use walkdir::WalkDir;

/// The most files and folders that a scratch folder holds.
pub(super) const MOST_ENTRIES: u64 = 8192;

/// The program may run as another user than the harness.
const OPEN_TO_ALL: u32 = 0o777;

pub struct Scratch {
    folder: OwnedFd,
    /// Reaches the folder even when it exists only in the helper's namespace.
    path: PathBuf,
}

impl Scratch {
    pub(super) fn new(folder: OwnedFd) -> Self {
        let path = format!("/proc/self/fd/{}/.", folder.as_raw_fd()).into();
        Self { folder, path }
    }

    pub fn create_folder(&self, name: &Path) -> io::Result<()> {
        let mut path = self.path.clone();
        for part in name {
            path.push(part);
            if !path.is_dir() {
                fs::create_dir(&path)?;
                fs::set_permissions(&path, Permissions::from_mode(OPEN_TO_ALL))?;
            }
        }
        Ok(())
    }

    /// For use before a run, while the folder holds only what the harness put there.
    pub fn create(&self, name: &Path) -> io::Result<File> {
        self.create_folder(name.parent().unwrap_or(Path::new("")))?;
        // It replaces a link, and must not be written through one.
        let _ = fs::remove_file(self.path.join(name));
        let file = File::create_new(self.path.join(name))?;
        file.set_permissions(Permissions::from_mode(OPEN_TO_ALL))?;
        Ok(file)
    }

    pub(super) fn link(&self, name: &Path, target: &Path) -> io::Result<()> {
        self.create_folder(name.parent().unwrap_or(Path::new("")))?;
        std::os::unix::fs::symlink(target, self.path.join(name))
    }

    /// Only a regular file counts: a link could lead to the answer, and a pipe would block.
    pub fn open(&self, name: &Path) -> Option<File> {
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let resolve = ResolveFlags::BENEATH | ResolveFlags::NO_SYMLINKS;
        let file = File::from(openat2(&self.folder, name, flags, Mode::empty(), resolve).ok()?);
        file.metadata().ok()?.is_file().then_some(file)
    }

    pub fn files(&self) -> Vec<PathBuf> {
        let entries = WalkDir::new(&self.path).into_iter().flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        files.map(|entry| entry.relative_path().into()).collect()
    }

    /// Whether the file system beneath has no room left.
    pub(super) fn is_full(&self) -> bool {
        let lacks = |total: u64, free: u64| total > 0 && free == 0;
        fstatvfs(&self.folder)
            .is_ok_and(|room| lacks(room.f_blocks, room.f_bavail) || lacks(room.f_files, room.f_favail))
    }

    pub(super) fn clear(&self) -> io::Result<()> {
        fchmod(&self.folder, Mode::from_raw_mode(OPEN_TO_ALL))?;
        while !self.is_empty()? {
            remove_one_level(&self.path)?;
        }
        Ok(())
    }

    fn is_empty(&self) -> io::Result<bool> {
        seek(&self.folder, SeekFrom::Start(0))?;
        let mut buffer = [MaybeUninit::uninit(); 1024];
        let mut entries = RawDir::new(&self.folder, &mut buffer);
        while let Some(entry) = entries.next() {
            if !matches!(entry?.file_name().to_bytes(), b"." | b"..") {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Deeper folders move up to the top, as a program can nest them beyond the longest path and the
/// limit on open files.
fn remove_one_level(top: &Path) -> io::Result<()> {
    for entry in fs::read_dir(top)? {
        let Some(folder) = remove_unless_folder(&entry?)? else { continue };
        for inner in fs::read_dir(&folder)? {
            if let Some(inner) = remove_unless_folder(&inner?)? {
                fs::rename(inner, top.join(fastrand::u128(..).to_string()))?;
            }
        }
        fs::remove_dir(folder)?;
    }
    Ok(())
}

/// Gives a folder instead, with the permissions that the program may have taken from it.
fn remove_unless_folder(entry: &fs::DirEntry) -> io::Result<Option<PathBuf>> {
    let path = entry.path();
    if entry.file_type()?.is_dir() {
        fs::set_permissions(&path, Permissions::from_mode(0o700)).and(Ok(Some(path)))
    } else {
        fs::remove_file(path).and(Ok(None))
    }
}
