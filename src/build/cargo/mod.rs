//! Builds a binary of a Cargo project, in two steps.
//!
//! First the dependencies are fetched, which needs the network and runs nothing of the project's.
//! Then Cargo builds offline, in a sandbox like any compiler's.

mod config;
mod messages;
mod own_files;
mod workspace;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use config::Config;
use messages::Messages;
use workspace::{Binary, Rust};

use super::compile::{QUOTA, STACK, stored};
use super::warnings::WARNINGS;
use super::{BuildError, Builder};
use crate::cache::{Key, files_of_build};
use crate::launch::{Captured, Executable, Quota, capture_command, open, retrying};
use crate::model::{Diagnostic, Isolation, Limits, MIB, Source};
use crate::platform;
use crate::sandbox::{Fault, Sandbox, Step};
use crate::text;

/// The name of the executable in the build's folder.
pub const PROGRAM: &str = "program";

/// The folder, in the scratch folder, that Cargo builds in.
const TARGET: &str = "target";
/// The limits of a whole build, with all its dependencies.
const LIMITS: Limits = Limits {
    time: Duration::from_secs(1200),
    memory: 4096 * MIB,
    output: 64 * MIB,
};
const SCRATCH_BYTES: u64 = 4096 * MIB;
/// The most compilers at once, which share those limits.
const MAX_JOBS: usize = 4;

/// All that a build in the sandbox starts from.
struct CargoBuild {
    binary: Binary,
    cargo: Executable,
    is_debug: bool,
    /// The key of the program, and that of its compiled dependencies.
    key: Key,
    dependencies_key: Key,
}

impl Builder<'_> {
    /// The folder of the build, or nothing if the file is not one of the project's binaries.
    pub(super) fn build_with_cargo(
        &self,
        manifest: &Path,
        source: &Source,
    ) -> Result<Option<PathBuf>, BuildError> {
        let unreadable =
            |error| BuildError::Unavailable(format!("cannot read the Cargo project: {error}"));
        let manifest = manifest.canonicalize().map_err(unreadable)?;
        let main = source.path.canonicalize().map_err(unreadable)?;

        let rust = Rust::find(&manifest)?;
        let config = Config::read(&manifest)?;
        let home = stored(config.store_home(self.cache))?;
        let fetched = rust.fetch(&manifest, &main, &home.join(config::FILE));
        if self.cancel.is_set() {
            return Err(BuildError::Cancelled);
        }
        let Some(binary) = fetched? else {
            return Ok(None);
        };

        let own_files = own_files::find(&binary, &config, self.languages);
        let mut cargo = command(&rust, &binary, &config, source);
        cargo
            .environment
            .insert("CARGO_HOME".into(), home.clone().into());
        cargo
            .files
            .extend(own_files.iter().chain(&config.source_folders).cloned());
        cargo.files.push(home);
        // A workspace may name its members by a pattern.
        cargo.listed.push(binary.workspace_root.clone());
        if self.sandboxes.isolation == Isolation::Landlock {
            // Cargo opens no dependency from Git if this file exists and cannot be read.
            cargo.files.push("/etc/gitconfig".into());
        }

        let (key, dependencies_key) = self.keys(&cargo, &binary, &own_files);
        if let Some(folder) = self.cache.build(&key) {
            return Ok(Some(folder));
        }
        let build = CargoBuild {
            binary,
            cargo,
            is_debug: source.overlay.is_debug,
            key,
            dependencies_key,
        };
        retrying(|| self.build_in_sandbox(&build))?.map(Some)
    }

    /// The key of the program, and that of its compiled dependencies, which all binaries of a
    /// workspace share.
    fn keys(&self, cargo: &Executable, binary: &Binary, own_files: &[PathBuf]) -> (Key, Key) {
        let mut dependencies = Key::new();
        let options: Vec<_> = cargo
            .argv
            .iter()
            .filter(|word| **word != *binary.option())
            .collect();
        dependencies
            .add_value(&(options, &cargo.environment, self.sandboxes.isolation))
            .add_value(self.sandboxes.search_path())
            .add_value(&platform::package_change_times())
            .add(cargo.tools_digest());
        for manifest in &binary.manifests {
            dependencies.add(without_binaries(manifest).unwrap_or_default());
        }

        let trees = [own_files, self.sandboxes.exposed()].concat();
        let stamps = self.stamps(&trees, |real| !own_files::is_made_by_a_tool(real));
        let mut program = dependencies.clone();
        program.add(&binary.name).add(stamps);
        (program, dependencies)
    }

    fn build_in_sandbox(&self, build: &CargoBuild) -> Result<Result<PathBuf, BuildError>, Fault> {
        let sandbox = self.sandboxes.create(
            &build.cargo,
            Quota {
                scratch_bytes: SCRATCH_BYTES,
                ..QUOTA
            },
        )?;
        let compiled_dependencies = self.cache.build(&build.dependencies_key);
        if let Some(folder) = &compiled_dependencies {
            restore(folder, &sandbox)?;
        }

        let mut command = build.cargo.command(LIMITS, sandbox.working_folder());
        command.argv.extend([
            "--target-dir".into(),
            sandbox.working_folder().join(TARGET).into(),
        ]);
        command.stack = command.stack.min(STACK);
        tracing::debug!(argv = ?command.argv, key = build.key.name(), "running Cargo");
        let Captured {
            stdout,
            stderr,
            failure,
        } = capture_command(
            &sandbox,
            &build.cargo,
            command,
            LIMITS,
            io::empty(),
            self.cancel,
        )?;

        let messages = Messages::parse(&stdout);
        let errors = messages.of_own_packages("error");
        if errors.is_empty()
            && let Some(failure) = &failure
        {
            return Ok(Err(messages::failed_in_sandbox(failure, &stderr)));
        }
        if compiled_dependencies.is_none() {
            self.keep_dependencies(&build.dependencies_key, &sandbox)?;
        }
        if failure.is_some() {
            return Ok(Err(messages.rejection(errors)));
        }
        self.keep_program(build, &messages, &sandbox).map(stored)
    }

    fn keep_dependencies(&self, key: &Key, sandbox: &Sandbox) -> Result<(), Fault> {
        let mut names = sandbox.scratch().files()?;
        names.retain(|name| name.starts_with(TARGET));
        // Without them, the next build only takes longer.
        let _ = self.store_from_sandbox(key, sandbox, names);
        Ok(())
    }

    fn keep_program(
        &self,
        build: &CargoBuild,
        messages: &Messages,
        sandbox: &Sandbox,
    ) -> Result<Result<PathBuf, Diagnostic>, Fault> {
        let executable = messages
            .executable()
            .and_then(|path| path.strip_prefix(sandbox.working_folder()).ok());
        let executable = executable
            .ok_or("Cargo named none")
            .step("find the executable")?;
        let warnings = if build.is_debug {
            messages.of_own_packages("warning")
        } else {
            String::new()
        };

        let files: [(PathBuf, Box<dyn Read>); 3] = [
            (
                PROGRAM.into(),
                Box::new(sandbox.scratch().open_existing(executable)?),
            ),
            (
                build.binary.source_name(),
                Box::new(open(&build.binary.main)?),
            ),
            (WARNINGS.into(), Box::new(warnings.as_bytes())),
        ];
        Ok(self
            .cache
            .store_build(&build.key, files.into_iter().map(Ok)))
    }
}

