//! Executables and command lines. They run where they lie, with only what they name in view.

use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::{BuildError, Executable, Judge};
use crate::language::{Shebang, is_elf, is_native, libraries, with_imports};
use crate::model::{Isolation, Source};

impl Judge<'_> {
    pub(super) fn builtin(&self, name: &str) -> Result<Executable, BuildError> {
        let lost = |error| BuildError::Fault(format!("cannot find accolade's own program: {error}"));
        let mut executable = self.executable(&Source::new(std::env::current_exe().map_err(lost)?))?;
        executable.words.extend(["solve".into(), name.into()]);
        executable.toolchain = Some("built in".into());
        Ok(executable)
    }

    pub(super) fn executable(&self, source: &Source) -> Result<Executable, BuildError> {
        let path = &source.path;
        let mut executable = Executable::default();
        let mut tool_files = 0;
        if is_elf(path) {
            if path.metadata().is_ok_and(|found| found.permissions().mode() & 0o111 == 0) {
                return Err(BuildError::Unavailable("the file is not executable; `chmod +x` makes it so".into()));
            }
            if !is_native(path) && self.isolation != Isolation::Off {
                let reason = format!("the sandbox runs only 64-bit programs for {}", std::env::consts::ARCH);
                return Err(BuildError::Unavailable(reason));
            }
            let word = self.expose(path, &mut executable);
            use_libraries(word.as_ref(), &mut executable);
            executable.words.push(word);
        } else if let Some(shebang) = Shebang::of(path) {
            // By name only: finding a tool may run it, and a script must not choose which file that is.
            executable = self.tool_command(shebang.name())?;
            tool_files = executable.files.len();
            executable.words.extend(shebang.0[1..].iter().map(Into::into));
            let word = self.expose(path, &mut executable);
            executable.words.push(word);
        } else {
            let reason = "neither a Linux executable, a script with a `#!` line, nor source with a known ending";
            return Err(BuildError::Unavailable(reason.into()));
        }
        let own_files = executable.files.split_off(tool_files).into_iter();
        executable.files.extend(own_files.filter(|file| file.canonicalize().is_ok_and(|real| source.may_use(&real))));
        Ok(executable)
    }

    pub(super) fn command_line(&self, words: &[String]) -> Result<Executable, BuildError> {
        let (first, arguments) = words.split_first().expect("a command line has a word");
        let is_known_tool = self.languages.of_tool(first.rsplit('/').next().unwrap_or(first)).is_some();
        let mut executable = if !first.contains('/') || is_known_tool {
            self.tool_command(first)?
        } else if Path::new(first).is_file() {
            self.executable(&Source::new(first))?
        } else {
            return Err(BuildError::Unavailable(format!("there is no file `{first}`")));
        };
        for word in arguments {
            // In `tr a b` the `a` is no path, even if a file has that name.
            let path = Path::new(word);
            let is_path = if word.contains(['/', '.']) { path.exists() } else { is_known_tool && path.is_file() };
            let word = if is_path { self.expose(path, &mut executable) } else { word.into() };
            executable.words.push(word);
        }
        Ok(executable)
    }

    fn tool_command(&self, name: &str) -> Result<Executable, BuildError> {
        let tool = self.tool(name)?;
        let mut executable = Executable::default();
        executable.words.push(tool.program.clone().into());
        executable.use_tool(&tool);
        if let Some(language) = self.languages.of_tool(name.rsplit('/').next().unwrap_or(name)) {
            executable.use_language(language);
            executable.toolchain = Some(self.describe(language, &tool));
        }
        Ok(executable)
    }

    /// Gives the absolute path, since the program runs in its scratch folder.
    fn expose(&self, path: &Path, executable: &mut Executable) -> OsString {
        let path = std::path::absolute(path).unwrap_or(path.into());
        let by_shebang = || self.languages.of_tool(Shebang::of(&path)?.name());
        let language = self.languages.of_file(&path).first().copied().or_else(by_shebang);
        let real = path.canonicalize().unwrap_or(path.clone());
        if let Some(language) = language.filter(|_| real.is_file()) {
            let files = with_imports(&real, language);
            executable.listed.extend(files.iter().filter_map(|file| file.parent()).map(PathBuf::from));
            executable.files.extend(files);
        }
        executable.files.push(path.clone());
        path.into()
    }
}

fn use_libraries(program: &Path, executable: &mut Executable) {
    let users_path = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let users_folders: Vec<_> = std::env::split_paths(&users_path).flat_map(std::path::absolute).collect();
    let found = libraries(program, &users_folders);
    let needed = users_folders.iter().filter(|folder| found.iter().any(|library| library.starts_with(folder)));
    if let Some(path) = std::env::join_paths(needed).ok().filter(|path| !path.is_empty()) {
        executable.environment.insert("LD_LIBRARY_PATH".into(), path);
    }
    executable.files.extend(found);
}
