//! The words that a problem and the command line add to a build command.

use std::path::PathBuf;

use super::Language;
use crate::model::{Overlay, Source};
use crate::syntax::Family;

/// For C and C++. `-O1` would remove a bad store that nothing reads. `-Wno-error` keeps a problem's
/// `-Werror` from turning the further warnings into errors.
const SANITIZERS: &str = "-Og -g -fsanitize=address,undefined -fno-sanitize-recover=all \
    -fno-omit-frame-pointer -D_GLIBCXX_DEBUG -Wall -Wextra -Wno-sign-compare -Wno-unused-result \
    -Wno-error";
const ALLOW_OVERFLOW: &str = "-fno-sanitize=signed-integer-overflow,shift";
const RUST_CHECKS: &str =
    "-C overflow-checks=on -C debug-assertions=on -C debuginfo=1 -C strip=none";

/// A source that a build gets if its command names it.
pub const CRASH_TRACE_FILE: &str = ".crash_trace.c";
pub const CRASH_TRACE_SOURCE: &str = include_str!("crash_trace.c");

/// What is added to one program's build.
#[derive(Clone, Default)]
pub struct BuildFlags {
    pub words: Vec<String>,
    /// The folders that those words name, which the compiler must see.
    pub include_folders: Vec<PathBuf>,
    /// They ask for sanitizers or checks, and for warnings.
    pub is_debug: bool,
}

impl BuildFlags {
    pub fn new(source: &Source, languages: &[&Language]) -> Self {
        let overlay = &source.overlay;
        let own = languages
            .iter()
            .find_map(|language| overlay.flags.get(language.code()));
        let mut flags = Self {
            words: own.cloned().unwrap_or_default(),
            ..Self::default()
        };

        let family = languages[0].family;
        if family.is_c_or_cpp() {
            flags.add_include_folders(source, family);
            flags.add_macros(overlay);
            if overlay.traces_crashes {
                flags.words.extend(["-g".into(), CRASH_TRACE_FILE.into()]);
            }
        }
        if overlay.is_debug {
            flags.add_checks(overlay, family);
        }
        flags
    }

    fn add_include_folders(&mut self, source: &Source, family: Family) {
        self.include_folders = source.overlay.include_folders.clone();
        if source.is_named {
            let for_language = match family {
                Family::C => "C_INCLUDE_PATH",
                _ => "CPLUS_INCLUDE_PATH",
            };
            self.include_folders.extend(folders_in("CPATH"));
            self.include_folders.extend(folders_in(for_language));
        }

        for folder in &self.include_folders {
            self.words.push(format!("-I{}", folder.display()));
        }
    }

    fn add_macros(&mut self, overlay: &Overlay) {
        for define in &overlay.defines {
            self.words.push(format!("-D{define}"));
        }
        for name in &overlay.undefines {
            self.words.push(format!("-U{name}"));
        }
    }

    /// Adds the options of a debug build, in the languages that have one.
    fn add_checks(&mut self, overlay: &Overlay, family: Family) {
        let checks = match family {
            Family::C | Family::Cpp => SANITIZERS,
            Family::Rust => RUST_CHECKS,
            _ => return,
        };
        self.words
            .extend(checks.split_whitespace().map(String::from));
        self.is_debug = true;

        if overlay.seeks_only_crashes && family.is_c_or_cpp() {
            self.words.push(ALLOW_OVERFLOW.into());
        }
    }
}

/// The folders of headers that the environment names for C or for C++.
pub fn environments_include_folders() -> Vec<PathBuf> {
    let variables = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];
    variables.into_iter().flat_map(folders_in).collect()
}

/// The folders that an environment variable lists.
fn folders_in(variable: &str) -> Vec<PathBuf> {
    let list = std::env::var_os(variable).unwrap_or_default();
    std::env::split_paths(&list)
        .flat_map(|folder| folder.canonicalize())
        .collect()
}