/// Cargo's command line, without its home and its target folder.
fn command(rust: &Rust, binary: &Binary, config: &Config, source: &Source) -> Executable {
    // Cargo reads settings in every folder above its working folder, and fails where it may not.
    let in_root = ["/bin/sh", "-c", r#"cd / && exec "$@""#, "sh"];
    let profile = if source.overlay.is_debug {
        "--config=profile.dev.opt-level=1"
    } else {
        "--release"
    };
    let jobs = std::thread::available_parallelism()
        .map_or(1, usize::from)
        .min(MAX_JOBS)
        .to_string();

    let mut cargo = Executable::default();
    cargo.argv.extend(in_root.map(Into::into));
    cargo.argv.push(rust.cargo.program.clone().into());
    cargo.argv.extend(
        [
            "build",
            "--frozen",
            "--color=never",
            "--message-format=json",
            profile,
            "-j",
            &jobs,
        ]
        .map(Into::into),
    );
    cargo.argv.extend([
        binary.option().into(),
        "--manifest-path".into(),
        binary.manifest.clone().into(),
    ]);
    for file in &config.project_files {
        cargo.argv.extend(["--config".into(), file.into()]);
    }
    // A wrapper such as sccache needs a server, and incremental builds make too many files.
    let mut settings = vec!["build.rustc-wrapper=''", "build.incremental=false"];
    if source.turns_assertions_on {
        settings.push("profile.release.debug-assertions=true");
    }
    for setting in settings {
        cargo.argv.extend(["--config".into(), setting.into()]);
    }

    cargo.use_tool(&rust.rustc);
    cargo.use_tool(&rust.cargo);
    cargo
        .environment
        .extend(std::env::var_os("RUSTFLAGS").map(|flags| ("RUSTFLAGS".into(), flags)));
    cargo
}

/// A manifest or lock file without its list of binaries, which people extend for each problem.
fn without_binaries(file: &Path) -> Option<String> {
    let mut table: toml::Table = text::read_settings(file).ok()?.parse().ok()?;
    table.remove("bin");
    if let Some(toml::Value::Table(package)) = table.get_mut("package") {
        package.remove("metadata");
    }
    Some(table.to_string())
}

/// Copies an earlier build's target folder into the sandbox. Cargo goes by modification times: with
/// one old time for all, it takes what it fetched as compiled, and compiles the user's own packages
/// again.
fn restore(folder: &Path, sandbox: &Sandbox) -> Result<(), Fault> {
    for (name, path) in files_of_build(folder) {
        let copy = || {
            let mut file = sandbox.scratch().create(&name)?;
            io::copy(&mut File::open(&path)?, &mut file)?;
            file.set_modified(SystemTime::UNIX_EPOCH)
        };
        copy().step("copy the compiled dependencies")?;
    }
    Ok(())
}
