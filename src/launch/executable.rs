//! A program that is ready to run, and the command that runs it under given limits.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use regex_lite::Regex;

use super::OwnFolder;
use crate::cache::{Key, stamps_digest};
use crate::language::{Language, Tool};
use crate::model::{Limits, MIB};
use crate::platform::SYSTEM_PATH;
use crate::sandbox::{Command, largest_stack, largest_thread_stack};

/// The most that the JVM and Node accept.
const MAX_RUNTIME_STACK: u64 = 1024 * MIB;
/// The stack may outgrow the memory limit by this much, so that a large local array is measured and
/// does not crash.
const STACK_BEYOND_LIMIT: u64 = 4096 * MIB;

/// A program that is ready to run: its command line, and all that it needs in its sandbox.
#[derive(Clone, Debug, Default)]
pub struct Executable {
    pub argv: Vec<OsString>,
    pub environment: BTreeMap<String, OsString>,
    pub tools: Vec<Tool>,
    /// What it may read, besides the files of the system and of its tools.
    pub files: Vec<PathBuf>,
    /// Folders whose names it may list.
    pub listed: Vec<PathBuf>,
    /// The names in its working folder that lead to its own files.
    pub links: Vec<(PathBuf, PathBuf)>,
    /// What it gets a copy of when it runs as a solution.
    pub own_folder: OwnFolder,
    /// The folder of its build in the cache.
    pub folder: Option<PathBuf>,
    /// The files in that folder that are a driver's, and not the solution's.
    pub driver_files: Vec<PathBuf>,
    /// How to tell whether it ends the program in its driver's place, if it may.
    pub exit_check: Option<ExitCheck>,
    /// Present if it is the runner of a suite, built with a solution.
    pub suite: Option<SuiteBuild>,
    /// That folder holds the outputs of an output-only task, and nothing is run.
    pub is_outputs: bool,
    pub runtime_memory: u64,
    /// The size of its stack, if the program's file sets that and no limit does.
    pub linked_stack: Option<u64>,
    pub out_of_memory: Option<String>,
    pub crashed: Vec<String>,
    pub toolchain: Option<String>,
    /// What the compiler warned of, in a debug build.
    pub warnings: Option<String>,
}

/// The builds that show who printed a test's last line, and who ended the program.
#[derive(Clone, Debug)]
pub struct ExitCheck {
    /// Matches the lines that the driver prints in words of its own, if it has any.
    pub driver_lines: Option<Regex>,
    /// Any other line may come from the driver as well as from the solution.
    pub both_print: bool,
    /// The solution's probe. It marks those lines where the driver prints them.
    /// There is none if it does not build.
    pub probe: Option<Arc<Executable>>,
    /// The probe of a trusted solution in the same language, if there is one.
    pub trusted_probe: Option<Arc<Executable>>,
}

impl ExitCheck {
    /// The exit code of a probe that the solution's own code has ended.
    pub const STATUS: i32 = 113;
    /// What a probe puts before the lines of the driver.
    pub const MARK: &str = "~";
}

/// What a suite's runner has been built with.
#[derive(Clone, Debug)]
pub struct SuiteBuild {
    /// The suite's files in Python, or its classes in Java.
    pub units: Vec<String>,
    /// The path of each source in the cache, by the name that a trace gives it.
    pub own_sources: BTreeMap<PathBuf, PathBuf>,
    pub suite_sources: BTreeMap<PathBuf, PathBuf>,
    /// The same without the hidden cases, if there are both kinds.
    pub visible: Option<Arc<Executable>>,
    /// The build without any of the suite, which only imports a solution in Python.
    pub alone: Option<Arc<Executable>>,
}

impl Executable {
    pub fn use_language(&mut self, language: &Language) {
        self.environment.extend(
            language
                .environment
                .iter()
                .map(|(name, value)| (name.clone(), value.into())),
        );
        self.runtime_memory = language.runtime_memory;
        self.out_of_memory.clone_from(&language.out_of_memory);
        self.crashed.clone_from(&language.crashed);
    }

    /// Whether its stderr shows an uncaught exception, which its exit code does not.
    pub fn has_crashed(&self, stderr: &[u8]) -> bool {
        self.crashed.iter().any(|sign| stderr.contains_str(sign))
    }

