//! One job in, one result out: build a program, run it on a test, check what it wrote.

mod answer;
mod build;
mod build_key;
mod case;
mod command;
mod compile;
mod detail;
mod executable;
mod group_scorer;
mod isolation;
mod job;
mod packed_program;
mod pass;
mod precompiled;
mod process;
mod requirement;
mod reuse;
mod runner;
mod toolchain;
mod toolchain_check;
mod validator;
mod verdict;

use std::collections::HashMap;
use std::hash::Hash;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, OnceLock};

pub use answer::Answer;
pub use build::BuildError;
pub use case::Case;
pub use executable::Executable;
pub use isolation::{choose_isolation, probe};
pub use job::{Job, Jury, Outcome, RERUNS_BEFORE_PATIENCE, Rerun, is_near_limit};
pub use requirement::Requirement;
pub use runner::Runner;
pub use validator::Validator;

use crate::cache::Cache;
use crate::language::{Languages, Tool, ToolError};
use crate::model::{Isolation, Problem, Program};
use crate::sandbox::{Cancel, Hidden, View};

/// What the judging of every job in a run has in common.
pub struct Judge<'a> {
    pub isolation: Isolation,
    pub languages: &'a Languages,
    pub cancel: &'a Cancel,
    pub reuses_results: bool,
    cache: &'a Cache,
    hidden: Hidden,
    exposed: Vec<PathBuf>,
    /// What every program sees.
    view: View,
    tools: Memo<String, Result<Tool, String>>,
    toolchain_checks: Memo<(String, usize), Result<(), BuildError>>,
    /// Precompiled headers and compilers' own caches, by key.
    shared_builds: Memo<String, Option<PathBuf>>,
    tree_stamps: Memo<Vec<PathBuf>, String>,
    builds_wanting_header: AtomicUsize,
    builds: Memo<Program, Result<Arc<Executable>, BuildError>>,
    packed_programs: Memo<PathBuf, Result<Arc<Executable>, BuildError>>,
}

/// Which of the user's files programs may and may not see.
#[derive(Default)]
pub struct Visibility<'a> {
    pub problems: &'a [Problem],
    /// Further folders to hide.
    pub private: Vec<PathBuf>,
    pub exposed: &'a [PathBuf],
}

impl<'a> Judge<'a> {
    pub fn new(
        isolation: Isolation,
        languages: &'a Languages,
        cache: &'a Cache,
        cancel: &'a Cancel,
        visibility: Visibility,
    ) -> Self {
        let mut hidden = Hidden::default();
        for path in visibility.private.iter().chain(&std::env::home_dir()) {
            hidden.add(path);
        }
        hidden.add(cache.root());
        for problem in visibility.problems {
            hidden.add(&problem.root);
            // A location may lead into a zip.
            hidden.add(problem.location.ancestors().find(|part| part.is_file()).unwrap_or(&problem.location));
            for test in &problem.tests {
                [&test.input].into_iter().chain(&test.answer).for_each(|path| hidden.add(path));
            }
        }
        let mut view = View::system(&hidden);
        let exposed: Vec<_> = visibility.exposed.iter().flat_map(std::path::absolute).collect();
        exposed.iter().for_each(|path| view.expose(path, &hidden));
        let (tools, toolchain_checks, shared_builds, tree_stamps, builds_wanting_header, builds, packed_programs) =
            Default::default();
        Self {
            isolation,
            languages,
            cancel,
            reuses_results: false,
            cache,
            hidden,
            exposed,
            view,
            tools,
            toolchain_checks,
            shared_builds,
            tree_stamps,
            builds_wanting_header,
            builds,
            packed_programs,
        }
    }

    fn tool(&self, name: &str) -> Result<Tool, BuildError> {
        let find = || Tool::find(name, self.languages.for_tool(name)).map_err(|error: ToolError| error.to_string());
        self.tools.get(name.into(), find).map_err(BuildError::Unavailable)
    }
}

/// Works each value out once, while other threads that want the same one wait.
struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    fn get(&self, key: K, work_out: impl FnOnce() -> V) -> V {
        let cell = self.0.lock().expect("no thread panics").entry(key).or_default().clone();
        cell.get_or_init(work_out).clone()
    }
}
