//! A compiler or interpreter on this host: the real program behind any shim, and its files.

use std::ffi::OsStr;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde::Serialize;

use super::Language;
use crate::platform::IS_MACOS;
use crate::text;

/// An installed compiler or interpreter.
#[derive(Clone, Debug)]
pub struct Tool {
    pub program: PathBuf,
    /// The files and folders that a sandbox must expose for it to work.
    pub files: Vec<PathBuf>,
}

/// The reason why a tool cannot be used.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ToolError {
    #[error("`{name}` is not installed, or not on the PATH")]
    NotInstalled { name: String },
    #[error("`{name}` does not work: {cause}")]
    Broken { name: String, cause: String },
}

impl Tool {
    /// Looks a tool up on the `PATH`. This may run it without isolation, so `name` must not come from a submission.
    pub fn find(name: &str, language: Option<&Language>) -> Result<Self, ToolError> {
        // Apple's `g++` is Clang, which lacks the headers that contest programs use. Homebrew's has a number.
        let numbered = (IS_MACOS && name == "g++").then(|| newest_numbered(name, &std::env::var_os("PATH")?));
        let found = numbered.flatten().or_else(|| which::which(name).ok());
        let found = found.and_then(|found| std::path::absolute(found).ok());
        let mut program = found.ok_or_else(|| ToolError::NotInstalled { name: name.into() })?;
        let mut prefixes = Vec::new();
        if let Some(arguments) = language.and_then(|language| language.locate.as_ref()) {
            let output = run_tool(&program, &arguments.0)
                .map_err(|error| ToolError::Broken { name: name.into(), cause: error.to_string() })?;
            let paths: Vec<_> = String::from_utf8_lossy(&output.stdout).lines().map(PathBuf::from).collect();
            let file_name = program.file_name().unwrap_or_default().to_owned();
            let mut programs = paths.iter().flat_map(|path| [path.clone(), path.join("bin").join(&file_name)]);
            program = programs.find(|path| path.is_file()).unwrap_or(program);
            prefixes.extend(paths.into_iter().filter(|path| path.is_dir()));
        }
        for path in [Some(program.clone()), program.canonicalize().ok()].into_iter().flatten() {
            let folder = path.parent().filter(|folder| folder.ends_with("bin"));
            prefixes.extend(folder.and_then(Path::parent).map(PathBuf::from));
        }
        let mut files: Vec<_> = prefixes.iter().flat_map(|prefix| toolchain_part_of(prefix)).collect();
        files.push(program.clone());
        Ok(Self { program, files })
    }

    /// A value that changes when the tool is replaced. Computing it starts no process.
    pub fn identity(&self) -> impl Serialize + use<> {
        let real = self.program.canonicalize().unwrap_or_default();
        let stamp = real.metadata().ok().map(|found| (found.len(), found.mtime(), found.ctime(), found.ctime_nsec()));
        (self.program.clone().into_os_string(), real.into_os_string(), stamp)
    }

    /// The line in which the tool reports its version.
    pub fn version(&self, language: &Language) -> Option<String> {
        let default = ["--version".to_owned()];
        let output = run_tool(&self.program, language.version.as_ref().map_or(&default[..], |argv| &argv.0)).ok()?;
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        let line = text.lines().find(|line| !line.contains("warning"))?;
        Some(text::shortened(line.trim().as_bytes(), 80))
    }
}

/// The program such as `g++-15` that has the highest number on a search path.
fn newest_numbered(name: &str, path: &OsStr) -> Option<PathBuf> {
    let entries = std::env::split_paths(path).flat_map(std::fs::read_dir).flatten().flatten();
    let numbered = entries.filter_map(|entry| {
        let number: u32 = entry.file_name().to_str()?.strip_prefix(name)?.strip_prefix('-')?.parse().ok()?;
        Some((number, which::which(entry.path()).ok()?))
    });
    numbered.min_by_key(|(number, _)| std::cmp::Reverse(*number)).map(|(_, program)| program)
}

/// The output of a tool that succeeds. If it fails, the error holds the start of its stderr.
fn run_tool(program: &Path, arguments: &[String]) -> io::Result<Output> {
    let output = Command::new(program).args(arguments).stdin(Stdio::null()).output()?;
    if !output.status.success() {
        return Err(io::Error::other(text::inline_excerpt(&output.stderr, 1, 0)));
    }
    Ok(output)
}

/// The parts of an installation prefix that may be exposed. One such as the home folder, `~/.local` or `~/.cargo` holds
/// private files too.
fn toolchain_part_of(prefix: &Path) -> Vec<PathBuf> {
    let home = std::env::home_dir().unwrap_or_default();
    let is_dot_folder = prefix.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    if home.starts_with(prefix) || prefix.parent().is_none() || (is_dot_folder && prefix.parent() == Some(&home)) {
        ["bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg"].iter().map(|part| prefix.join(part)).collect()
    } else {
        vec![prefix.into()]
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn the_highest_number_that_can_run_is_the_newest() {
        let folder = tempfile::tempdir().unwrap();
        let path = std::env::join_paths([Path::new("/nowhere"), folder.path()]).unwrap();
        assert_eq!(newest_numbered("g++", &path), None);
        for name in ["g++", "g++-9", "g++-15", "g++-16-old", "gcc-17"] {
            symlink("/bin/sh", folder.path().join(name)).unwrap();
        }
        symlink("uninstalled", folder.path().join("g++-18")).unwrap();
        assert_eq!(newest_numbered("g++", &path), Some(folder.path().join("g++-15")));
    }
}
