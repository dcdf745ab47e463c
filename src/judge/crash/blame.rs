//! Finds the failures of a run that may not be the solution's: a missing library or tool, and a
//! crash in the driver.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use super::trace::Trace;
use crate::cache::files_of_build;
use crate::language::{lack_in_run, missing_commands};
use crate::launch::{Executable, Failure};
use crate::model::Verdict;
use crate::sandbox::{ExitStatus, Finished};
use crate::syntax::{Code, Family};
use crate::text;

/// The words with which a driver fails a solution on purpose. Rust reports an assertion that has a
/// message by that message alone.
const REFUSALS: [&str; 6] = [
    "raise",
    "throw",
    "panic",
    "assert",
    "assert_eq",
    "assert_ne",
];

/// How Python and Node say that a module or a definition is not as its caller expects.
static MISFIT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = concat!(
        r"(?:cannot import name \S+ from|AttributeError: [\w ]*module) '(?<module>\w+)",
        r"|(?<definition>\w+)(?:'(?: object)? has no attribute|\(\) (?:takes|missing|got))",
        r"|is not a (?:function|constructor)|does not provide an export"
    );
    Regex::new(pattern).expect("the pattern is tested")
});

/// Why a crash may be the driver's fault. Only other solutions can show that it is not.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum DriverDoubt {
    /// The trace has lines of the driver, and none of the solution.
    TracedToDriver,
    /// A signal ended the program, and nothing says where.
    Untraced,
    /// The driver calls a command that is not found: a tool, or a function of the solution.
    MissingCommand,
}

/// The failure that takes the place of a crash or a wrong answer, if the program could not import a
/// library or start a tool.
pub fn lacking_library(
    verdict: Verdict,
    finished: &Finished,
    program: &Executable,
) -> Option<Failure> {
    if !matches!(verdict, Verdict::Rte | Verdict::Wa) || finished.stderr.is_empty() {
        return None;
    }

    let files = program
        .folder
        .iter()
        .flat_map(|build| files_of_build(build));
    let names: Vec<_> = files.map(|(name, _)| name).collect();
    let stderr = finished.stderr.to_str_lossy();
    let library = lack_in_run(&stderr, &names).or_else(|| lacking_tool(&stderr, program))?;
    Some(Failure::LacksLibrary(text::shortened(
        library.as_bytes(),
        80,
    )))
}

/// A tool that one of the solution's own scripts calls, and that this host lacks.
fn lacking_tool(stderr: &str, program: &Executable) -> Option<String> {
    let missing: Vec<_> = missing_commands::in_stderr(stderr).collect();
    if missing.is_empty() {
        return None;
    }

    // A script with a `#!` line runs without a build.
    let built = program
        .folder
        .iter()
        .flat_map(|build| files_of_build(build));
    let mut scripts: Vec<_> = built.map(|(_, path)| path).collect();
    scripts.extend(program.files.iter().filter(|path| path.is_file()).cloned());
    let has_complained = |path: &PathBuf| missing.iter().any(|it| path.ends_with(it.script));
    scripts.retain(|path| has_complained(path) || text::has_extension(path, &["sh", "bash"]));

    let texts = scripts.iter().flat_map(|path| text::read_settings(path));
    let code = Vec::from_iter(texts).join("\n");
    let mut own = missing.iter().filter(|command| {
        let is_caller = |path: &PathBuf| path.ends_with(command.script);
        scripts.iter().any(is_caller) && !program.driver_files.iter().any(is_caller)
    });
    let tool = own.find(|command| missing_commands::is_tool(command.name, &code))?;
    Some(tool.name.into())
}

/// Whether a shell says that a command in the driver is not found.
fn driver_lacks_command(finished: &Finished, program: &Executable) -> bool {
    let stderr = finished.stderr.to_str_lossy();
    let mut missing = missing_commands::in_stderr(&stderr);
    missing.any(|command| {
        program
            .driver_files
            .iter()
            .any(|name| name.ends_with(command.script))
    })
}

pub fn driver_doubt(
    failure: &Failure,
    finished: &Finished,
    program: &Executable,
) -> Option<DriverDoubt> {
    if program.driver_files.is_empty() {
        return None;
    }
    if matches!(failure.verdict(), Verdict::Rte | Verdict::Wa)
        && driver_lacks_command(finished, program)
    {
        return Some(DriverDoubt::MissingCommand);
    }
    let Failure::Crash(status) = *failure else {
        return None;
    };

    let folder = program.folder.as_ref()?;
    let stderr = finished
        .stderr
        .replace(folder.join("").as_os_str().as_encoded_bytes(), "");
    let Some(trace) = Trace::read(&stderr, status, folder) else {
        let is_signal = matches!(status, ExitStatus::Signalled(_));
        let is_check = is_assertion(&text::last_line(&stderr));
        return (is_signal && !is_check).then_some(DriverDoubt::Untraced);
    };

    let is_drivers = |name: &PathBuf| program.driver_files.contains(name);
    if !trace.files.iter().all(is_drivers) {
        return None;
    }
    let names = Code::new(trace.crash.code.as_bytes(), Family::Other).names();
    if is_assertion(&trace.crash.cause) || REFUSALS.iter().any(|word| names.contains(*word)) {
        return None;
    }

    let own: Vec<_> = files_of_build(folder)
        .map(|(name, _)| name)
        .filter(|name| !is_drivers(name))
        .collect();
    let solution = Solution {
        folder,
        files: &own,
    };
    if solution.lacks_what_was_called(&trace) {
        return None;
    }
    Some(DriverDoubt::TracedToDriver)
}

fn is_assertion(cause: &str) -> bool {
    cause.to_lowercase().contains("assertion")
}

/// A solution's own files in a build.
struct Solution<'a> {
    folder: &'a Path,
    files: &'a [PathBuf],
}

impl Solution<'_> {
    fn lacks_what_was_called(&self, trace: &Trace) -> bool {
        let cause = &trace.crash.cause;
        if cause.starts_with("NameError") {
            let imports_all = |module: &str| {
                self.has_words(
                    Path::new(&trace.crash.file),
                    &["from", module, "import", "*"],
                )
            };
            return self.modules().any(imports_all);
        }

        let Some(misfit) = MISFIT.captures(cause) else {
            return false;
        };
        if let Some(module) = misfit.name("module") {
            return self.modules().any(|own| own == module.as_str());
        }
        misfit.name("definition").is_none_or(|name| {
            let defines = |file: &PathBuf| {
                ["def", "class"]
                    .iter()
                    .any(|keyword| self.has_words(file, &[keyword, name.as_str()]))
            };
            self.files.iter().any(defines)
        })
    }

    fn modules(&self) -> impl Iterator<Item = &str> {
        self.files
            .iter()
            .filter_map(|name| name.file_stem()?.to_str())
    }

    /// Whether a Python file has these tokens in a row.
    fn has_words(&self, file: &Path, wanted: &[&str]) -> bool {
        let source = text::read_settings(&self.folder.join(file)).unwrap_or_default();
        Code::new(source.as_bytes(), Family::Python).has_words(wanted)
    }
}
