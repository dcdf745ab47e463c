//! Runs a compiler in a sandbox of its own, and keeps what it made.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::header_use::Demand;
use super::toolchain::Toolchain;
use super::warnings::WARNINGS;
use super::{BuildError, Builder};
use crate::cache::Key;
use crate::language::{CRASH_TRACE_FILE, CRASH_TRACE_SOURCE, Files, Project, notebook};
use crate::launch::{Executable, Failure, Quota, diagnosis, retrying, store, store_files};
use crate::model::{Diagnostic, Limits, MIB};
use crate::sandbox::{Fault, Finished, Input, Sandbox, Step};
use crate::text;

/// A compiler's quota. A large initialised array is written twice: in the object file, and in the
/// program.
pub(super) const QUOTA: Quota = Quota {
    scratch_bytes: 2048 * MIB,
    extra_entries: 0,
    tasks: 512,
};
/// A compiler's stack. Compilers start many threads, and each reserves this much.
pub(super) const STACK: u64 = 64 * MIB;
/// The most bytes that are read of a compiler's standard output.
const MAX_MESSAGE_BYTES: u64 = 16 << 10;
/// How many lines are kept from the start and the end of a compiler's message, and their width.
pub(super) const FIRST_LINES: usize = 40;
pub(super) const LAST_LINES: usize = 5;
pub(super) const LINE_WIDTH: usize = 200;
/// The limits for compiling a standard library.
const BUILD_CACHE_LIMITS: Limits = Limits {
    time: Duration::from_secs(300),
    ..Limits::JURY
};

/// What becomes of the files that a compiler keeps for itself.
#[derive(Clone, Copy)]
pub(super) enum BuildCache<'a> {
    Unused,
    /// This folder of the compiler's home is kept with the build.
    Keep(&'a Path),
    /// The files in this folder are copied into the compiler's home.
    StartFrom(&'a Path),
}

impl Builder<'_> {
    pub(super) fn compile(
        &self,
        project: &Project,
        toolchain: &Toolchain,
        limits: Limits,
    ) -> Result<PathBuf, BuildError> {
        let key = self.key(project, toolchain, limits);
        let completed = toolchain.sdk.as_ref().map(|sdk| sdk.completed(project));
        let project = completed.as_ref().unwrap_or(project);
        let Some(command) = toolchain.build_command(project) else {
            return self.store_as_build(&key, &project.files);
        };

        if let Some(folder) = self.precompiled_header(project, toolchain, Demand::Build(&key)) {
            let mut compiler = toolchain.compiler_for(&command, project);
            compiler
                .environment
                .insert("CPLUS_INCLUDE_PATH".into(), folder.clone().into());
            compiler.files.push(folder);
            // Only a build without this shortcut may blame the program.
            if let Ok(folder) =
                self.run_compiler(&compiler, project, &key, limits, BuildCache::Unused)
            {
                return Ok(folder);
            }
        }

        let filled = self.filled_build_cache(toolchain);
        let build_cache = filled
            .as_deref()
            .map_or(BuildCache::Unused, BuildCache::StartFrom);
        let mut compiler = toolchain.compiler_for(&command, project);
        if command[0] == "javac" {
            self.add_class_data(&mut compiler, toolchain, "-J");
        }
        self.run_compiler(&compiler, project, &key, limits, build_cache)
    }

    /// The compiler's own cache as the language's empty program leaves it. No solution ever adds to
    /// it.
    fn filled_build_cache(&self, toolchain: &Toolchain) -> Option<PathBuf> {
        let name = toolchain.language.build_cache.as_ref()?;
        let empty = Project::empty(toolchain.language)?;
        let key = self.key_of_own_files(&empty, toolchain, BUILD_CACHE_LIMITS);
        let compiler = toolchain.compiler_for(&toolchain.build_command(&empty)?, &empty);

        let fill = || {
            self.run_compiler(
                &compiler,
                &empty,
                &key,
                BUILD_CACHE_LIMITS,
                BuildCache::Keep(name),
            )
            .ok()
        };
        self.memos
            .shared_builds
            .get(key.name(), || self.cache.build(&key).or_else(fill))
    }

    pub(super) fn run_compiler(
        &self,
        compiler: &Executable,
        project: &Project,
        key: &Key,
        limits: Limits,
        build_cache: BuildCache,
    ) -> Result<PathBuf, BuildError> {
        retrying(|| {
            let sandbox = self.sandboxes.create(compiler, QUOTA)?;
            fill(&sandbox, compiler, project, build_cache)?;

            let mut command = compiler.command(limits, sandbox.working_folder());
            command.stack = command.stack.min(STACK);
            tracing::debug!(argv = ?command.argv, key = key.name(), "compiling");
            let mut running = sandbox.start(command, &Input::empty()?, self.cancel)?;
            let mut stdout = Vec::new();
            running
                .by_ref()
                .take(MAX_MESSAGE_BYTES)
                .read_to_end(&mut stdout)
                .step("read the compiler's message")?;
            let finished = running.finish()?;

            if let Some(failure) = diagnosis::failure(&finished, compiler, limits) {
                return Ok(Err(build_error(failure, &finished, &stdout, project)));
            }
            let products = products(&sandbox, &finished, project, build_cache)?;
            Ok(self.store_from_sandbox(key, &sandbox, products))
        })?
    }

    /// Keeps these files as a build.
    pub(super) fn store_as_build(&self, key: &Key, files: &Files) -> Result<PathBuf, BuildError> {
        let files = files
            .iter()
            .map(|(name, bytes)| Ok((name.clone(), &bytes[..])));
        stored(self.cache.store_build(key, files))
    }

    /// Keeps these files of a scratch folder as a build.
    pub(super) fn store_from_sandbox(
        &self,
        key: &Key,
        sandbox: &Sandbox,
        names: Vec<PathBuf>,
    ) -> Result<PathBuf, BuildError> {
        let open = |name: PathBuf| match sandbox.scratch().open_existing(&name) {
            Ok(file) => Ok((name, file)),
            Err(fault) => Err(Diagnostic::new(&name, fault)),
        };
        stored(self.cache.store_build(key, names.into_iter().map(open)))
    }
}

