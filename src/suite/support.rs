//! What must be known of a framework.

use std::path::{Path, PathBuf};

use crate::language::Files;
use crate::syntax::Family;

/// Where Debian and Ubuntu install jars.
const JAR_FOLDER: &str = "/usr/share/java";

/// A file's name and text.
type RunnerFile = (&'static str, &'static str);

// The files that the runners of one language share.
pub const JAVA_CASES: RunnerFile = ("accolade/Cases.java", include_str!("runners/Cases.java"));
pub const PYTHON_CASES: RunnerFile = (
    "accolade_cases.py",
    include_str!("runners/accolade_cases.py"),
);
pub const GRADESCOPE: RunnerFile = (
    "accolade_gradescope.py",
    include_str!("runners/accolade_gradescope.py"),
);

pub struct Support {
    pub family: Family,
    /// Whether the sources of a suite in that language are written for it.
    pub recognises: fn(&Files) -> bool,
    /// The files of its runner, the main one first.
    pub runner: &'static [RunnerFile],
    /// The names of its jars where they are installed, the one that must be there first.
    pub jars: &'static [&'static str],
    /// How to get it.
    pub remedy: &'static str,
}

impl Support {
    /// Its jars on this host, or nothing if it is not installed.
    pub fn installed_jars(&self) -> Option<Vec<PathBuf>> {
        let path = |name: &&str| Path::new(JAR_FOLDER).join(format!("{name}.jar"));
        if !path(self.jars.first()?).exists() {
            return None;
        }
        let paths = self.jars.iter().map(path);
        Some(paths.filter(|path| path.exists()).collect())
    }
}
