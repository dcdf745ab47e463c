//! Makes each program's sandbox, with the right files in view.

use std::path::{Path, PathBuf};

use super::Executable;
use crate::cache::Cache;
use crate::model::{Isolation, MIB, Package};
use crate::sandbox::{Fault, Hidden, Sandbox, SearchPath, SpareHelper, Spec, View};

const TRIES: usize = 3;

/// How much scratch space, and how many processes and threads, a sandbox allows.
#[derive(Clone, Copy, PartialEq)]
pub struct Quota {
    pub scratch_bytes: u64,
    /// The files and folders that it may hold on top of the usual number.
    pub extra_entries: u64,
    pub tasks: u64,
}

impl Quota {
    /// The quota of a checker or the like, whose folder holds a test's three files.
    pub const JURY: Self = Self {
        scratch_bytes: 8192 * MIB,
        extra_entries: 0,
        tasks: 128,
    };
}

/// Which of the user's files programs may and may not see.
pub struct Visibility<'a> {
    /// The problems whose folders and tests are hidden.
    pub problems: &'a [Package],
    /// Further files and folders to hide.
    pub private: &'a [PathBuf],
    /// The folders around all of those. They stay out of the trees of the system and of toolchains,
    /// and the user can still show them to a program.
    pub course_folders: &'a [PathBuf],
    pub exposed: &'a [PathBuf],
}

/// The source of all sandboxes of a command.
pub struct SandboxFactory {
    pub isolation: Isolation,
    temporary: PathBuf,
    hidden: Hidden,
    /// The same with the course's folders.
    hidden_in_toolchains: Hidden,
    exposed: Vec<PathBuf>,
    search_path: SearchPath,
    /// What every program sees.
    view: View,
    spare: SpareHelper,
}

impl SandboxFactory {
    pub fn new(
        isolation: Isolation,
        cache: &Cache,
        visibility: Visibility,
        spare: SpareHelper,
    ) -> Self {
        let mut hidden = Hidden::default();
        for path in visibility.private.iter().chain(&std::env::home_dir()) {
            hidden.add(path);
        }
        hidden.add(cache.root());
        for problem in visibility.problems {
            hidden.add(&problem.root);
            // A location may lead into a zip.
            let zip = problem.location.ancestors().find(|part| part.is_file());
            hidden.add(zip.unwrap_or(&problem.location));
            for test in &problem.tests {
                hidden.add(&test.input);
                for result in test.answer.iter().chain(test.expected.paths()) {
                    hidden.add(result);
                }
            }
        }

        let mut hidden_in_toolchains = hidden.clone();
        for folder in visibility.course_folders {
            hidden_in_toolchains.add(folder);
        }

        let mut view = View::system(&hidden_in_toolchains);
        let exposed: Vec<_> = visibility
            .exposed
            .iter()
            .flat_map(std::path::absolute)
            .collect();
        for path in &exposed {
            view.expose(path, &hidden);
        }

        let users_path = std::env::var_os("PATH").unwrap_or_default();
        Self {
            isolation,
            search_path: SearchPath::within(&users_path, &exposed),
            temporary: cache.temporary(),
            hidden,
            hidden_in_toolchains,
            exposed,
            view,
            spare,
        }
    }

    /// A factory that exposes other paths, and keeps further folders out of the trees around them.
    pub fn with_other_view(
        &self,
        exposed: Vec<PathBuf>,
        search_path: SearchPath,
        private: &[&Path],
    ) -> Self {
        let mut hidden = self.hidden.clone();
        let mut hidden_in_toolchains = self.hidden_in_toolchains.clone();
        for folder in private {
            hidden.add(folder);
            hidden_in_toolchains.add(folder);
        }

        let mut view = View::system(&hidden_in_toolchains);
        for path in &exposed {
            view.expose(path, &hidden);
        }
        Self {
            search_path,
            isolation: self.isolation,
            temporary: self.temporary.clone(),
            hidden,
            hidden_in_toolchains,
            exposed,
            view,
            spare: SpareHelper::default(),
        }
    }

    pub fn hidden(&self) -> &Hidden {
        &self.hidden
    }

    /// The absolute paths that the user lets every program read.
    pub fn exposed(&self) -> &[PathBuf] {
        &self.exposed
    }

    /// What exposing those adds to every program's `PATH`.
    pub fn search_path(&self) -> &SearchPath {
        &self.search_path
    }

    /// Whether every program sees this real path.
    pub fn always_shows(&self, real: &Path) -> bool {
        self.view.covers(real)
    }

    /// [`Self::create`], with the program's links in its scratch folder.
    pub fn create_ready(&self, executable: &Executable, quota: Quota) -> Result<Sandbox, Fault> {
        let sandbox = self.create(executable, quota)?;
        sandbox.clear()?;
        Ok(sandbox)
    }

    pub fn create(&self, executable: &Executable, quota: Quota) -> Result<Sandbox, Fault> {
        tracing::debug!(
            argv = ?executable.argv,
            files = ?executable.files,
            isolation = %self.isolation,
            "new sandbox"
        );

        let mut view = self.view.clone();
        for path in executable.tools.iter().flat_map(|tool| &tool.files) {
            view.expose(path, &self.hidden_in_toolchains);
        }
        for path in &executable.files {
            view.expose(path, &self.hidden);
        }
        for folder in &executable.listed {
            view.list(folder);
        }

        Sandbox::new(Spec {
            isolation: self.isolation,
            view,
            search_path: self.search_path.clone(),
            temporary: &self.temporary,
            scratch_bytes: quota.scratch_bytes,
            extra_entries: quota.extra_entries,
            links: executable.links.clone(),
            tasks: quota.tasks,
            spare: &self.spare,
        })
    }
}

/// Repeats an attempt after a transient fault, a few times.
pub fn retrying<T>(mut attempt: impl FnMut() -> Result<T, Fault>) -> Result<T, Fault> {
    for _ in 1..TRIES {
        match attempt() {
            Err(Fault::Transient(why)) => tracing::warn!(?why, "trying again"),
            result => return result,
        }
    }
    attempt()
}