/// Puts all that a compiler starts from into its scratch folder.
fn fill(
    sandbox: &Sandbox,
    compiler: &Executable,
    project: &Project,
    build_cache: BuildCache,
) -> Result<(), Fault> {
    if let BuildCache::StartFrom(folder) = build_cache {
        store_files(sandbox, &[folder.into()])?;
    }
    for (name, content) in &project.files {
        sandbox
            .scratch()
            .create(name)
            .and_then(|mut file| file.write_all(content))
            .step("copy the program's files")?;
    }
    if compiler.argv.iter().any(|word| word == CRASH_TRACE_FILE) {
        store(sandbox, CRASH_TRACE_FILE, CRASH_TRACE_SOURCE.as_bytes())?;
    }
    Ok(())
}

/// The error for a compiler's run that has failed.
fn build_error(
    failure: Failure,
    finished: &Finished,
    stdout: &[u8],
    project: &Project,
) -> BuildError {
    let failure = diagnosis::refused_tmp(finished).unwrap_or(failure);
    let headline = format!("the compiler failed: {failure}");
    if let Failure::JudgeError(_) = failure {
        return BuildError::Fault(headline);
    }

    let printed = [stdout, &finished.stderr].concat();
    let excerpt = text::excerpt(&printed, FIRST_LINES, LAST_LINES, LINE_WIDTH);
    let message = notebook::name_cells(&excerpt, |name| project.files.get(name).cloned());
    if finished.stats.stopped.is_some() || message.is_empty() {
        return BuildError::Rejected(format!("{headline}\n{message}"));
    }
    BuildError::Rejected(message)
}

/// The names of the files that are kept of a compiler's run. A debug build gets its warnings.
fn products(
    sandbox: &Sandbox,
    finished: &Finished,
    project: &Project,
    build_cache: BuildCache,
) -> Result<Vec<PathBuf>, Fault> {
    let mut names = sandbox.scratch().files()?;
    names.retain(|name| match build_cache {
        BuildCache::Keep(folder) => name.starts_with(folder),
        // Toolchains keep their own caches in the home folder, which is the scratch folder.
        _ => project.files.contains_key(name) || !name.to_string_lossy().starts_with('.'),
    });

    if project.flags.is_debug {
        let warnings = text::excerpt(&finished.stderr, FIRST_LINES, 0, LINE_WIDTH);
        store(sandbox, WARNINGS, warnings.as_bytes())?;
        names.push(WARNINGS.into());
    }
    Ok(names)
}

pub(super) fn stored(result: Result<PathBuf, Diagnostic>) -> Result<PathBuf, BuildError> {
    result.map_err(|error| BuildError::Fault(error.to_string()))
}
