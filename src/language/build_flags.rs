//! The words that a problem and the command line add to a build command.

use std::path::PathBuf;

use super::Language;
use crate::model::Source;
use crate::syntax::Family;

/// For C and C++. `-O1` would remove a bad store that nothing reads. `-Wno-error` keeps a problem's
/// `-Werror` from turning the further warnings into errors.
const SANITIZERS: &str = "-Og -g -fsanitize=address,undefined -fno-sanitize-recover=all \
    -fno-omit-frame-pointer -D_GLIBCXX_DEBUG -Wall -Wextra -Wno-sign-compare -Wno-unused-result \
    -Wno-error";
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
        let checks = if family.is_c_or_cpp() {
            flags.include_folders.clone_from(&overlay.include_folders);
            if source.is_named {
                let for_language = if family == Family::C {
                    "C_INCLUDE_PATH"
                } else {
                    "CPLUS_INCLUDE_PATH"
                };
                let variables = ["CPATH", for_language];
                flags
                    .include_folders
                    .extend(variables.into_iter().flat_map(folders_in));
            }
            flags.words.extend(
                flags
                    .include_folders
                    .iter()
                    .map(|folder| format!("-I{}", folder.display())),
            );
            flags
                .words
                .extend(overlay.defines.iter().map(|define| format!("-D{define}")));
            flags
                .words
                .extend(overlay.undefines.iter().map(|name| format!("-U{name}")));
            if overlay.traces_crashes {
                flags.words.extend(["-g".into(), CRASH_TRACE_FILE.into()]);
            }
            Some(SANITIZERS)
        } else {
            (family == Family::Rust).then_some(RUST_CHECKS)
        };

        if overlay.is_debug
            && let Some(checks) = checks
        {
            flags
                .words
                .extend(checks.split_whitespace().map(String::from));
            if overlay.seeks_only_crashes && family.is_c_or_cpp() {
                flags
                    .words
                    .push("-fno-sanitize=signed-integer-overflow,shift".into());
            }
            flags.is_debug = true;
        }
        flags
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