    /// Makes a sanitizer's finding end the program by a signal, which no `exit_code` allows, and
    /// with a trace that is short enough to be kept whole.
    pub fn use_debug_settings(&mut self) {
        let common = "abort_on_error=1:stack_trace_format='    #%n %S'";
        let address =
            "detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0:quarantine_size_mb=32";
        self.environment
            .insert("ASAN_OPTIONS".into(), format!("{common}:{address}").into());
        self.environment.insert(
            "UBSAN_OPTIONS".into(),
            format!("{common}:print_stacktrace=1").into(),
        );
        self.environment.insert("RUST_BACKTRACE".into(), "1".into());
    }

    pub fn use_tool(&mut self, tool: &Tool) {
        self.tools.push(tool.clone());
    }

    /// A hash that changes when one of its tools is replaced, or a library that a user has
    /// installed for one. If the libraries cannot be checked, it is new in every run.
    pub fn tools_digest(&self) -> String {
        let mut key = Key::new();
        for tool in &self.tools {
            let stamp = tool.library_stamp.get_or_init(|| {
                // Python writes these whenever it imports something for the first time.
                let is_source = |path: &Path| !path.ends_with("__pycache__");
                let stamp = tool
                    .library_folders()
                    .and_then(|folders| stamps_digest(&folders, &is_source));
                stamp.unwrap_or_else(|_| fastrand::u128(..).to_string())
            });
            key.add_value(&tool.identity()).add(stamp);
        }
        key.name()
    }

    pub fn set_library_path(&mut self, folders: &[PathBuf]) {
        if let Ok(path) = std::env::join_paths(folders)
            && !path.is_empty()
        {
            self.environment
                .entry("LD_LIBRARY_PATH".into())
                .or_insert(path);
        }
    }

    /// Whether both start the same program in the same way.
    pub fn is_same_program(&self, other: &Self) -> bool {
        self.argv == other.argv
    }

    pub fn command(&self, limits: Limits, scratch: &Path) -> Command {
        let fill = |text: &OsString| {
            let stack = limits
                .memory
                .min(MAX_RUNTIME_STACK)
                .min(largest_thread_stack());
            let values = [
                ("{memory_kib}", (limits.memory / 1024).to_string()),
                ("{memory_mib}", (limits.memory / MIB).to_string()),
                ("{memory_hex}", format!("{:x}", limits.memory)),
                ("{stack_kib}", (stack / 1024).to_string()),
            ];
            values.iter().fold(text.clone(), |text, (name, value)| {
                replace(&text, name, value)
            })
        };

        let mut path = OsString::new();
        for folder in self.tools.iter().filter_map(|tool| tool.program.parent()) {
            path.extend([folder.as_os_str(), ":".as_ref()]);
        }
        path.push(SYSTEM_PATH);

        let mut variables = BTreeMap::from([
            ("PATH", path),
            ("HOME", scratch.into()),
            ("TMPDIR", scratch.into()),
            ("LANG", "C.UTF-8".into()),
            // The leak checker needs ptrace, and OpenBLAS would start a thread for every core.
            ("ASAN_OPTIONS", "detect_leaks=0".into()),
            ("OPENBLAS_NUM_THREADS", "1".into()),
        ]);
        if !self.environment.contains_key("ASAN_OPTIONS") {
            // For `-fsanitize=leak`. It would override a user's own `ASAN_OPTIONS`.
            variables.insert("LSAN_OPTIONS", "detect_leaks=0".into());
        }
        variables.extend(
            self.environment
                .iter()
                .map(|(name, value)| (name.as_str(), fill(value))),
        );

        let assign = |(name, value): (&str, OsString)| [name.as_ref(), &*value].join("=".as_ref());
        Command {
            argv: self.argv.iter().map(fill).collect(),
            environment: variables.into_iter().map(assign).collect(),
            cpu: limits.time,
            wall: limits.wall(),
            memory: limits.memory + self.runtime_memory,
            stack: (limits.memory + STACK_BEYOND_LIMIT).min(largest_stack()),
            output: limits.output,
        }
    }
}

/// The text with a value in the place of each `name`.
pub fn replace(text: &OsStr, name: &str, value: impl AsRef<OsStr>) -> OsString {
    OsString::from_vec(
        text.as_encoded_bytes()
            .replace(name, value.as_ref().as_encoded_bytes()),
    )
}
