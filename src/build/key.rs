//! The key of a build in the cache: a hash of its sources, and of the state of its other inputs.

use std::path::{Path, PathBuf};

use super::Builder;
use super::toolchain::Toolchain;
use crate::cache::{Key, stamps_digest};
use crate::language::{Project, Tool};
use crate::model::{Isolation, Limits};
use crate::platform;

impl Builder<'_> {
    pub(super) fn key(&self, project: &Project, toolchain: &Toolchain, limits: Limits) -> Key {
        let mut key = self.key_of_own_files(project, toolchain, limits);
        if let Some(compiler) = &toolchain.compiler {
            key.add_value(&platform::package_change_times());

            let mut trees = self.sandboxes.exposed().to_vec();
            trees.extend(project.flags.include_folders.iter().cloned());
            if !toolchain.language.headers.is_empty() {
                trees.extend(header_folders(compiler));
            }
            key.add(
                self.memos
                    .tree_stamps
                    .get(trees.clone(), || self.stamps(&trees, |_| true)),
            );
        }
        key
    }

    /// The key without what the compiler can read besides the project.
    pub(super) fn key_of_own_files(
        &self,
        project: &Project,
        toolchain: &Toolchain,
        limits: Limits,
    ) -> Key {
        let mut key = Key::new();
        key.add_value(self.sandboxes.search_path());
        let compiler = toolchain.compiler.as_ref().map(Tool::identity);
        let command = (
            toolchain.build_command(project),
            &toolchain.language.environment,
            compiler,
            limits,
        );
        let sources: Vec<_> = project
            .sources
            .iter()
            .map(|name| name.as_os_str())
            .collect();

        key.add_value(&(command, sources, project.main.as_os_str()));
        key.add([u8::from(self.sandboxes.isolation == Isolation::Off)]);
        for (name, content) in &project.files {
            key.add(name.as_os_str().as_encoded_bytes()).add(content);
        }
        key
    }

    /// A hash of the state of the files in these trees that `counts` accepts. Where there is no
    /// telling what a compiler reads, a random text keeps the build from serving a later run.
    pub(super) fn stamps(&self, trees: &[PathBuf], counts: fn(&Path) -> bool) -> String {
        let is_seen = |real: &Path| counts(real) && !self.sandboxes.hidden().has(real);
        let known = match self.sandboxes.isolation {
            Isolation::Off => None,
            _ => stamps_digest(trees, &is_seen).ok(),
        };
        known.unwrap_or_else(|| fastrand::u128(..).to_string())
    }
}

/// The folders in which users install headers of their own. `/usr/include` belongs to the system.
fn header_folders(compiler: &Tool) -> Vec<PathBuf> {
    let own = compiler
        .files
        .iter()
        .filter(|part| part.ends_with("include"))
        .cloned();
    let mut folders: Vec<_> = own.chain(["/usr/local/include".into()]).collect();
    folders.retain(|folder| folder != Path::new("/usr/include"));
    folders.sort();
    folders.dedup();
    folders
}
