//! From a program to something that runs: toolchains, compiling, and the key of a build in the
//! cache.

mod cargo;
mod cause;
mod class_data;
mod command;
mod compile;
mod dialects;
mod dotnet;
mod doubts;
mod driver_check;
mod error;
mod exit_check;
mod header_use;
mod java;
mod jury;
mod key;
mod lacking;
mod leniency;
mod make;
mod memo;
mod options;
mod outputs;
mod own_folder;
mod precompiled;
mod program;
mod project;
mod rejection;
mod suite;
mod toolchain;
mod toolchain_check;
mod warnings;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

pub use command::Invocation;
pub use error::BuildError;
pub use header_use::WORTHWHILE_BUILDS;
pub use jury::{Jury, Programs, Role};
pub use memo::Memo;
pub use options::BuildOptions;
pub use program::FoundProgram;

use crate::cache::Cache;
use crate::language::{Files, Languages, Tool};
use crate::launch::{Executable, SandboxFactory};
use crate::model::Program;
use crate::sandbox::Cancel;

/// Builds programs, each once, from any number of threads.
pub struct Builder<'a> {
    pub languages: &'a Languages,
    pub cache: &'a Cache,
    pub sandboxes: &'a SandboxFactory,
    pub cancel: &'a Cancel,
    memos: Memos,
}

/// What a builder has worked out so far.
#[derive(Default)]
struct Memos {
    tools: Memo<String, Result<Tool, BuildError>>,
    /// Whether a toolchain works, by the language's id, the index of its build command and the
    /// problem's flags.
    toolchain_checks: Memo<(String, usize, Vec<String>), Result<(), BuildError>>,
    /// Whether a driver's control builds, by its language's id, its files and its flags.
    controls: Memo<(String, Files, Vec<String>), Result<(), BuildError>>,
    /// The folders of archives of classes and of compilers' own caches, by key.
    shared_builds: Memo<String, Option<PathBuf>>,
    tree_stamps: Memo<Vec<PathBuf>, String>,
    /// By each precompiled header's key.
    header_uses: Mutex<HashMap<String, header_use::HeaderUse>>,
    builds: Memo<Program, Result<Arc<Executable>, BuildError>>,
}

impl<'a> Builder<'a> {
    pub fn new(
        languages: &'a Languages,
        cache: &'a Cache,
        sandboxes: &'a SandboxFactory,
        cancel: &'a Cancel,
    ) -> Self {
        Self {
            languages,
            cache,
            sandboxes,
            cancel,
            memos: Memos::default(),
        }
    }

    /// Finds a compiler or interpreter. That may run it without isolation, so `name` must not come
    /// from a submission.
    pub fn tool(&self, name: &str) -> Result<Tool, BuildError> {
        let find = || Tool::find(name, self.languages);
        self.memos.tools.get(name.into(), || {
            find().map_err(|why| BuildError::Unavailable(why.to_string()))
        })
    }
}
