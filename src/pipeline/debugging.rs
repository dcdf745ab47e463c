//! What a debug build changes, and `--debug`, which judges with such builds throughout.

use std::path::Path;

use crate::language::{Languages, has_assertions_off_by_default};
use crate::model::{Diagnostic, MIB, Package, Program, Solution, Source};
use crate::plan::Entry;
use crate::syntax::Family;

/// The macro that `--debug` defines.
pub const LOCAL: &str = "LOCAL";

/// How many times the time limit and the memory limit a build with sanitizers gets.
const TIME_FACTOR: u32 = 5;
const MEMORY_FACTOR: u64 = 3;
/// What the sanitizers need besides, whatever the program.
const MEMORY_OVERHEAD: u64 = 64 * MIB;

/// Whether a program is in C or C++.
pub fn can_be_sanitized(program: &Program, languages: &Languages) -> bool {
    has_file_in(program, languages, Family::is_c_or_cpp)
}

/// Whether a program's file, or one at the top of its folder, is in such a language.
fn has_file_in(program: &Program, languages: &Languages, is_wanted: fn(Family) -> bool) -> bool {
    let is_code = |path: &Path| {
        let own = languages.for_file(path);
        own.first()
            .is_some_and(|language| is_wanted(language.family))
    };
    match program {
        Program::Source(Source { path, .. }) if path.is_dir() => path
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .any(|entry| is_code(&entry.path())),
        Program::Source(source) => is_code(&source.path),
        Program::Builtin(_) | Program::Command(_) => false,
    }
}

pub fn gains_assertions(program: &Program, languages: &Languages) -> bool {
    match program {
        Program::Source(source) => languages
            .for_file(&source.path)
            .into_iter()
            .any(has_assertions_off_by_default),
        Program::Builtin(_) | Program::Command(_) => false,
    }
}

/// A folder counts, as its language shows only when it is built.
fn may_gain_checks(program: &Program, languages: &Languages) -> bool {
    matches!(program, Program::Source(source) if source.path.is_dir())
        || has_file_in(program, languages, |family| family == Family::Rust)
        || can_be_sanitized(program, languages)
        || gains_assertions(program, languages)
}

/// A warning for each program that the user named, and that `--debug` leaves as it is.
pub fn unchanged_programs(entries: &[Entry], languages: &Languages) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for Entry { solution, .. } in entries {
        if !solution.named || may_gain_checks(&solution.program, languages) {
            continue;
        }

        let message = format!("--debug changes nothing for {}", solution.name);
        let help = "it adds checks to sources in C, C++, Rust, Java, Kotlin, C# and JavaScript";
        let warning = Diagnostic::general(message).with_help(help);
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
    warnings
}

/// Makes a problem give `solutions` debug builds. Says whether its limits were raised for those.
pub fn debug_throughout(
    problem: &mut Package,
    solutions: &[Solution],
    languages: &Languages,
) -> bool {
    problem.overlay.is_debug = true;
    problem.overlay.defines.insert(0, LOCAL.into());

    let is_sanitized = |solution: &Solution| can_be_sanitized(&solution.program, languages);
    let needs_more = solutions.iter().any(is_sanitized);
    if needs_more {
        widen_limits(problem);
    }
    needs_more
}

/// The warning for a run in which limits were raised.
pub fn widened_limits_warning() -> Diagnostic {
    Diagnostic::general(format!(
        "sanitizers are slow, so --debug allows {TIME_FACTOR} times the time and over \
        {MEMORY_FACTOR} times the memory"
    ))
}

/// Gives a problem the limits that builds with sanitizers need.
pub fn widen_limits(problem: &mut Package) {
    let limits = &mut problem.spec.limits;
    limits.time *= TIME_FACTOR;
    limits.memory = limits.memory * MEMORY_FACTOR + MEMORY_OVERHEAD;

    for limit in problem
        .tests
        .iter_mut()
        .filter_map(|test| test.time_limit.as_mut())
    {
        *limit *= TIME_FACTOR;
    }
}
