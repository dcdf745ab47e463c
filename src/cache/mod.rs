//! What is costly to make, kept by a hash of all that decides it. Any part can be deleted.

use std::fs::{self, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use tempfile::{NamedTempFile, TempDir};

use crate::model::Diagnostic;

#[derive(Clone)]
pub struct Key(blake3::Hasher);

impl Key {
    pub fn new() -> Self {
        let mut key = Self(blake3::Hasher::new());
        key.add(env!("CARGO_PKG_VERSION"));
        key
    }

    pub fn add(&mut self, part: impl AsRef<[u8]>) -> &mut Self {
        // The length keeps ("ab", "c") apart from ("a", "bc").
        self.0.update(&part.as_ref().len().to_le_bytes()).update(part.as_ref());
        self
    }

    fn name(&self) -> String {
        self.0.finalize().to_hex()[..32].into()
    }
}

pub struct Cache {
    root: PathBuf,
}

impl Cache {
    pub fn open() -> Result<Self, Diagnostic> {
        let chosen = std::env::var_os("ACCOLADE_CACHE_DIR").filter(|path| !path.is_empty()).map(PathBuf::from);
        let usual = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("accolade"));
        let root = chosen.or_else(usual).ok_or_else(|| unusable(Path::new("~"), "there is no home folder"))?;
        let prepare = || {
            for part in ["builds", "notes", "tmp"] {
                let folder = root.join(part);
                fs::create_dir_all(&folder)?;
                rustix::fs::access(&folder, rustix::fs::Access::WRITE_OK)?;
            }
            root.canonicalize()
        };
        Ok(Self { root: prepare().map_err(|error| unusable(&root, error))? })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn temporary(&self) -> PathBuf {
        self.root.join("tmp")
    }

    pub fn build(&self, key: &Key) -> Option<PathBuf> {
        Some(self.root.join("builds").join(key.name())).filter(|folder| folder.is_dir())
    }

    /// The folder appears whole or not at all, and a sandbox's user can read and run what is in it.
    pub fn store_build(
        &self,
        key: &Key,
        files: impl Iterator<Item = (PathBuf, impl Read)>,
    ) -> Result<PathBuf, Diagnostic> {
        let store = || {
            let draft = TempDir::with_prefix_in("build-", self.temporary())?;
            for (name, mut content) in files {
                let path = draft.path().join(&name);
                fs::create_dir_all(path.parent().unwrap_or(&path))?;
                io::copy(&mut content, &mut fs::File::create(&path)?)?;
                for part in name.ancestors() {
                    fs::set_permissions(draft.path().join(part), Permissions::from_mode(0o755))?;
                }
            }
            let folder = self.root.join("builds").join(key.name());
            // Another run may have stored the same build first.
            fs::rename(draft.path(), &folder).or_else(|error| if folder.is_dir() { Ok(()) } else { Err(error) })?;
            io::Result::Ok(folder)
        };
        store().map_err(|error| unusable(&self.root, error))
    }

    /// A short text that is worked out only once.
    pub fn note(&self, key: &Key, work_out: impl FnOnce() -> Option<String>) -> Option<String> {
        let path = self.root.join("notes").join(key.name());
        fs::read_to_string(&path).ok().or_else(|| {
            let text = work_out()?;
            // Failing to keep it only means working it out again.
            if let Ok(mut draft) = NamedTempFile::new_in(self.temporary()) {
                let _ = draft.write_all(text.as_bytes()).map(|()| draft.persist(path));
            }
            Some(text)
        })
    }
}

fn unusable(root: &Path, error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(root, format!("cannot write the cache: {error}; set ACCOLADE_CACHE_DIR to a folder with room"))
}
